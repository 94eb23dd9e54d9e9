"""Measures the effect of each classic method, for docs/methods.md.

The experiments on real tables need `--tables`: a folder with NAME/train.csv and NAME/test.csv for
each name in TARGETS.
"""

import tempfile
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import polars as pl
from harness import HERE, Word, argument_parser, print_heading, print_row, run, run_json
from numpy.typing import NDArray
from safetensors.numpy import load_file
from sklearn import datasets
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer
from sklearn.preprocessing import StandardScaler

EXAMPLES = HERE.parent / "examples"
SEEDS = range(1, 6)
TARGETS = {
    "california_housing": "median_house_value",
    "concrete": "strength",
    "dry_bean": "Class",
    "london_nox": "nox",
    "phoneme": "class",
    "wine_quality": "quality",
}
BUNDLED = {"cancer": datasets.load_breast_cancer, "digits": datasets.load_digits}
REGRESSIONS = {"california_housing", "concrete", "london_nox"}

Parts = tuple[pl.DataFrame, pl.DataFrame]


def every_fourth(frame: pl.DataFrame) -> Parts:
    held = np.arange(len(frame)) % 4 == 3
    return frame.filter(~held), frame.filter(held)


def spread(values: Iterable[float]) -> str:
    items = list(values)
    middle, least, most = (f"{float(f'{f(items):.3g}'):g}" for f in (median, min, max))
    return f"{middle} [{least}–{most}]"


def score(result: Any) -> float:
    scores = result["test"]["y"] if "test" in result else result["y"]
    return 100 * float(scores.get("accuracy", scores.get("r2")))


def rmse(result: Any) -> float:
    return float(result["test"]["y"]["rmse"])


def epochs(result: Any) -> float:
    return float(result["epochs"])


@dataclass(frozen=True)
class Lab:
    """Runs netc on tables whose target is `y`.  The last fit's files stay in `folder`."""

    program: Path
    folder: Path
    tables: Path | None

    def netc(self, *words: Word) -> Any:
        return run_json([self.program, *words, "--json", "--quiet", "--threads", 1])

    def generate(self, name: str, seed: int) -> pl.DataFrame:
        awk: list[Word] = ["awk", "-f", EXAMPLES / "methods" / "tables.awk"]
        digits = EXAMPLES / "data" / "digits.csv"
        text = run([*awk, "-v", f"table={name}", "-v", f"seed={seed}", digits]).output
        frame = pl.read_csv(text.encode(), infer_schema_length=None)
        return frame.rename({"digit": "y"}, strict=False)

    def available(self, *names: str) -> list[str]:
        return [name for name in names if self.tables or name in BUNDLED]

    def table(self, name: str, rows: int | None = 2000) -> Parts:
        if name in BUNDLED:
            x, y = BUNDLED[name](return_X_y=True)
            return every_fourth(pl.from_numpy(x, orient="row").with_columns(y=y))
        assert self.tables
        train, test = (
            pl.read_csv(self.tables / name / part, infer_schema_length=None).rename(
                {TARGETS[name]: "y"}
            )
            for part in ("train.csv", "test.csv")
        )
        return train[:rows], test

    def fit(self, text: str, parts: Parts, seed: int) -> Any:
        net, train, test = (self.folder / name for name in ("m.net", "train.csv", "test.csv"))
        net.write_text(text)
        parts[0].write_csv(train)
        parts[1].write_csv(test)
        model = self.folder / "m.netm"
        return self.netc("run", net, train, "--test", test, "-o", model, "--set", f"seed={seed}")

    def fits(self, text: str, parts: Parts) -> list[Any]:
        return [self.fit(text, parts, seed) for seed in SEEDS]


def program(inputs: str, output: str, network: str, training: str, goal: str = "none") -> str:
    optimizer, batch, count = training.split("/")
    return f"""
        inputs {{ {inputs} }}
        outputs {{ y | {output} }}
        network {{ {network} }}
        train {{ optimizer = {optimizer}; batch = {batch}; epochs = {count}
                 goal = {goal}; validation = 0 }}"""


def output_of(table: str) -> str:
    return "standardize | loss(sse)" if table in REGRESSIONS else "classes"


UNSCALED = "raw | loss(sse)"
STANDARD = "rest() | standardize"


def scaling(lab: Lab) -> None:
    print_heading("Epochs until the loss is 0.005", "Input", "tanh", "sigmoid", "tanh, to 0.001")
    sine = lab.generate("sine", 1)
    for coding in ("raw", "center", "standardize", "rescale"):
        texts = [
            program(f"x | {coding}", UNSCALED, f"dense(8) | {unit}", "sgd(0.03)/1/3000", goal)
            for unit, goal in (("tanh", "0.005"), ("sigmoid", "0.005"), ("tanh", "0.001"))
        ]
        print_row(coding, *(spread(map(epochs, lab.fits(text, (sine, sine)))) for text in texts))


def angles(lab: Lab) -> None:
    print_heading("RMSE", "Input", "All", "Near the wrap", *lab.available("london_nox"))
    for coding in ("raw", "standardize", "cyclic(360)"):
        text = program(f"direction | {coding}", UNSCALED, "dense(8) | tanh", "adam(0.01)/8/500")
        frames = [lab.generate("compass", seed) for seed in SEEDS]
        cells = [
            spread(rmse(lab.fit(text, (f[:40], f[tested]), s)) for s, f in zip(SEEDS, frames))
            for tested in (list(range(40, 400)), [*range(40, 50), *range(390, 400)])
        ]
        for name in lab.available("london_nox"):
            train, test = (
                part.drop_nulls().with_columns(pl.col("y").log1p())
                for part in lab.table(name, None)
            )
            inputs = f"wind_speed | standardize; wind_direction | {coding}"
            text = program(inputs, output_of(name), "dense(8) | tanh", "adam(0.003)/32/20")
            sd = train["y"].to_numpy().std()
            cells.append(spread(rmse(result) / sd for result in lab.fits(text, (train, test))))
        print_row(coding, *cells)


def logarithms(lab: Lab) -> None:
    print_heading("Logarithms", "Input", "RMSE", *lab.available("california_housing"))
    for coding in ("raw", "log1p", "log"):
        text = program(
            f"x | {coding} | standardize", UNSCALED, "dense(8) | tanh", "sgd(0.03)/10/200"
        )
        frames = [lab.generate("skewed", seed) for seed in SEEDS]
        cells = [spread(rmse(lab.fit(text, (f[:500], f[500:]), s)) for s, f in zip(SEEDS, frames))]
        for name in lab.available("california_housing"):
            inputs = f"total_rooms, population, households, median_income | {coding} | standardize"
            text = program(inputs, output_of(name), "dense(16) | tanh", "sgd(0.03)/32/50")
            cells.append(spread(map(score, lab.fits(text, lab.table(name, 4000)))))
        print_row(coding, *cells)


def components(lab: Lab) -> None:
    codings = [
        "standardize",
        "standardize | pca",
        "standardize | pca(whiten = true)",
        "standardize | pca(variance = 0.99, whiten = true)",
        "standardize | pca(variance = 0.95)",
        "svd(variance = 0.99, whiten = true)",
    ]
    for name in lab.available("dry_bean", "digits"):
        print_heading(name, "Input", "Length", "Epochs until the loss is 0.2", "Score")
        for coding in codings:
            text = program(f"rest() | {coding}", "classes", "dense(16) | tanh", "sgd(0.05)/32/200")
            results = lab.fits(text, lab.table(name))
            arrivals = [
                next((epoch["epoch"] for epoch in r["history"] if epoch["train"] < 0.2), np.inf)
                for r in results
            ]
            length = load_file(lab.folder / "m.netm")["dense1.weight"].shape[1]
            print_row(
                coding.replace("|", r"\|"), length, spread(arrivals), spread(map(score, results))
            )


def filled(model: Path, x: NDArray[np.float64]) -> NDArray[np.float64] | None:
    """What a model's first stage puts in the gaps, worked out from its tensors."""
    prefix = "input1.stage1."
    t = {k.removeprefix(prefix): v.squeeze() for k, v in load_file(model).items() if prefix in k}
    if "fill" in t:
        return np.broadcast_to(t["fill"], x.shape)
    gaps, shown = np.isnan(x), (x - t["mean"]) / t["sd"]
    bias = t["hidden.bias"] + (gaps @ t["gaps.weight"].T if t["passes"] > 1 else 0)
    guess = np.zeros(x.shape)
    for _ in range(int(t["passes"])):
        hidden = np.tanh(np.where(gaps, guess, shown) @ t["hidden.weight"].T + bias)
        guess += hidden @ t["output.weight"].T + t["output.bias"]
    return np.asarray(guess * t["sd"] + t["mean"])


def iterative(train: pl.DataFrame, test: pl.DataFrame) -> Parts:
    """Both parts, filled by scikit-learn's IterativeImputer."""
    names = train.drop("y").columns
    scaler = StandardScaler().fit(train[names].to_numpy())
    with warnings.catch_warnings(action="ignore"):
        imputer = IterativeImputer().fit(scaler.transform(train[names].to_numpy()))

    def fill(part: pl.DataFrame) -> pl.DataFrame:
        x = scaler.inverse_transform(imputer.transform(scaler.transform(part[names].to_numpy())))
        return pl.from_numpy(x, names, orient="row").with_columns(y=part["y"])

    return fill(train), fill(test)


def with_gaps(frame: pl.DataFrame, random: np.random.Generator) -> pl.DataFrame:
    x = frame.drop("y").to_numpy().astype(float)
    x[random.random(x.shape) < 0.2] = np.nan
    return pl.from_numpy(x, orient="row").fill_nan(None).with_columns(y=frame["y"])


def imputation(lab: Lab, how: str, name: str) -> str:
    whole = lab.table(name)
    is_peer = how == "IterativeImputer"
    inputs = f"rest() | impute({'mean' if is_peer else how}) | standardize"
    text = program(inputs, output_of(name), "dense(16) | tanh", "adam(0.003)/32/100")
    errors, scores = [], []
    for seed in SEEDS:
        random = np.random.default_rng(seed)
        train, test = (with_gaps(part, random) for part in whole)
        if "mask = 0" in how and len(train.drop_nulls()) < 2:
            return "no complete rows"
        parts = iterative(train, test) if is_peer else (train, test)
        scores.append(score(lab.fit(text, parts, seed)))
        x = test.drop("y").to_numpy()
        guesses = parts[1].drop("y").to_numpy() if is_peer else filled(lab.folder / "m.netm", x)
        misses = guesses - whole[1].drop("y").to_numpy()
        sds = np.nanstd(train.drop("y").to_numpy(), axis=0)
        errors.append(np.sqrt(np.mean((misses / sds)[np.isnan(x)] ** 2)))
    return f"{spread(errors)} ({median(scores):.1f})"


def missing(lab: Lab) -> None:
    names = lab.available("cancer", "concrete", "dry_bean")
    print_heading("RMSE in the gaps, in standard deviations (score)", "Method", *names)
    for how in ("mean", "random", "autoassoc(mask = 0)", "autoassoc", "IterativeImputer"):
        print_row(how, *(imputation(lab, how, name) for name in names))


def glyphs(lab: Lab) -> None:
    print_heading("Distorted digits", "Input", "Score")
    tables = [every_fourth(lab.generate("scribbles", seed)) for seed in SEEDS]
    for coding in (
        "raw",
        "glyph(24, 24, 8, deslant = false, keep_aspect = true)",
        "glyph(24, 24, 8, keep_aspect = true)",
        "glyph(24, 24, 8)",
    ):
        text = program(
            f'like("px*") | {coding}', "classes", "dense(32) | tanh", "adam(0.003)/32/50"
        )
        print_row(coding, spread(score(lab.fit(text, t, s)) for s, t in zip(SEEDS, tables)))


def stack(depth: int, width: int, unit: str, start: str) -> str:
    return f"repeat({depth}, dense({width}, init = {start}) | {unit}) | output(init = {start})"


def depth(lab: Lab) -> None:
    def cell(unit: str, layers: int, start: str) -> str:
        text = program(STANDARD, "classes", stack(layers, 32, unit, start), "sgd(0.1)/16/30")
        results = lab.fits(f"fn bump(x) = 1 / (1 + abs(x)){text}", lab.table("digits"))
        return f"{median(map(score, results)):.0f}"

    print_heading("Score with glorot / uniform(0.1)", "Hidden layers", "2", "4", "6", "8")
    for unit in ("sigmoid", "tanh", "atan", "softsign", "bump"):
        pairs = (
            [cell(unit, n, start) for start in ("glorot", "uniform(0.1)")] for n in (2, 4, 6, 8)
        )
        print_row(unit, *map(" / ".join, pairs))


def sparse(lab: Lab) -> None:
    print_heading("Six layers of 256", "init", "Score")
    for start in ("glorot", "sparse_glorot(15)", "sparse_glorot(64)", "sparse(15)"):
        text = program(STANDARD, "classes", stack(6, 256, "tanh", start), "sgd(0.05)/32/8")
        print_row(start, spread(map(score, lab.fits(text, lab.table("digits")))))


def dropout(lab: Lab) -> None:
    for name in lab.available("wine_quality"):
        print_heading(name, "Dropout", "Training score", "Test score", "Test loss")
        for share in (0, 0.5):
            network = f"repeat(2, dense(64) | tanh | dropout({share}))"
            text = program(STANDARD, "classes", network, "sgd(0.05)/10/300")
            train, test = lab.table(name, 300)
            test = test.filter(pl.col("y").is_in(train["y"].to_list()))
            rows = []
            for seed in SEEDS:
                result = lab.fit(text, (train, test), seed)
                learnt = lab.netc("eval", lab.folder / "m.netm", lab.folder / "train.csv")
                rows.append((score(learnt), score(result), result["test"]["y"]["log_loss"]))
            print_row(share, *map(spread, zip(*rows)))


def pruned(lab: Lab, name: str, penalty: str, l2: float, optimizer: str) -> str:
    network = f"dense(32, l2 = {l2}) | sigmoid | entropy({penalty}) | output(l2 = {l2})"
    text = program(STANDARD, output_of(name), network, f"{optimizer}/32/200")
    model, small = lab.folder / "m.netm", lab.folder / "small.netm"
    units, scores = [], []
    for seed in range(1, 11):
        lab.fit(text, lab.table(name), seed)
        limits = ("--threshold", 0.05, "--tolerance", 1e9)
        result = lab.netc("prune", model, lab.folder / "train.csv", "-o", small, *limits)
        units.append(result["units"]["dense1"]["after"])
        scores.append(score(lab.netc("eval", small, lab.folder / "test.csv")))
    return f"{spread(units)} ({median(scores):.1f})"


def entropy(lab: Lab) -> None:
    names = lab.available("cancer", "digits", "phoneme", "concrete", "dry_bean")
    print_heading("Units kept of 32 (score)", "entropy", *names)
    for label, penalty, l2 in (
        ("0", "0", 1e-4),
        ("0.15", "0.15", 1e-4),
        ("0.15, constant", "0.15, cycles = 0", 1e-4),
        ("0.15, no l2", "0.15", 0),
        ("0.3", "0.3", 1e-4),
    ):
        print_row(label, *(pruned(lab, name, penalty, l2, "adam(0.01)") for name in names))
    rates = ["sgd(0.1)" if name == "concrete" else "sgd(0.3)" for name in names]
    print_row("0.4, sgd", *(pruned(lab, n, "0.4", 1e-4, rate) for n, rate in zip(names, rates)))


def curves(lab: Lab) -> None:
    def column(function: int, sizes: Sequence[int]) -> list[str]:
        table = lab.folder / "train.csv"
        lab.generate(f"f{function}", 1).write_csv(table)
        points = lab.netc(
            *("curve", EXAMPLES / "methods" / "j-curve.net", table, "--repeats", 10),
            *("--sizes", ",".join(map(str, sizes)), "--set", f"units={5 if function == 4 else 3}"),
        )["curves"]["y"]["points"]
        sides = ("train", "test")
        return [" / ".join(f"{p[side]['median'] ** 2 / 2:.0e}" for side in sides) for p in points]

    sizes = (3, 5, 10, 20, 50, 90)
    print_heading("Half the mean squared error, training / test", "Rows", "f1", "f2", "f3", "f4")
    for row in zip(sizes, *map(partial(column, sizes=sizes), range(1, 5))):
        print_row(*row)


def edges(lab: Lab) -> None:
    def surface(points: NDArray[np.float64]) -> pl.DataFrame:
        a, b = points.T
        return pl.DataFrame({"a": a, "b": b, "y": np.sin(2 * a) * np.cos(2 * b)})

    grid = np.stack(np.meshgrid(*[np.linspace(-1.5, 1.5, 61)] * 2), axis=-1).reshape(-1, 2)
    reach = np.abs(grid).max(axis=1).round(6)
    zones = {"centre": reach <= 0.5, "edge": (reach > 0.8) & (reach <= 1), "outside": reach > 1}
    text = program(
        "a, b | raw", UNSCALED, stack(1, 10, "sigmoid", "uniform(0.5)"), "sgd(0.1)/1/5000"
    )
    trains = [surface(np.random.default_rng(seed).uniform(-1, 1, (80, 2))) for seed in SEEDS]
    print_heading("Half the mean squared error", "Zone", "Error")
    for name, zone in zones.items():
        results = (lab.fit(text, (t, surface(grid[zone])), s) for s, t in zip(SEEDS, trains))
        print_row(name, spread(rmse(result) ** 2 / 2 for result in results))


EXPERIMENTS: list[Callable[[Lab], None]] = [
    *(scaling, angles, logarithms, components, missing, glyphs),
    *(depth, sparse, dropout, entropy, curves, edges),
]


def main() -> None:
    named = {experiment.__name__: experiment for experiment in EXPERIMENTS}
    parser = argument_parser(__doc__)
    parser.add_argument("--tables", type=Path, help="a folder of tables")
    parser.add_argument("--only", nargs="+", choices=named, default=list(named))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.only:
            named[name](Lab(arguments.netc, Path(folder), arguments.tables))


if __name__ == "__main__":
    main()
