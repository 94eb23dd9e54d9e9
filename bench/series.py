"""The two-line programs for series beside their peers: scores, and CPU seconds on one thread.

netc's time is that of `netc run`, from the CSV to a saved model.  A peer's is that of its features,
its fit and its answers, with its table in memory and its code compiled already.
"""

import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from harness import Word, argument_parser, print_heading, print_row, run
from numpy.typing import NDArray
from series_peers import PEERS, lagged, minirocket, scored_rows, seasonal_naive
from series_tasks import Task, made_up_tasks, tasks_in
from threadpoolctl import threadpool_limits

TITLES = {
    "multiclass": "Window classification: accuracy (seconds)",
    "regression": "Window regression: RMSE (seconds)",
    "forecast": "Forecasts: mean absolute error over the seasonal naive forecast's (seconds)",
}


def score(task: Task, answers: NDArray[Any]) -> float:
    rows = scored_rows(task)
    actual = task.test.select(lagged(-task.horizon)).to_series().to_numpy()[rows]
    if task.kind == "multiclass":
        return float(np.mean(answers == actual))
    if task.kind == "regression":
        return float(np.sqrt(np.mean((answers - actual) ** 2)))
    errors, naive = np.abs(answers - actual), np.abs(seasonal_naive(task) - actual)
    series = task.test["series"].to_numpy()[rows]
    parts = [(series == it) & np.isfinite(naive) for it in np.unique(series)]
    return float(np.mean([errors[it].mean() / naive[it].mean() for it in parts]))


def program(task: Task) -> str:
    if task.kind == "forecast":
        return f"data {{ series = series; time = time }}\noutputs {{ y | ahead({task.horizon}) }}\n"
    settings = f"series = series; time = time; window = {task.window}; hop = {task.hop}"
    return f"data {{ {settings} }}\noutputs {{ y }}\n"


def netc_result(netc: Path, task: Task, folder: Path, sets: list[str]) -> tuple[float, float]:
    for name, table in (("train", task.train), ("test", task.test)):
        table.write_csv(folder / f"{name}.csv", datetime_format="%Y-%m-%d %H:%M")
    (folder / "model.net").write_text(program(task))
    options = [word for it in ["test=0", *sets] for word in ("--set", it)]
    training: list[Word] = [folder / "model.net", folder / "train.csv", "-o", folder / "model.netm"]
    seconds = run([netc, "run", *training, "--threads", "1", *options]).cpu_seconds
    run([netc, "predict", folder / "model.netm", folder / "test.csv", "-o", folder / "out.csv"])
    answers = pl.read_csv(folder / "out.csv", infer_schema_length=None, null_values="")
    return score(task, answers["y"].to_numpy()[scored_rows(task)]), seconds


def compare(netc: Path, tasks: list[Task], folder: Path, sets: list[str]) -> None:
    for kind, peers in PEERS.items():
        print_heading(TITLES[kind], "Task", "netc", *peers)
        for task in (it for it in tasks if it.kind == kind):
            results = [netc_result(netc, task, folder, sets)]
            for peer in peers.values():
                start = time.process_time()
                answers = peer(task)
                results.append((score(task, answers), time.process_time() - start))
            print_row(task.name, *(f"{value:.4g} ({seconds:.2f})" for value, seconds in results))


def time_prediction(netc: Path, folder: Path) -> None:
    """Six channels of noise, in which seven classes shift the first."""
    random, count, length = np.random.default_rng(0), 4_000_000, 1000
    series = np.arange(count) // length
    channels = {f"x{i}": np.round(random.normal(size=count), 3) for i in range(6)}
    channels["x0"] = np.round(channels["x0"] + series % 7 / 10, 3)
    table = pl.DataFrame({"series": series, "time": np.arange(count) % length} | channels)
    labelled = table.with_columns(y=pl.format("class{}", pl.col("series") % 7))
    task = Task("", "multiclass", labelled[:84_000], labelled[-length:], 100, 25, warmup=99)
    netc_result(netc, task, folder, [])
    table.write_csv(folder / "long.csv")
    command: list[Word] = [
        netc,
        "predict",
        folder / "model.netm",
        folder / "long.csv",
        "-o",
        folder / "out.csv",
    ]
    print_heading(
        "`predict`, six channels, a window of 100 and a hop of 25", "Threads", "Samples a second"
    )
    for threads in (1, 2):
        seconds = min(run([*command, "--threads", threads]).seconds for _ in range(3))
        print_row(threads, f"{count / seconds / 1e6:.1f} million")


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--tables", type=Path, help="a folder of tasks; see series_tasks.py")
    parser.add_argument("--set", action="append", default=[], help="passed on to `netc run`")
    arguments = parser.parse_args()
    made_up = made_up_tasks(seed=1)
    tasks = (tasks_in(arguments.tables) if arguments.tables else []) + made_up
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        for task in made_up[:2]:  # compiles it for one channel and for several
            minirocket(replace(task, train=task.train[:3000], test=task.test[:200]))
        compare(arguments.netc, tasks, Path(folder), arguments.set)
        time_prediction(arguments.netc, Path(folder))


if __name__ == "__main__":
    main()
