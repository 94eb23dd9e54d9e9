"""Gives the default recipe's loss against its CPU time, at each effort, beside boosted trees.

A folder of tables has an index.tsv with the columns name, task and target, and for each name
NAME/train.csv and NAME/test.csv, which may be gzipped. The index may also have `folder`, `drop`
(columns that are no inputs) and `time` (the column that the rows follow).
"""

import argparse
import csv
import json
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, geometric_mean

import accuracy_tables
from accuracy_peers import PEERS, Score, Table, read_matrix, score_peer
from harness import Word, argument_parser, print_heading, print_row, run

EFFORTS = ("quick", "normal", "thorough")
YARDSTICK = "LightGBM"


def tables_in(folder: Path) -> list[Table]:
    with (folder / "index.tsv").open(newline="") as file:
        return [
            Table(
                row["name"],
                folder / row.get("folder", row["name"]),
                row["target"],
                row["task"] != "regression",
                tuple(filter(None, row.get("drop", "").split(","))),
                bool(row.get("time")),
            )
            for row in csv.DictReader(file, delimiter="\t")
            if row["task"] in ("binary", "multiclass", "regression")
        ]


def draw_chart(path: Path, points: dict[str, Score]) -> None:
    import matplotlib.pyplot as plt

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "netc"})
    figure, axes = plt.subplots(figsize=(7, 3.4), layout="constrained")
    own = [points[effort] for effort in EFFORTS if effort in points]
    axes.plot([it.seconds for it in own], [it.loss for it in own], color="#1f6fb2")
    for name, it in points.items():
        axes.plot(it.seconds, it.loss, "o", color="#1f6fb2" if name in EFFORTS else "#7d868f")
        label = f"netc, {name}" if name in EFFORTS else name
        axes.annotate(label, (it.seconds, it.loss), xytext=(6, 5), textcoords="offset points")
    axes.set(xscale="log", xlabel="CPU time over LightGBM's", ylabel="test loss over LightGBM's")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.margins(0.15)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None})


@dataclass(frozen=True)
class Bench:
    options: argparse.Namespace
    scratch: Path

    def score_seed(self, table: Table, effort: str, seed: int) -> Score:
        """The time is of the whole command, and the loss is that of the model that it saves."""
        program, model = self.scratch / "model.net", self.scratch / "model.netm"
        drops = "".join(f"`{column}` | drop; " for column in table.dropped)
        program.write_text(
            f"inputs {{ {drops}rest() }}\n"
            f"outputs {{ `{table.target}`{' | classes' * table.has_classes} }}\n"
            f"train {{ effort = {effort}; seed = {seed} }}\n"
        )
        words: list[Word] = [self.options.netc, "run", program, table.train, "--test", table.test]
        seconds = run([*words, "--threads", 1, "--json", "-o", model]).cpu_seconds
        scores = json.loads(run([self.options.netc, "eval", model, table.test, "--json"]).output)
        return Score(scores[table.target]["log_loss" if table.has_classes else "rmse"], seconds)

    def score_all(self, table: Table) -> dict[str, Score]:
        matrix = read_matrix(table)
        scores = {}
        for name in dict.fromkeys([*self.options.efforts, YARDSTICK, *self.options.peers]):
            runs = [
                self.score_seed(table, name, seed) if name in EFFORTS else score_peer(name, matrix)
                for seed in range(
                    1, 1 + (self.options.seeds if name in (*EFFORTS, YARDSTICK) else 1)
                )
            ]
            scores[name] = Score(
                geometric_mean(it.loss for it in runs), fmean(it.seconds for it in runs)
            )
        return scores

    def compare(self, title: str, tables: list[Table], chart: Path) -> None:
        results: list[dict[str, Score]] = []
        for table in tables:
            scores = self.score_all(table)
            if not results:
                print_heading(f"{title}: loss over LightGBM's, and CPU seconds", "Table", *scores)
            results.append(scores)
            unit = scores[YARDSTICK].loss
            print_row(
                table.name, *(f"{it.loss / unit:.3f} ({it.seconds:.2f})" for it in scores.values())
            )
        points = {
            name: Score(
                geometric_mean(it[name].loss / it[YARDSTICK].loss for it in results),
                sum(it[name].seconds for it in results)
                / sum(it[YARDSTICK].seconds for it in results),
            )
            for name in results[0]
        }
        print_row("Geometric mean", *(f"{it.loss:.3f}" for it in points.values()))
        print_row("Total time over LightGBM's", *(f"{it.seconds:.2f}" for it in points.values()))
        draw_chart(chart, points)
        print(f"\nThe chart is in {chart}")


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--tables", type=Path, nargs="*", default=[], help="folders of tables")
    parser.add_argument("--others", nargs="*", choices=accuracy_tables.MAKERS, help="default: all")
    parser.add_argument("--efforts", nargs="*", choices=EFFORTS, default=EFFORTS)
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        for folder in options.tables:
            bench.compare(str(folder), tables_in(folder), Path(f"accuracy-{folder.name}.svg"))
        names = accuracy_tables.MAKERS if options.others is None else options.others
        if names:
            tables = [accuracy_tables.write(bench.scratch, name) for name in names]
            bench.compare("Other tables", tables, Path("accuracy-others.svg"))


if __name__ == "__main__":
    main()
