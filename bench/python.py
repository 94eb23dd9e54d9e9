"""Times the Python package beside libnetc's own calls and beside LightGBM's package.

The library is called on arrays that are laid out beforehand, so its times have no conversion in
them.  Each figure is the least of several, taken in turns.
"""

import ctypes
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import lightgbm
import netc
import numpy as np
import pandas as pd
import polars as pl
from harness import argument_parser, print_heading, print_row, run

NUMBERS, CATEGORIES = 20, 3
Work = Callable[[], object]


class Column(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("type", ctypes.c_int),
        ("numbers", ctypes.c_void_p),
        ("texts", ctypes.POINTER(ctypes.c_char_p)),
        ("stride", ctypes.c_size_t),
    )


class Library:
    """`netc_train` and `netc_predict_columns` on a frame whose last column is the target."""

    def __init__(self, frame: pd.DataFrame, threads: int) -> None:
        self.lib = ctypes.CDLL(str(Path(netc.__file__).parent / "lib/libnetc.so"))
        self.lib.netc_log_new.restype = ctypes.c_void_p
        self.log = ctypes.c_void_p(self.lib.netc_log_new())
        self.options = (ctypes.c_int * 6)(0, threads)
        self.rows, self.columns = ctypes.c_size_t(len(frame)), (Column * frame.shape[1])()
        self.numbers = np.asfortranarray(frame.select_dtypes("number"))
        for i, name in enumerate(frame):
            if i < NUMBERS:
                self.columns[i] = Column(name.encode(), 0, self.numbers[:, i].ctypes.data)
            else:
                spelt = {label: label.encode() for label in frame[name].unique()}
                texts = (ctypes.c_char_p * len(frame))(*map(spelt.get, frame[name].tolist()))
                self.columns[i] = Column(name.encode(), 2, None, texts)

    def call(self, name: str, *arguments: object) -> None:
        if getattr(self.lib, name)(*arguments, self.log) != 0:
            raise SystemExit(f"{name} failed")

    def make(self, name: str, *arguments: object) -> ctypes.c_void_p:
        handle = ctypes.c_void_p()
        self.call(name, *arguments, ctypes.byref(handle))
        return handle

    def fit(self, effort: str) -> None:
        source = f"outputs {{ y }}\ntrain {{ test = 0; effort = {effort} }}"
        program = self.make("netc_compile", source.encode(), None)
        count = ctypes.c_size_t(len(self.columns))
        model = self.make("netc_train", program, self.columns, count, self.rows, self.options)
        self.predictor = self.make("netc_predictor_new", model, self.options)

    def predict(self) -> None:
        answers = np.empty((self.rows.value, 3))
        arguments = (
            ctypes.c_size_t(len(self.columns)),
            self.rows,
            ctypes.c_void_p(answers.ctypes.data),
        )
        self.call("netc_predict_columns", self.predictor, self.columns, *arguments, None)


def table(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    numbers = random.normal(size=(rows, NUMBERS))
    codes = random.integers(0, 12, size=(CATEGORIES, rows))
    score = (
        numbers[:, 0] * numbers[:, 1]
        + np.sin(numbers).sum(axis=1) / 3
        + (codes % 2 - 0.5).sum(axis=0)
    )
    levels = np.array([f"level {i}" for i in range(12)])
    return pd.DataFrame(
        {
            **{f"x{i}": numbers[:, i] for i in range(NUMBERS)},
            **{f"c{i}": levels[codes[i]] for i in range(CATEGORIES)},
            "y": np.where(score + random.logistic(size=rows) / 2 > 0, "yes", "no"),
        }
    )


def least_seconds(works: list[Work], repeats: int, clock: Callable[[], float]) -> list[float]:
    def seconds(work: Work) -> float:
        start = clock()
        work()
        return clock() - start

    return list(np.min([[seconds(work) for work in works] for _ in range(repeats)], axis=0))


def print_frames(
    frame: pd.DataFrame, effort: Any, threads: int, clock: Callable[[], float]
) -> None:
    X, y = frame.drop(columns="y"), frame["y"]
    coded = X.astype({name: "category" for name in X.columns[NUMBERS:]})  # as LightGBM needs them
    frames, library = [X, pl.DataFrame(X.to_dict("list"))], Library(frame, threads)
    own = netc.Classifier(effort=effort, n_jobs=threads, progress=False)
    peer = lightgbm.LGBMClassifier(n_jobs=threads, verbose=-1)
    jobs: dict[str, tuple[int, list[Work]]] = {
        "fit": (
            3,
            [
                lambda: library.fit(effort),
                lambda: own.fit(frames[0], y),
                lambda: own.fit(frames[1], y),
                lambda: peer.fit(coded, y),
            ],
        ),
        "predict": (
            9,
            [
                library.predict,
                lambda: own.predict(frames[0]),
                lambda: own.predict(frames[1]),
                lambda: peer.predict(coded),
            ],
        ),
    }
    for name, (repeats, works) in jobs.items():
        base, *ours, theirs = least_seconds(works, repeats, clock)
        cells = [f"{1e3 * it:.0f} ms ({it / base - 1:+.0%})" for it in ours]
        print_row(
            f"`{name}`, effort `{effort}`", f"{1e3 * base:.0f} ms", *cells, f"{1e3 * theirs:.0f} ms"
        )


def print_one_row(frame: pd.DataFrame, clock: Callable[[], float]) -> None:
    calls = 500
    X, y = frame.iloc[:, :NUMBERS].to_numpy(), frame["y"].to_numpy()
    row = X[:1].copy()
    own = netc.Classifier(progress=False).fit(X, y)
    peer = lightgbm.LGBMClassifier(verbose=-1).fit(X, y)

    def repeated(method: Any) -> Work:
        return lambda: [method(row) for _ in range(calls)]

    def on_one_thread(rows: Any) -> object:
        return peer.booster_.predict(rows, num_threads=1)

    print_heading("One row of an array", "Call", "netc", "LightGBM")
    for name, methods in {
        "The estimator's `predict`": (own.predict, peer.predict),
        "The estimator's `predict_proba`": (own.predict_proba, peer.predict_proba),
        "`Model.predict`, `Booster.predict`": (own.model_.predict, on_one_thread),
    }.items():
        times = least_seconds([repeated(it) for it in methods], 3, clock)
        print_row(name, *(f"{1e6 * it / calls:.0f} µs" for it in times))


def print_imports() -> None:
    print_heading("In a new process", "Statement", "Processor time")
    for statement in (
        "import netc",
        "from netc import train",
        "from netc import Classifier",
        "import lightgbm",
    ):
        script = f"import time; t = time.thread_time(); {statement}; print(time.thread_time() - t)"
        least = min(float(run([sys.executable, "-c", script]).output) for _ in range(3))
        print_row(f"`{statement}`", f"{1e3 * least:.1f} ms")


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--rows", type=int, default=50_000)
    parser.add_argument("--threads", type=int, default=1, help="with 1, times are the processor's")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    frame = table(options.rows)
    clock = time.process_time if options.threads == 1 else time.perf_counter
    print_heading(
        f"{options.rows:,} rows", "Job", "libnetc", "From pandas", "From polars", "LightGBM"
    )
    for effort in ("quick", "normal"):
        print_frames(frame, effort, options.threads, clock)
    print_one_row(frame[:20_000], time.thread_time)
    print_imports()


if __name__ == "__main__":
    main()
