"""Gives the loss of the model that netc finds for a Cortex-M0, against the flash that it may take.

Beside it is LightGBM held to the same size. Its trees are counted as tightly packed: 4 bytes for a
split (column, 16-bit threshold, jump), more for a set of over 16 levels, 2 for a leaf, and 256 for
all code. It is not charged for that rounding, for checks of its inputs, or for turning scores into
probabilities; netc is, since its size is that of all its C. For each size, the leaves, the rate
and the count of trees are chosen on 15% of the training rows, and it is then fitted to all.

The folder of tables is as for accuracy.py.
"""

import json
import tempfile
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

import accuracy_tables
import numpy as np
from accuracy import tables_in
from accuracy_peers import Matrix, Score, Table, fit_lightgbm, read_matrix, score_peer
from harness import Word, argument_parser, print_heading, print_row, run
from lightgbm import early_stopping
from sklearn.metrics import log_loss, root_mean_squared_error
from sklearn.model_selection import train_test_split

SPLIT_BYTES, LEAF_BYTES, CODE_BYTES = 4, 2, 256
LEAVES, RATES, MOST_ROUNDS = (3, 8, 31), (0.05, 0.2, 0.5), 800


@dataclass(frozen=True)
class Trees:
    """One setting of LightGBM, after each round."""

    settings: dict[str, Any]
    sizes: list[int]
    losses: list[float]  # on the rows held out


def tree_bytes(node: dict[str, Any]) -> int:
    if "split_index" not in node:
        return LEAF_BYTES
    top_level = max(map(int, node["threshold"].split("||"))) if node["decision_type"] == "==" else 0
    own = SPLIT_BYTES + max(top_level // 8 - 1, 0)
    return own + tree_bytes(node["left_child"]) + tree_bytes(node["right_child"])


def sizes_by_round(model: Any) -> list[int]:
    dump = model.booster_.dump_model()
    totals = CODE_BYTES + np.cumsum([tree_bytes(it["tree_structure"]) for it in dump["tree_info"]])
    each = dump["num_tree_per_iteration"]
    return [int(total) for total in totals[each - 1 :: each]]


def grow_trees(it: Matrix) -> list[Trees]:
    strata = it.y[: it.train_rows] if it.table.has_classes else None
    rows, held = train_test_split(
        np.arange(it.train_rows), test_size=0.15, stratify=strata, random_state=1
    )
    grown = []
    for leaves, rate in product(LEAVES, RATES):
        settings = {"num_leaves": leaves, "learning_rate": rate}
        stopping = {
            "eval_X": it.x[held],
            "eval_y": it.y[held],
            "callbacks": [early_stopping(30, verbose=False)],
        }
        model = fit_lightgbm(it, rows, stopping, n_estimators=MOST_ROUNDS, **settings)
        (losses,) = model.evals_result_["valid_0"].values()
        grown.append(Trees(settings, sizes_by_round(model), losses))
    return grown


def trees_loss(it: Matrix, grown: list[Trees], flash: int) -> float:
    _, rounds, best = min(
        (loss, rounds, index)
        for index, trees in enumerate(grown)
        for rounds, (size, loss) in enumerate(zip(trees.sizes, trees.losses, strict=False), 1)
        if size <= flash
    )
    model = fit_lightgbm(it, slice(it.train_rows), {}, n_estimators=rounds, **grown[best].settings)
    rounds = sum(size <= flash for size in sizes_by_round(model))
    x, y = it.x[it.train_rows :], it.y[it.train_rows :]
    if it.table.has_classes:
        chances = model.predict_proba(x, num_iteration=rounds)
        return float(log_loss(y, chances, labels=model.classes_))
    return float(root_mean_squared_error(y, model.predict(x, num_iteration=rounds)))


def test_loss(netc: Path, model: Path, table: Table) -> float:
    scores = json.loads(run([netc, "eval", model, table.test, "--json"]).output)
    return float(scores[table.target]["log_loss" if table.has_classes else "rmse"])


def score_netc(netc: Path, table: Table, flash: int, ram: int, scratch: Path) -> Score:
    """The time is of the whole command, and the loss is that of the integer model that it saves."""
    program, model = scratch / "model.net", scratch / "model.netm"
    program.write_text(
        f"outputs {{ `{table.target}`{' | classes' * table.has_classes} }}\n"
        f"device {{ cpu = cortex_m0; flash = {flash}; ram = {ram} }}\n"
    )
    words: list[Word] = [netc, "run", program, table.train, "--test", table.test]
    seconds = run([*words, "--threads", 1, "--json", "-o", model]).cpu_seconds
    return Score(test_loss(netc, model, table), seconds)


def loss_unrounded(netc: Path, table: Table, scratch: Path) -> float:
    """That of the model that `score_netc` has just saved, in floating point."""
    words: list[Word] = [netc, "run", scratch / "model.net", table.train, "--set", "epochs=0"]
    for setting in ("cpu", "flash", "ram"):
        words += ["--set", f"{setting}=none"]
    run([*words, "--from", scratch / "model.netm", "-o", scratch / "unrounded.netm"])
    return test_loss(netc, scratch / "unrounded.netm", table)


def without_test_file(table: Table, scratch: Path) -> Table:
    """Every fifth training row stands in for it, so that a recipe can be chosen fairly."""
    header, *rows = table.train.read_text().splitlines(keepends=True)
    (scratch / "train.csv").write_text(header + "".join(r for i, r in enumerate(rows) if i % 5))
    (scratch / "test.csv").write_text(header + "".join(rows[::5]))
    return replace(table, folder=scratch)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--tables", type=Path, help="a folder of tables; by default, two made ones")
    parser.add_argument("--only", nargs="*", help="the names of some of them")
    parser.add_argument("--flash", type=int, nargs="*", default=[2, 4, 8, 16, 64, 256], help="KB")
    parser.add_argument("--held-out", action="store_true", help="leave the test files unread")
    parser.add_argument("--no-trees", action="store_true", help="leave out the small LightGBM")
    options = parser.parse_args()
    title = (
        "Loss over default LightGBM's: netc's (CPU seconds), unrounded, and LightGBM's at that size"
    )
    print_heading(title, "Table", *(f"{size} KB" for size in options.flash))
    results: list[list[tuple[float, float, float]]] = []
    made = tempfile.TemporaryDirectory()
    tables = (
        tables_in(options.tables)
        if options.tables
        else [
            accuracy_tables.write(Path(made.name), name)
            for name in list(accuracy_tables.MAKERS)[:2]
        ]
    )
    for table in tables:
        if options.only and table.name not in options.only:
            continue
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder)
            table = without_test_file(table, scratch) if options.held_out else table
            matrix = read_matrix(table)
            unit = score_peer("LightGBM", matrix).loss
            grown = [] if options.no_trees else grow_trees(matrix)
            results.append([])
            cells = []
            for flash in (1024 * size for size in options.flash):
                own = score_netc(options.netc, table, flash, max(flash // 8, 1024), scratch)
                trees = trees_loss(matrix, grown, flash) if grown else np.nan
                loss, exact = own.loss / unit, loss_unrounded(options.netc, table, scratch) / unit
                results[-1].append((loss, exact, trees / unit))
                cells.append(f"{loss:.3f} ({own.seconds:.1f}), {exact:.3f}, {trees / unit:.3f}")
            print_row(table.name, *cells)
    means = (
        ", ".join(f"{np.exp(np.log(side).mean()):.3f}" for side in zip(*column, strict=True))
        for column in zip(*results, strict=True)
    )
    print_row("Geometric mean", *means)


if __name__ == "__main__":
    main()
