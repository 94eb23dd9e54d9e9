"""What `emit --learn` gains on a drifting gas sensor, beside a gain and offset fitted by hand.

The table is UCI's Air Quality, as train.csv.gz (2004) and test.csv.gz (up to April 2005), with the
columns named below and -200 made empty.  A model learns CO from the sensors in 2004.  In each week
of 2005 it starts afresh, is given some hourly readings of the reference, and is scored on the four
weeks after them.
"""

import ctypes
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from harness import argument_parser, print_heading, print_row, run
from numpy.typing import NDArray

SENSORS = ["s1_co", "s2_nmhc", "s3_nox", "s4_no2", "s5_o3", "temp", "rh", "ah"]
TARGET = "co_ref"
READINGS = (12, 24, 48, 96)
PROGRAMS = {
    "The default recipe": "",
    "One layer of 16 units": "network { dense(16) | relu }\n"
    "train { optimizer = adamw(cosine(0.01)); epochs = 30 }",
}

Numbers = NDArray[np.float64]
# From some rows with their readings, to predictions for others.
Method = Callable[[Numbers, Numbers, Numbers], Numbers]


class Device:
    """Generated C, as a library.  Its structs of doubles are passed as arrays."""

    def __init__(self, netc: Path, model: Path, name: str, *flags: str) -> None:
        stem = model.parent / name / "gas"
        run([netc, "emit", model, "-o", stem, *flags])
        size = stem.parent / "size.c"
        size.write_text('#include "gas.h"\nint weights_size(void) { return sizeof(gas_weights); }')
        run(["cc", "-O1", "-shared", "-fPIC", f"{stem}.c", size, "-lm", "-o", f"{stem}.so"])
        self.library = ctypes.CDLL(f"{stem}.so")
        self.weights = ctypes.create_string_buffer(self.library.weights_size())

    def learn_and_predict(self, rows: Numbers, readings: Numbers, later: Numbers) -> Numbers:
        self.library.gas_init_weights(self.weights)
        for row, reading in zip(rows, readings, strict=True):
            actual = ctypes.byref(ctypes.c_double(reading))
            assert self.library.gas_learn(self.weights, row.ctypes, actual) == 0
        answers = np.empty((len(later), 1))
        for row, answer in zip(later, answers, strict=True):
            assert self.library.gas_predict_learnt(self.weights, row.ctypes, answer.ctypes) >= 0
        return answers[:, 0]

    def predict(self, rows: Numbers) -> Numbers:
        return self.learn_and_predict(rows[:0], np.empty(0), rows)

    def fit_line_and_predict(self, rows: Numbers, readings: Numbers, later: Numbers) -> Numbers:
        gain, offset = np.polyfit(self.predict(rows), readings, 1)
        return np.asarray(gain * self.predict(later) + offset)


def read(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path, parse_dates=["time"], index_col="time")
    return table[[*SENSORS, TARGET]].dropna()


def sensors_of(table: pd.DataFrame) -> Numbers:
    return np.ascontiguousarray(table[SENSORS], dtype=np.float64)


def trials(table: pd.DataFrame, count: int) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    """The rows to learn from, and those to score, which are the same for every count."""
    last = table.index[-1] - pd.Timedelta(weeks=4)
    for start in pd.date_range(table.index[max(READINGS)], last, freq="7D"):
        yield table[:start].tail(count), table[start : start + pd.Timedelta(weeks=4)][1:]


def mean_rmse(method: Method, table: pd.DataFrame, count: int) -> str:
    errors = []
    for given, later in trials(table, count):
        answers = method(sensors_of(given), given[TARGET].to_numpy(), sensors_of(later))
        errors.append(np.sqrt(np.mean((answers - later[TARGET]) ** 2)))
    return f"{np.mean(errors):.3f}"


def compare(netc: Path, folder: Path, program: str, later: pd.DataFrame) -> None:
    (folder / "gas.net").write_text(f"outputs {{ {TARGET} }}\n{program}")
    model = folder / "gas.netm"
    run([netc, "run", folder / "gas.net", folder / "train.csv", "-o", model, "--threads", 1])
    last = Device(netc, model, "last", "--learn")
    every = Device(netc, model, "all", "--learn", "all")
    methods: dict[str, Method] = {
        "As trained": lambda _rows, _readings, rows: last.predict(rows),
        "Gain and offset, by least squares": last.fit_line_and_predict,
        f"`--learn` ({len(last.weights):,} bytes)": last.learn_and_predict,
        f"`--learn all` ({len(every.weights):,} bytes)": every.learn_and_predict,
    }
    for name, method in methods.items():
        print_row(name, *(mean_rmse(method, later, count) for count in READINGS))


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("data", type=Path, help="the folder of the two files")
    options = parser.parse_args()
    train = read(options.data / "train.csv.gz")
    later = read(options.data / "test.csv.gz")
    later = later[later.index > train.index[-1]]
    weeks = len(list(trials(later, 1)))
    for title, program in PROGRAMS.items():
        print_heading(f"{title}: mean RMSE over {weeks} weeks", "Readings", *map(str, READINGS))
        with tempfile.TemporaryDirectory() as name:
            train.to_csv(Path(name) / "train.csv", index=False)
            compare(options.netc, Path(name), program, later)


if __name__ == "__main__":
    main()
