"""Scores counts, amounts, quantiles, intervals and a constraint against the peers' stored figures.

The folder of tables has an index.tsv with the columns name, folder, task, target, parameter,
exposure, drop and time, and a baselines.tsv with table, peer, metric, value and cpu_seconds. The
scores here are computed from what `netc predict` writes, and not taken from netc.
"""

import argparse
import csv
import io
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, geometric_mean
from typing import Any

import numpy as np
import pandas as pd
from harness import argument_parser, print_heading, print_row, run
from sklearn.metrics import mean_pinball_loss, mean_tweedie_deviance

POWERS = {"poisson": 1.0, "gamma": 2.0}
COVERAGE = 0.9
Task = dict[str, str]


def read_tsv(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def stage_of(task: Task) -> str:
    if task["task"] == "quantile":
        return f"quantiles([{task['parameter']}])"
    exposure = task["exposure"] and f"exposure = `{task['exposure']}`"
    return f"{task['task']}({', '.join(filter(None, [task['parameter'], exposure]))})"


@dataclass(frozen=True)
class Outcome:
    test: Any
    predicted: Any
    seconds: float


def loss_and_check(task: Task, it: Outcome) -> tuple[float, float]:
    """The deviance and the ratio of the totals, or the pinball loss and the coverage."""
    actual = it.test[task["target"]]
    if task["task"] == "quantile":
        bound = it.predicted[f"{task['target']}:{task['parameter']}"]
        loss = mean_pinball_loss(actual, bound, alpha=float(task["parameter"]))
        return loss, (actual <= bound).mean()
    mean = it.predicted[task["target"]]
    exposure = it.test[task["exposure"]] if task["exposure"] else np.ones(len(actual))
    power = POWERS.get(task["task"]) or float(task["parameter"])
    loss = mean_tweedie_deviance(
        actual / exposure, mean / exposure, sample_weight=exposure, power=power
    )
    return loss, mean.sum() / actual.sum()


@dataclass(frozen=True)
class Bench:
    options: argparse.Namespace
    scratch: Path

    def outcomes(self, task: Task, stages: str, inputs: str = "") -> list[Outcome]:
        """One for each seed.  The time is that of training and predicting, on one thread."""
        folder = self.options.tables / task["folder"]
        train, test = folder / "train.csv.gz", folder / "test.csv.gz"
        program, model = self.scratch / "model.net", self.scratch / "model.netm"
        drops = "".join(f"`{column}` | drop; " for column in task["drop"].split(",") if column)
        program.write_text(
            f"inputs {{ {drops}{inputs}rest() }}\noutputs {{ `{task['target']}` | {stages} }}\n"
        )
        netc, results = self.options.netc, []
        for seed in range(1, 1 + self.options.seeds):
            flags = ["--test", test, "--set", f"seed={seed}", "--threads", 1, "-o", model]
            training = run([netc, "run", program, train, *flags])
            prediction = run([netc, "predict", model, test, "--threads", 1])
            output, seconds = prediction.output, training.cpu_seconds + prediction.cpu_seconds
            results.append(Outcome(pd.read_csv(test), pd.read_csv(io.StringIO(output)), seconds))
        return results

    def compare(self, tasks: list[Task]) -> dict[str, float]:
        baselines = read_tsv(self.options.tables / "baselines.tsv")
        print_heading(
            "Test loss, and CPU seconds",
            *("Task", "netc", "Best peer", "Ratio", "Total or coverage", "Seconds", "CatBoost's"),
        )
        losses, ratios = {}, []
        for task in tasks:
            outcomes = self.outcomes(task, stage_of(task))
            loss, check = np.mean([loss_and_check(task, it) for it in outcomes], axis=0)
            peers = [
                it
                for it in baselines
                if it["table"] == task["name"] and it["metric"] in ("deviance", "pinball")
            ]
            best = min(peers, key=lambda it: float(it["value"]))
            losses[task["name"]] = loss
            ratios.append(loss / float(best["value"]))
            print_row(
                task["name"],
                f"{loss:.5g}",
                f"{float(best['value']):.5g} ({best['peer']})",
                f"{ratios[-1]:.4f}",
                f"{check:.3f}",
                f"{fmean(it.seconds for it in outcomes):.2f}",
                next((it["cpu_seconds"] for it in peers if it["peer"] == "catboost"), ""),
            )
        print_row("Geometric mean", "", "", f"{geometric_mean(ratios):.4f}", "", "", "")
        return losses

    def intervals(self, tasks: list[Task]) -> None:
        print_heading(
            f"Coverage of interval({COVERAGE}): of all rows, and of the worst tenth by prediction",
            *("Task", "Stages", "All", "Worst tenth", "Least bound", "Mean width"),
            "At or below the prediction",
        )
        for task, stages in [(it, first) for it in tasks for first in ("auto", stage_of(it))]:
            target, rows = task["target"], []
            for it in self.outcomes(task, f"{stages} | interval({COVERAGE})"):
                low, high = it.predicted[f"{target}:low"], it.predicted[f"{target}:high"]
                covered = it.test[target].between(low, high).to_numpy()
                order = np.argsort(it.predicted[target].to_numpy(), kind="stable")
                worst = min(covered[tenth].mean() for tenth in np.array_split(order, 10))
                below = (it.test[target] <= it.predicted[target]).mean()
                rows.append((covered.mean(), worst, low.min(), (high - low).mean(), below))
            means, least = np.mean(rows, axis=0), np.min(rows, axis=0)
            figures = f"{means[0]:.3f}", f"{least[1]:.3f}", f"{least[2]:.4g}", f"{means[3]:.5g}"
            print_row(task["name"], stages, *figures, f"{means[4]:.3f}")

    def constraint(self, tasks: list[Task], free: dict[str, float]) -> None:
        column = self.options.rising
        print_heading(
            f"Deviance with `{column} | monotone(up)`, over that without", "Task", "Ratio"
        )
        for task in tasks:
            if column in pd.read_csv(self.options.tables / task["folder"] / "test.csv.gz", nrows=1):
                outcomes = self.outcomes(task, stage_of(task), f"`{column}` | monotone(up); ")
                loss = fmean(loss_and_check(task, it)[0] for it in outcomes)
                print_row(task["name"], f"{loss / free[task['name']]:.4f}")


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--tables", type=Path, help="a folder of tables")
    parser.add_argument(
        "--rising", default="bm", help="the column to constrain, where there is one"
    )
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    if not options.tables:
        print("This benchmark needs a folder of tables: BENCH_FLAGS='--tables FOLDER'")
        return
    index = read_tsv(options.tables / "index.tsv")
    tasks = [it for it in index if it["task"] in (*POWERS, "tweedie", "quantile")]
    means = [it for it in tasks if it["task"] != "quantile"]
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        losses = bench.compare(tasks)
        bench.intervals(means)
        bench.constraint(means, losses)


if __name__ == "__main__":
    main()
