"""Check `netc emit --format onnx` against `netc predict`, with onnx.checker and ONNX Runtime.

It takes every stage, every scalar operation in both float types, and seeded random programs, on
rows with gaps, unseen levels and invalid values.
"""

import csv
import datetime
import io
import math
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from harness import HERE, argument_parser, run

# Of a value's size or, where float32 sums cancel, of its column's spread.
TOLERANCE = 1e-5
# Under a loss such as mse a probability is a float32 sum too, so 1e-6 is as close as it can be.
LEAST_PROBABILITY_SCALE = 0.1
EXAMPLES = HERE.parent / "examples"
GAPS = ("", "NA")

Row = dict[str, str]


@dataclass
class Case:
    name: str
    program: str
    training: list[Row]
    fresh: list[Row]


class Mismatch(Exception):
    pass


def write_table(path: Path, rows: list[Row]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def number(cell: str) -> float:
    if cell in GAPS:
        return math.nan
    if re.match(r"\d{4}-\d\d-\d\d", cell):
        moment = datetime.datetime.fromisoformat(cell).replace(tzinfo=datetime.UTC)
        return moment.timestamp() / 86400
    return float(cell)


def run_onnx(path: Path, rows: list[Row]) -> dict[str, Any]:
    session = onnxruntime.InferenceSession(path)
    feed = {}
    for port in session.get_inputs():
        cells = [row[port.name] for row in rows]
        is_text = port.type == "tensor(string)"
        column = np.array(cells, object) if is_text else np.array([*map(number, cells)])
        feed[port.name] = column.reshape(-1, 1)
    none = session.run(None, {name: column[:0] for name, column in feed.items()})
    results = session.run(None, feed)
    if any(a.shape != (0, 1) or b.shape != (len(rows), 1) for a, b in zip(none, results)):
        raise Mismatch("an output has the wrong shape")
    return {port.name: it[:, 0] for port, it in zip(session.get_outputs(), results)}


def predict(netc: str, folder: Path, rows: list[Row]) -> tuple[list[Row], list[int]]:
    """The predictions for the valid rows, and those rows' positions."""
    valid = list(range(len(rows)))
    while True:
        write_table(folder / "fresh.csv", [rows[i] for i in valid])
        command = [netc, "predict", "model.netm", "fresh.csv", "--verbatim", "--threads", "1"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode == 0:
            return list(csv.DictReader(io.StringIO(done.stdout))), valid
        line = re.search(r"error: .* on line (\d+) of fresh.csv", done.stderr)
        if not line:
            raise Mismatch(done.stderr)
        del valid[int(line[1]) - 2]


def compare_labels(name: str, actual: Any, expected: list[Row]) -> None:
    for label, row in zip(actual, expected):
        if label == row[name]:
            continue
        ours, theirs = (float(row[f"{name}:{it}"]) for it in (label, row[name]))
        if abs(ours - theirs) > TOLERANCE * theirs:
            raise Mismatch(f"{name} is {label}, not {row[name]}")


def compare(outputs: dict[str, Any], expected: list[Row], valid: list[int]) -> float:
    """The largest relative error."""
    if sorted(outputs) != sorted(expected[0]):
        raise Mismatch(f"the outputs are {list(outputs)}, not {list(expected[0])}")
    labelled = [name for name, it in outputs.items() if it.dtype == object]
    worst = 0.0
    for name, actual in outputs.items():
        invalid = np.delete(actual, valid)
        if not all(it == "" if actual.dtype == object else np.isnan(it) for it in invalid):
            raise Mismatch(f"{name} has a value in an invalid row")
        if actual.dtype == object:
            compare_labels(name, actual[valid], expected)
            continue
        wanted = np.array([number(row[name]) for row in expected])
        is_probability = any(name.startswith(f"{it}:") for it in labelled)
        least = LEAST_PROBABILITY_SCALE if is_probability else sys.float_info.min
        scale = np.maximum(np.abs(wanted), max(float(wanted.std()), least))
        errors = np.abs(actual[valid] - wanted) / scale
        at = int(np.argmax(errors))
        if not errors[at] <= TOLERANCE:
            raise Mismatch(f"{name} is {actual[valid][at]}, not {wanted[at]}, in row {valid[at]}")
        worst = max(worst, float(errors[at]))
    return worst


def check(netc: str, folder: Path, case: Case) -> tuple[float, int]:
    """The largest relative error, and the number of invalid rows."""
    (folder / "model.net").write_text(case.program, encoding="utf-8")
    write_table(folder / "train.csv", case.training)
    command = [netc, "run", "model.net", "train.csv", "--set", "epochs=3", "--threads", "1"]
    command += ["--engine", "interp"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise Mismatch(done.stderr)
    command = [netc, "emit", "model.netm", "--format", "onnx"]
    subprocess.run(command, cwd=folder, capture_output=True, check=True)
    onnx.checker.check_model(folder / "model.onnx", full_check=True)
    expected, valid = predict(netc, folder, case.fresh)
    error = compare(run_onnx(folder / "model.onnx", case.fresh), expected, valid)
    return error, len(case.fresh) - len(valid)


def spoilt(rows: list[Row], chance: random.Random) -> list[Row]:
    """Some of the rows, with gaps, unseen levels and levels in other cases."""

    def spoil(cell: str) -> str:
        if chance.random() < 0.04:
            return chance.choice(GAPS)
        if cell[:1].isalpha() and cell not in GAPS and chance.random() < 0.1:
            return chance.choice(["never seen", cell.upper(), cell.lower()])
        return cell

    return [{name: spoil(cell) for name, cell in row.items()} for row in rows[:200]]


def example_case(chance: random.Random) -> Case:
    with (EXAMPLES / "data" / "penguins.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    program = (EXAMPLES / "penguins.net").read_text(encoding="utf-8")
    return Case("penguins.net", program, rows, spoilt(rows, chance))


def made_up_rows(count: int, chance: random.Random) -> list[Row]:
    rows = []
    for _ in range(count):
        a, b, size = chance.gauss(0, 1.5), chance.uniform(-2, 2), chance.lognormvariate(0, 1)
        day = datetime.date(2020, 1, 1) + datetime.timedelta(chance.randrange(900))
        row = {
            "a": a,
            "b": "" if chance.random() < 0.05 else b,
            "size": size,
            "offset": 1e9 + a,
            "Mass (g)": chance.choice([-200, 3, 5, 8, 13]),
            "day": day,
            "time": f"{day} {chance.randrange(24):02}:{chance.randrange(60):02}:00",
            "grade": chance.choice("ABC"),
            "colour": chance.choice(["red", "Green", "bl/ue", "grün", ""]),
            "town": f"town {chance.randrange(40)}",
            "y": a * b + size,
            "z": math.exp(0.3 * a + 0.2 * b),
            "kind": "low" if a < -0.5 else "high" if a > b else "mid, or so",
            "flag": int(a + b > 0),
        }
        row |= {f"p{i}": chance.randrange(4) for i in range(16)}
        rows.append({name: str(cell) for name, cell in row.items()})
    return rows


def fresh_rows(chance: random.Random) -> list[Row]:
    rows = spoilt(made_up_rows(150, chance), chance)
    rows[3]["size"] = "-1"
    rows[5]["Mass (g)"] = "4"
    rows[8]["a"] = "1e300"
    rows[13]["a"] = "0"
    return rows


SMOOTH = ["abs", "sigmoid", "sin", "cos", "tanh", "atan", "erf"]
FORMULAS = [f"{name}(x)" for name in SMOOTH] + [
    "-x / (2 + x * x) - 1",
    "sqrt(1 + abs(x))",
    "exp(tanh(x))",
    "expm1(tanh(x) / 1000) * 1000",
    "log(1 + abs(x))",
    "log1p(abs(x) / 1e6) * 1e6",
    "(1 + abs(x)) ^ 0.7",
    "log(sigmoid(4 * tanh(x)))",
    "max(min(x, 1), -1)",
    "if(x >= 0 and not x > 1 or x == 5, x, x * x)",
    "floor(3 + tanh(x) / 2 + 0.5) * x",
]

# What single precision would lose, magnified.
RESIDUES = [f"sin(1e8 * {name}(clip(x, -9, 9)))" for name in SMOOTH]
RESIDUES += ["sin(1e8 * expm1(tanh(x)))", "sin(1e8 * log1p(tanh(x) / 2))"]


def operation_cases(chance: random.Random) -> Iterator[Case]:
    """Inputs are computed in double precision, and activations in single."""
    training, fresh = made_up_rows(200, chance), fresh_rows(chance)
    places = [(it, "| f", "dense(8)") for it in FORMULAS + RESIDUES]
    places += [(it, "", "dense(8) | f") for it in FORMULAS]
    for formula, stage, layers in places:
        program = (
            f"fn f(x) = {formula}\ninputs {{ a, b {stage} | raw }}\n"
            f"outputs {{ y }}\nnetwork {{ {layers} }}\n"
        )
        yield Case(f"{formula} in {'inputs' if stage else 'network'}", program, training, fresh)


LINES = {
    "a, b": [
        "impute(mean, flag = true) | standardize",
        "impute(random) | standardize | pca(2, whiten = true)",
        "impute(autoassoc(3)) | standardize",
        "impute(0) | robust",
        "f | rescale(-1, 1)",
        "center",
        "cyclic(3)",
        "quantile",
        "standardize | periodic(3)",
        "standardize | shortcut",
        "select(1) | standardize",
        "standardize | weigh",
        "steps(3)",
        "spline(2, 7, sd = 1)",
        "quantile(ties = 0.5)",
        "is_missing",
        "valid(-1, 1.5)",
        "valid(-9, 9, required = true) | center",
    ],
    "size": ["log | standardize", "sqrt | robust", "log1p | f", "auto"],
    "offset": ["standardize", "center"],
    "`Mass (g)`": [
        "onehot",
        "onehot | weigh",
        "standardize",
        "impute(median) | raw",
        "as_missing(3, 8)",
    ],
    "day": ["auto", "day_of_year | cyclic(365.25)", "weekday | onehot", "days | standardize"],
    "p0": ["is_value(2)"],
    "time": ["time_of_day | cyclic(24)"],
    "grade": ['ordinal(["C", "B", "A"])', "onehot | shortcut"],
    "colour": ["onehot", "impute(mode) | onehot", "embed(2)"],
    "town": ["onehot", "onehot(max = 5)", "embed(3)"],
    "ratio = b / size": ["standardize", "f"],
    'warm = colour == "red"': ["raw"],
    "p0..p15": ["standardize", "onehot", "pca(5)", "svd(3)", "glyph(4, 4, size = 6)"],
}
OUTPUTS = [
    ["y", "y | standardize | loss(huber(1))", "y | robust", "y | standardize | interval(0.9)"],
    ["z | log | standardize", "z | sqrt | rescale", "z | quantile", "z | center"],
    ["kind", "kind | classes | loss(mse)"],
    ["flag", "flag | classes(threshold = 0.3)", "flag | classes(threshold = best(f1))"],
]
MEANS_AND_QUANTILES = [
    "poisson",
    "gamma | interval(0.9)",
    "tweedie(1.3, exposure = size)",
    "quantiles([0.1, 0.9])",
]
ACTIVATIONS = "sigmoid tanh atan softsign relu leaky_relu prelu elu selu gelu silu mish softplus f"
EXTRAS = [
    "",
    "",
    "| dropout(0.1)",
    "| layernorm",
    "| scale",
    "| noise(0.1)",
    "| residual(dense(n) | relu)",
    "| repeat(2, dense(n) | tanh)",
]
# ONNX keeps nothing from one row to the next, so `emit` refuses these.
SERIES_STAGES = "lag diff ema relative ahead window samples stats spectrum kernels"
TEXT_STAGES = "text"  # nor can it hash words
SETTINGS = ["", "", "ensemble = 3", "average = true"]


def stage_cases(chance: random.Random) -> Iterator[Case]:
    """One model for each choice that a random program could make, and for the stages it can't."""
    training, fresh = made_up_rows(200, chance), fresh_rows(chance)
    plain = {"inputs": "a, b | standardize", "outputs": "y; kind", "network": "dense(n) | tanh"}
    changes = [("inputs", f"{names} | {it}") for names, lines in LINES.items() for it in lines]
    changes += [("inputs", "offset | drop; a"), ("outputs", "time | days | standardize")]
    changes += [("outputs", "y | keep_sign | center; z | keep_sign | raw | interval(0.9)")]
    changes += [("outputs", f"z | {it}") for it in MEANS_AND_QUANTILES]
    changes += [("outputs", it) for lines in OUTPUTS for it in lines]
    changes += [("network", f"dense(n) | {it} | output") for it in ACTIVATIONS.split()]
    changes += [("network", f"dense(n) | tanh {it}") for it in EXTRAS if it]
    changes += [("network", "dense(n) | sigmoid | entropy")]
    changes += [("train", it) for it in [*SETTINGS, "calibrate = true"] if it]
    for block, text in changes:
        program = "let n = 5\nfn f(x) = tanh(x)\ndata { missing = [-200] }\n"
        program += "".join(f"{name} {{ {it} }}\n" for name, it in (plain | {block: text}).items())
        yield Case(text, program, training, fresh)
    constrained = "inputs { a | monotone(up); b | monotone(down); colour }\noutputs { y; flag }\n"
    yield Case("monotone", constrained + "network { dense(5) | tanh }\n", training, fresh)


def untried_stages(netc: str, cases: list[Case]) -> list[str]:
    """The stages of the compiler's reference that none of the programs names."""
    reference = run([netc, "generate", "reference"]).output
    stages = re.findall(r"^### `(\w+)", reference[: reference.index("\n## Settings")], re.MULTILINE)
    if not stages:
        raise Mismatch("the reference lists no stage")
    programs = [SERIES_STAGES, TEXT_STAGES, *(case.program for case in cases)]
    words = set(re.findall(r"\w+", " ".join(programs)))
    return [it for it in stages if it not in words]


def random_program(chance: random.Random) -> str:
    def some(items: list[Any]) -> list[Any]:
        return chance.sample(items, chance.randint(1, len(items)))

    inputs = [f"{columns} | {chance.choice(LINES[columns])}" for columns in some(list(LINES))]
    layers = [
        f"dense(n) | {chance.choice(ACTIVATIONS.split())} {chance.choice(EXTRAS)}"
        for _ in range(chance.randrange(3))
    ]
    blocks = {
        "data": ["missing = [-200]"],
        "inputs": inputs,
        "outputs": [chance.choice(it) for it in some(OUTPUTS)],
        "network": layers or ["output"],
        "train": [chance.choice(SETTINGS)],
    }
    if "kind" in blocks["outputs"] and chance.random() < 0.5:
        blocks["train"].append("calibrate = true")
    if chance.random() < 0.1:
        del blocks["network"]
    text = f"let n = {chance.choice([1, 5, 32])}\nfn f(x) = {chance.choice(FORMULAS)}\n"
    return text + "".join(f"{name} {{ {'; '.join(lines)} }}\n" for name, lines in blocks.items())


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--programs", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    netc = str(options.netc.resolve())
    chance = random.Random(options.seed)
    cases = [example_case(chance), *stage_cases(chance), *operation_cases(chance)]
    if untried := untried_stages(netc, cases):
        print(f"no model has these stages: {', '.join(untried)}")
        return 1
    for i in range(options.programs):
        program = random_program(chance)
        cases.append(Case(f"random {i}", program, made_up_rows(200, chance), fresh_rows(chance)))

    worst, invalid, failures = 0.0, 0, 0
    with tempfile.TemporaryDirectory() as folder:
        for case in cases:
            try:
                error, rows = check(netc, Path(folder), case)
                worst, invalid = max(worst, error), invalid + rows
            except Mismatch as problem:
                failures += 1
                print(f"{case.name}: {problem}\n{case.program}")
    print(f"{len(cases) - failures} of {len(cases)} models agree, with {invalid} invalid rows")
    print(f"largest relative error among them: {worst:.2g}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
