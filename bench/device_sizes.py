"""Holds netc's estimates of flash and RAM against linked images, for random programs.

A quarter of the programs leave their network to the search, and some in float32 learn. With --fit,
the sizes of the pieces of code are fitted to those images, and rewritten in netc's source. Build
netc again, and then check it with another --seed.
"""

import csv
import json
import os
import random
import re
import subprocess
import tempfile
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
from harness import HERE, argument_parser, print_heading, print_row, run
from scipy.optimize import linprog

CPUS = ("cortex_m0", "cortex_m4", "riscv32", "avr")
SOURCES = {
    "integer": HERE.parent / "src/core/integer/footprint.c",
    "float32": HERE.parent / "src/pipeline/device/float_code.c",
}
ROWS, READINGS = 300, 36
MARGIN, MOST_OVER = (
    0.08,
    1.15,
)  # what the fit adds to code and stack; and the most for a whole image

NUMBERS = (
    *("standardize", "standardize", "rescale(-1, 1)", "robust", "quantile", "auto"),
    *("quantile | periodic(3)", "impute(mean, flag = true) | standardize", "standardize | bump"),
)
INPUT_LINES = {
    "a": NUMBERS,
    "b": NUMBERS,
    "size": ("log | center", "sqrt", "log1p | standardize", "cyclic(3)", "spline(2, 5)", "auto"),
    "ratio = if(size > 2, a / size, size * b)": ("standardize", "clip(-1, 1)"),
    "count": ("onehot", "embed(2)", "center"),
    "colour": ("onehot", "embed(3)", "impute(mode) | onehot", "auto"),
    "grade": ("onehot", 'ordinal(["low", "mid", "high"])'),
    "code": ("onehot", "embed(4)", "onehot(max = 10)"),
    "day": ("auto", "days | standardize", "weekday | onehot", "day_of_year | cyclic(365.25)"),
    "clock": ("time_of_day | standardize", "time_of_day | cyclic(24)"),
    "x0..x3": NUMBERS,
    "x4..x11": (*NUMBERS, "pca(3) | standardize"),
    "x12..x35": ("standardize", "rescale", "quantile"),
}
OUTPUTS = (
    *("y", "y", "kind", "kind", "flag", "flag", "y; kind", "z | log | standardize"),
    *("y | standardize | interval(0.8)", "z | gamma", "events | poisson(exposure = z)"),
    "y | quantiles([0.1, 0.9])",
)
ACTIVATIONS = (
    *["relu"] * 8,
    *("tanh", "sigmoid", "atan", "softsign", "leaky_relu", "prelu", "elu", "gelu", "silu", "mish"),
    *("softplus", "bump", "relu | layernorm"),
)


@dataclass(frozen=True)
class Size:
    """An image's flash, or its RAM."""

    truth: int
    estimate: int
    counted: int  # the part of the estimate that is constants, or scratch space
    pieces: dict[str, int]  # how many of each make up the rest


def write_table(path: Path) -> None:
    draw = random.Random(1)
    rows = []
    for _ in range(ROWS):
        a, b, size = draw.uniform(-2, 2), draw.uniform(0, 1000), draw.uniform(0.1, 9)
        readings = [round(draw.gauss(0, 1 + i) * 3 ** (i % 5), i % 4) for i in range(READINGS)]
        colour, code = draw.randrange(4), draw.randrange(30)
        y = a * size + colour + code % 3 + readings[0] + draw.random()
        rows.append(
            {
                "a": f"{a:.3f}" if draw.random() > 0.1 else "",
                "b": f"{b:.1f}",
                "size": f"{size:.3f}",
                "count": draw.randrange(5),
                "colour": ("red", "green", "blue", "")[colour],
                "grade": draw.choice(("low", "mid", "high")),
                "code": f"k{code}",
                "day": f"{draw.randint(2019, 2024)}-{draw.randint(1, 12):02}-{draw.randint(1, 28):02}",
                "clock": f"{draw.randrange(24):02}:{draw.randrange(60):02}",
                **{f"x{i}": value for i, value in enumerate(readings)},
                "y": f"{y:.3f}",
                "z": f"{1 + size + b / 100 + draw.random():.3f}",
                "events": int(size * draw.random()),
                "kind": "up" if y > 6 else "down" if y < 0 else "level",
                "flag": int(y > 3),
            }
        )
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def draw_program(seed: int, cpu: str, arithmetic: str) -> str:
    draw = random.Random(seed)
    columns = draw.sample(list(INPUT_LINES), draw.choice((1, 1, 2, 2, 3, 4, 6, 9)))
    device = f"cpu = {cpu}; arithmetic = {arithmetic}"
    network, train = "", "effort = quick; epochs = 3"
    if seed % 4 == 0:
        lines = columns
        least = 2500 if arithmetic == "integer" else 8000
        device += f"; flash = {round(least * 2 ** draw.uniform(0, 2.5))}"
    else:
        lines = [f"{name} | {draw.choice(INPUT_LINES[name])}" for name in columns]
        layers = (
            f"dense({draw.choice((2, 4, 7, 8, 16, 21, 32))}) | {draw.choice(ACTIVATIONS)}"
            for _ in range(draw.choice((0, 1, 1, 1, 2, 2, 3)))
        )
        network = f"network {{ {' | '.join(layers)} }}"
        train = f"epochs = 3; ensemble = {draw.choice((1, 1, 1, 1, 1, 2))}"
    if arithmetic == "float32" and seed % 5 == 1:
        device += f"; learn = {draw.choice(('last', 'all'))}; ram = 14k"
    return f"""
        {draw.choice(("", "", "", "data { missing = [-200] }"))}
        fn bump(x) = if(abs(x) > 1, x / 2, x * x)
        inputs {{ {"; ".join(lines)} }}
        outputs {{ {draw.choice(OUTPUTS)} }}
        {network}
        train {{ {train} }}
        device {{ {device} }}
    """


def linked_size(folder: Path, cpu: str) -> tuple[int, int]:
    script = f'cd "{folder}"; . "$TESTS_DIR/harness/chips.sh"; link_image {cpu}; image_size {cpu}'
    flash, ram = map(int, run(["sh", "-ec", script]).output.split())
    return flash, ram


def measure(netc: Path, folder: Path, seed: int, cpu: str, arithmetic: str) -> list[Size]:
    """Its flash and its RAM, or nothing if netc refuses the program. A folder that has a model keeps it, and
    the sizes too unless its C has changed."""
    model, source, sizes = folder / "model.netm", folder / "model.c", folder / "sizes.json"
    if not folder.exists():
        folder.mkdir()
        (folder / "model.net").write_text(draw_program(seed, cpu, arithmetic))
        words = [netc, "run", folder / "model.net", folder.parent / "table.csv", "-o", model]
        subprocess.run([*words, "--threads", "1"], capture_output=True, check=False)
    if not model.exists():
        return []
    linked = source.read_text() if sizes.exists() else None
    emitting = [netc, "emit", model, "-o", folder / "model"]
    if subprocess.run(emitting, capture_output=True, check=False).returncode and not linked:
        return []
    if source.read_text() != linked:
        sizes.write_text(json.dumps(linked_size(folder, cpu)))
    printed = run([netc.parent / "bench" / "device_pieces", model]).output
    lines = [line.split() for line in printed.splitlines()]
    return [
        Size(
            truth,
            int(lines[is_ram][0]),
            int(lines[is_ram][1]),
            {name: int(count) for name, count in lines[2:] if name.startswith("STACK_") == is_ram},
        )
        for is_ram, truth in enumerate(json.loads(sizes.read_text()))
    ]


def fitted_pieces(sizes: list[Size]) -> dict[str, int]:
    """Aims each estimate a margin above the truth. To come near the truth costs more than to come
    near the most that is allowed, and to fall short of it costs most."""
    names = sorted({name for size in sizes for name in size.pieces})
    counts = np.array([[it.pieces.get(name, 0) / it.truth for name in names] for it in sizes])
    counted = np.array([it.counted / it.truth for it in sizes])
    margins = MARGIN * (1 - counted)
    # Each is a bound on the ratio, the side that passes it, and the cost of that.
    bounds = [
        (1 + margins, -1, 1),
        (1 + margins, 1, 1),
        (1 + margins / 2, -1, 200),
        (MOST_OVER - 0.02, 1, 4),
    ]
    result = linprog(
        np.concatenate([np.zeros(len(names)), *(np.full(len(sizes), it[2]) for it in bounds)]),
        np.hstack(
            [np.vstack([it[1] * counts for it in bounds]), -np.eye(len(bounds) * len(sizes))]
        ),
        np.concatenate([side * (bound - counted) for bound, side, _ in bounds]),
    )
    return {name: round(size) for name, size in zip(names, result.x, strict=False)}


def rewrite_sizes(source: Path, cpu: str, sizes: dict[str, int]) -> None:
    def fitted_row(row: re.Match[str]) -> str:
        name, *cells = row[1].split(", ")
        cells[CPUS.index(cpu)] = str(sizes.get(name, cells[CPUS.index(cpu)]))
        return f"CODE_PIECE({name}, {', '.join(cells)})"

    source.write_text(re.sub(r"CODE_PIECE\((.*)\)", fitted_row, source.read_text()))


def summary(ratios: list[float]) -> str:
    under, over = sum(it < 1 for it in ratios), sum(it > MOST_OVER for it in ratios)
    return f"{min(ratios):.2f}, {np.median(ratios):.2f}, {max(ratios):.2f} ({under}; {over})"


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--programs", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1000, help="of the first program")
    parser.add_argument("--arithmetic", nargs="*", default=list(SOURCES))
    parser.add_argument("--keep", type=Path, help="a folder that keeps the images for another run")
    parser.add_argument("--fit", action="store_true")
    options = parser.parse_args()
    os.environ["TESTS_DIR"] = str(HERE.parent / "tests")
    print_heading(
        "Estimate over truth: least, median, most (how many are under 1; over 1.15)",
        *("Arithmetic", "Processor", "Images", "Flash", "RAM"),
    )
    with tempfile.TemporaryDirectory() as name:
        folder = options.keep or Path(name)
        folder.mkdir(exist_ok=True)
        write_table(folder / "table.csv")
        for arithmetic, cpu in product(options.arithmetic, CPUS):
            images = [
                measure(options.netc, folder / f"{arithmetic}-{cpu}-{seed}", seed, cpu, arithmetic)
                for seed in range(options.seed, options.seed + options.programs)
            ]
            memories = [list(sizes) for sizes in zip(*filter(None, images), strict=True)]
            cells = [summary([it.estimate / it.truth for it in sizes]) for sizes in memories]
            print_row(arithmetic, cpu, len(memories[0]), *cells)
            for sizes in memories if options.fit else []:
                rewrite_sizes(SOURCES[arithmetic], cpu, fitted_pieces(sizes))


if __name__ == "__main__":
    main()
