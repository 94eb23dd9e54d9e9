"""Compares the thresholds of `best(...)` with 0.5 and with hindsight, for docs/rare-events.md.

Every score is of out-of-fold predictions, and is the mean over five seeds.
"""

import csv
import tempfile
from collections.abc import Callable, Sequence
from itertools import accumulate
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from harness import argument_parser, print_heading, print_row, run

SEEDS = range(1, 6)


class Row(NamedTuple):
    chance: float
    is_positive: bool
    is_chosen: bool


class Counts(NamedTuple):
    found: int
    alarms: int
    positives: int
    rows: int


class Goal(NamedTuple):
    rule: str
    name: str
    score: Callable[[Counts], float]
    hindsight: Callable[[list[float]], float] | None


GOALS = [
    Goal("best(f1)", "F1", lambda c: 2 * c.found / (c.alarms + c.positives), max),
    Goal(
        "best(cost, miss = 20)",
        "cost per row",
        lambda c: (20 * (c.positives - c.found) + c.alarms - c.found) / c.rows,
        min,
    ),
    Goal("best(recall, precision = 0.9)", "precision", lambda c: c.found / max(c.alarms, 1), None),
]


def counts_of(rows: Sequence[Row], chosen: Sequence[Row]) -> Counts:
    found = sum(row.is_positive for row in chosen)
    return Counts(found, len(chosen), sum(row.is_positive for row in rows), len(rows))


def scores(goal: Goal, rows: Sequence[Row]) -> list[float]:
    """At the chosen thresholds, at 0.5, and at the best one for these very rows."""
    whole = counts_of(rows, rows)
    found = accumulate(row.is_positive for row in sorted(rows, key=lambda row: -row.chance))
    every = [goal.score(whole._replace(found=f, alarms=n)) for n, f in enumerate(found, 1)]
    return [
        goal.score(counts_of(rows, [row for row in rows if row.is_chosen])),
        goal.score(counts_of(rows, [row for row in rows if row.chance > 0.5])),
        *([goal.hindsight(every)] if goal.hindsight else []),
    ]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("target")
    parser.add_argument("positive")
    arguments = parser.parse_args()
    target, positive = arguments.target, arguments.positive
    print_heading("Thresholds", "Rule", "Score", "Chosen", "At 0.5", "In hindsight")
    with tempfile.TemporaryDirectory() as folder:
        program, predictions = Path(folder, "rare.net"), Path(folder, "folds.csv")
        for goal in GOALS:
            program.write_text(f'outputs {{ `{target}` | classes("{positive}", {goal.rule}) }}')
            results = []
            for seed in SEEDS:
                options = [f"--set=seed={seed}", f"--predictions={predictions}", f"--keep={target}"]
                run([arguments.netc, "cv", program, arguments.table, *options])
                with predictions.open() as file:
                    rows = [
                        Row(
                            float(it[f"{target}:{positive}"]),
                            it[f"{target}:actual"] == positive,
                            it[target] == positive,
                        )
                        for it in csv.DictReader(file)
                    ]
                results.append(scores(goal, rows))
            print_row(f"`{goal.rule}`", goal.name, *(f"{mean(it):.3f}" for it in zip(*results)))


if __name__ == "__main__":
    main()
