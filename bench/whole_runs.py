"""Times netc's commands as whole processes: starting, compiling, reading, predicting and growing."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

import cases
import lightgbm
import numpy as np
import polars as pl
from harness import ALL_CORES, HERE, Word, argument_parser, print_heading, print_row, run, run_json
from plain_onnx import hand_made

EXAMPLES = HERE.parent / "examples"
NAMED = {case.name: case for case in cases.CASES}

POLARS_READ = """
import sys, time, polars
start = time.perf_counter()
polars.read_csv(sys.argv[1])
print(time.perf_counter() - start)
"""

# It prints its own time, which leaves out starting Python and importing.
POLARS_AND_ONNX = """
import sys, time, numpy, onnxruntime, polars
start = time.perf_counter()
session = onnxruntime.InferenceSession(sys.argv[1])
names = [i.name for i in session.get_inputs()]
table = polars.read_csv(sys.argv[2], columns=names)
parts = []
for chunk in table.iter_slices(8192):
    results = session.run(None, {n: chunk[n].to_numpy()[:, None] for n in names})
    parts.append(polars.DataFrame({o.name: r[:, 0] for o, r in zip(session.get_outputs(), results)}))
polars.concat(parts, rechunk=False).write_csv(sys.argv[3])
print(time.perf_counter() - start)
"""

PEAK_MEMORY = """
import os, subprocess, sys
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(usage.ru_maxrss * 1024)
sys.exit(status != 0)
"""


def medians(measures: Sequence[Callable[[], float]], rounds: int = 5) -> list[float]:
    """The measures take turns, so that a noisy moment falls on all of them."""
    samples = [[measure() for measure in measures] for _ in range(rounds)]
    return [median(column) for column in zip(*samples)]


def wall_seconds(command: Sequence[Word]) -> float:
    return run(command).seconds


def seconds_of(command: Sequence[Word], rounds: int = 5) -> float:
    return medians([partial(wall_seconds, command)], rounds)[0]


def python(script: Word, *arguments: Word) -> float:
    return float(run([sys.executable, "-c", script, *arguments]).output)


def write_numbers(path: Path, rows: int, columns: int) -> None:
    """Columns x0, x1 and so on with six decimals, and a target y0."""
    generator = np.random.default_rng(0)
    with path.open("wb") as file:
        for first in range(0, rows, 500_000):
            x = generator.standard_normal((columns, min(500_000, rows - first)))
            named = {f"x{i}": column for i, column in enumerate(x)} | {"y0": np.tanh(x[0] * x[1])}
            pl.DataFrame(named).write_csv(file, include_header=first == 0, float_precision=6)


def mixed_table(rows: int, numbers: int, categories: int) -> pl.DataFrame:
    """Numbers, categories of 8 levels as codes, and a class y that depends on them all."""
    generator = np.random.default_rng(0)
    x = generator.standard_normal((numbers, rows)).round(3)
    codes = generator.integers(8, size=(categories, rows))
    signal = np.sin(2 * x).sum(axis=0) + x[0] * x[1] + (codes % 2 - 0.5).sum(axis=0)
    named = {f"x{i}": column for i, column in enumerate(x)}
    named |= {f"c{i}": column for i, column in enumerate(codes)}
    return pl.DataFrame(named | {"y": (signal + generator.logistic(size=rows) > 0).astype(int)})


class Bench:
    def __init__(self, netc: Path, folder: Path) -> None:
        self.netc = netc
        self.folder = folder
        self.program, self.table, self.model = (folder / n for n in ("m.net", "t.csv", "m.netm"))
        self.train: list[Word] = [netc, "run", self.program, self.table, "-o", self.model, "--json"]

    def use_case(self, case: cases.Case) -> None:
        cases.write_table(self.table, *cases.make_data(case))
        self.program.write_text(cases.program(case))

    def use_numbers(self, rows: int, columns: int) -> None:
        write_numbers(self.table, rows, columns)
        self.program.write_text(
            "outputs { y0 }\nnetwork { dense(64) | relu | dense(32) | relu }\ntrain { epochs = 1 }"
        )

    def reported(self, step: str, *options: Word) -> float:
        return float(run_json([*self.train, *options])["seconds"][step])

    def starting(self) -> None:
        print_heading("Small jobs", "Job", "Milliseconds")
        program, table = EXAMPLES / "penguins.net", EXAMPLES / "data" / "penguins.csv"
        one_row = self.folder / "row.csv"
        one_row.write_text("".join(table.read_text().splitlines(keepends=True)[:2]))
        jobs: dict[str, list[Word]] = {
            "The README's demo": ["run", program, table, "-o", self.model],
            "`check` with its table": ["check", program, table],
            "`predict` of one row": ["predict", self.model, one_row],
        }
        for name, words in jobs.items():
            print_row(name, f"{1e3 * seconds_of([self.netc, *words], 21):.1f}")
        for name in ("small", "deep"):
            self.use_case(replace(NAMED[name], batches=8))
            [seconds] = medians([lambda: self.reported("compile", "--engine", "jit")])
            print_row(f'Loading LLVM and compiling "{name}"', f"{1e3 * seconds:.0f}")

    def streaming(self) -> None:
        print_heading("A million rows", "Job", "netc, s", "Peer, s", "Peer / netc")
        self.use_numbers(1_000_000, 17)
        own, peer = medians(
            [lambda: self.reported("read"), lambda: python(POLARS_READ, self.table)]
        )
        name = f"Reading {self.table.stat().st_size / 1e6:.0f} MB, against polars"
        print_row(name, f"{own:.3f}", f"{peer:.3f}", f"{peer / own:.2f}")

        (self.folder / "m.onnx").write_bytes(hand_made((17, 64, 32, 1)))
        output = self.folder / "out.csv"
        script: list[Word] = [POLARS_AND_ONNX, self.folder / "m.onnx", self.table, output]
        own, whole, inner = medians(
            [
                lambda: run([self.netc, "predict", self.model, self.table, "-o", output]).seconds,
                lambda: run([sys.executable, "-c", *script]).seconds,
                lambda: python(*script),
            ]
        )
        for name, peer in (
            ("`predict`, against a script with polars and ONNX Runtime", whole),
            ("The same, less the script's start-up and imports", inner),
        ):
            print_row(name, f"{own:.3f}", f"{peer:.3f}", f"{peer / own:.2f}")

    def race_lightgbm(self, numbers: int, categories: int) -> None:
        rows, learnt = 500_000, 20_000
        table = mixed_table(rows, numbers, categories)
        labelled = table.with_columns(
            pl.format("level {}", f"c{i}").alias(f"c{i}") for i in range(categories)
        )
        labelled[:learnt].write_csv(self.table)
        self.program.write_text("outputs { y | classes }")
        parameters = run_json(self.train)["parameters"]
        labelled.drop("y").write_csv(self.table)
        x = table.drop("y").to_numpy(order="c")
        codes = list(range(numbers, numbers + categories))
        trees = lightgbm.train(
            {"objective": "binary", "verbose": -1},
            lightgbm.Dataset(x[:learnt], table["y"][:learnt].to_numpy(), categorical_feature=codes),
        )

        def time_trees() -> float:
            start = time.perf_counter()
            trees.predict(x, num_threads=1)
            return time.perf_counter() - start

        command: list[Word] = [self.netc, "predict", self.model, self.table, "--threads", 1]
        command += ["-o", self.folder / "out.csv"]
        own, peer = medians([partial(wall_seconds, command), time_trees], 3)
        speeds = [f"{rows / seconds / 1e3:,.0f}" for seconds in (own, peer)]
        print_row(numbers, categories, f"{parameters:,}", *speeds, f"{peer / own:.2f}")

    def predicting(self) -> None:
        """A default model from CSV to CSV, against LightGBM's 100 trees on an array."""
        columns = ("Numbers", "Categories", "Parameters", "netc", "LightGBM", "netc / LightGBM")
        print_heading("Thousand rows a second on one thread", *columns)
        self.race_lightgbm(10, 0)
        self.race_lightgbm(6, 8)

    def growing(self) -> None:
        columns = ("Rows × columns", "`run`, s", "`run`, MB", "Allowed, MB", "`predict`, MB")
        print_heading("One epoch on large tables", *columns)
        for rows, inputs in ((10**6, 17), (10**7, 17), (10**3, 10**4), (10**4, 10**4)):
            self.use_numbers(rows, inputs)
            seconds = seconds_of(self.train, 3)
            training = python(PEAK_MEMORY, *self.train)
            predicting = python(PEAK_MEMORY, self.netc, "predict", self.model, self.table)
            allowed = 12 * rows * (inputs + 1) + self.model.stat().st_size + 150e6
            sizes = [f"{size / 1e6:,.0f}" for size in (training, allowed, predicting)]
            print_row(f"{rows:,} × {inputs + 1:,}", f"{seconds:.2f}", *sizes)

    def compare_choices(self, name: str, epochs: int) -> None:
        choices: list[list[str]] = [[]] + [
            ["--engine", engine, "--threads", str(threads)]
            for engine in ("interp", "jit")
            for threads in sorted({1, ALL_CORES})
        ]
        commands = [[*self.train, "--set", f"epochs={epochs}", *choice] for choice in choices]
        default, *others = medians([partial(wall_seconds, command) for command in commands])
        best = min(others)
        flags = " ".join(choices[1 + others.index(best)])
        print_row(name, epochs, f"{1e3 * default:.0f}", f"{1e3 * best:.0f}", f"`{flags}`")

    def choosing(self) -> None:
        columns = ("Case", "Epochs", "Default, ms", "Best, ms", "Best choice")
        print_heading("The default engine and threads", *columns)
        for name, lengths in {
            "online": (1, 4, 16),
            "small": (1, 4, 16),
            "medium": (1, 4),
            "deep": (1, 4),
        }.items():
            self.use_case(NAMED[name])
            for epochs in lengths:
                self.compare_choices(name, epochs)
        self.use_case(NAMED["medium"])
        with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as rival:
            try:
                self.compare_choices("medium, with one core busy", 8)
            finally:
                rival.kill()


def main() -> None:
    parts = ("starting", "streaming", "predicting", "growing", "choosing")
    parser = argument_parser(__doc__)
    parser.add_argument("--parts", nargs="*", choices=parts, default=parts)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for part in arguments.parts:
            getattr(Bench(arguments.netc, Path(folder)), part)()


if __name__ == "__main__":
    main()
