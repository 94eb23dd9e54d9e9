"""Holds netc's estimates of flash and RAM against linked images, for random programs.

A quarter of the programs leave their network to the search, and some in float32 learn. With --fit,
the sizes of the pieces of code are fitted to those images, and rewritten in netc's source. Those of
series add to those of tables, so fit `--kind tables` first. Build netc again after each fit, and
then check it with another --seed.
"""

import csv
import json
import os
import random
import re
import subprocess
import tempfile
from dataclasses import astuple, dataclass
from itertools import product
from pathlib import Path

import numpy as np
from harness import HERE, argument_parser, print_heading, print_row, run
from scipy.optimize import linprog

CPUS = ("cortex_m0", "cortex_m4", "riscv32", "avr")
ARITHMETICS, KINDS = ("integer", "float32"), ("tables", "series")
SOURCES = {
    ("tables", "integer"): "src/pipeline/device/integer_size.c",
    ("tables", "float32"): "src/pipeline/device/float_code.c",
    ("series", "integer"): "src/pipeline/device/series_size.c",
    ("series", "float32"): "src/pipeline/device/series_size.c",
}
ROWS, READINGS = 300, 36

# What a fit must leave above every image: a share of the code or stack, and then bytes of flash and
# of RAM. They cover what cross-validation fell short by, which is mostly a matter of inlining.
MARGINS = {
    ("tables", "integer"): (0.05, 24, 6),
    ("tables", "float32"): (0.06, 40, 32),
    ("series", "integer"): (0.10, 96, 48),
    ("series", "float32"): (0.12, 96, 48),
}
AVR_SERIES_FLASH = 320  # in place of those bytes, since its code for series is thrice as long
MOST_OVER = 1.15  # for a whole image

NUMBERS = (
    *("standardize", "standardize", "rescale(-1, 1)", "robust", "quantile", "auto"),
    *("quantile | periodic(3)", "impute(mean, flag = true) | standardize", "standardize | bump"),
    "standardize | bend",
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

# The tests' tables of series have so many kinds of clock, of which the first is none.
CLOCKS, SERIES_ROWS, MORE_CHANNELS = 7, 900, 24
CHANNELS = (
    *("a", "b", "size", "a, b", "a, b, size", "size | log", "ratio = a / size"),
    *("c0..c5", "c0..c23", "c9, c7, c5, c3, c1, c20, c18, c16, c14, c12"),
)
RECALLS = (
    *("lag([1, {few}])", "lag([0, 2], fill = {few})", "diff", "ema(0.2)", "window({few})"),
    *(
        "lag([0, 1]) | relative({many})",
        "ema(0.3) | diff({few})",
        "window({many}) | kernels({few})",
    ),
    *("window({many}) | spectrum({few})", "diff | window({many}) | spectrum(2)"),
    *("window({many}) | stats([mean, max])", "window({many}) | stats([log_sd, slope, kurtosis])"),
)
CALENDARS = {
    2: ("standardize",),
    3: ("time_of_day | cyclic(24)", "weekday | onehot", "auto"),
    4: ("weekday | cyclic(7)", "days | standardize"),
    5: ("day_of_year | cyclic(365.25)",),
    6: ("time_of_day | standardize",),
}
FORECASTS = ("y | ahead(2) | relative(5)", "y | ahead([1, 3]) | relative(1)", "y | ahead(1)")


@dataclass(frozen=True)
class Size:
    """An image's flash, or its RAM."""

    truth: int
    estimate: int
    fixed: int  # the part of the estimate that a fit leaves, such as constants
    pieces: dict[str, int]  # how many of each make up the rest


@dataclass(frozen=True)
class Case:
    kind: str
    arithmetic: str
    cpu: str
    seed: int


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
        fn bend(x) = (1 + abs(x)) ^ 0.3
        inputs {{ {"; ".join(lines)} }}
        outputs {{ {draw.choice(OUTPUTS)} }}
        {network}
        train {{ {train} }}
        device {{ {device} }}
    """


def draw_series_program(seed: int, cpu: str, arithmetic: str) -> str:
    draw = random.Random(seed)
    clock, output = seed % CLOCKS, draw.choice(("y", "kind", "kind", draw.choice(FORECASTS)))
    data = ["series = site", *(["time = t"] if clock else draw.choice(([], ["time = uneven"])))]
    data += ["season = 6" if output in FORECASTS else f"hop = {draw.choice((1, 2, 3, 5))}"]
    device = f"cpu = {cpu}; arithmetic = {arithmetic}"
    if seed % 4 == 0:
        data += [f"window = {draw.randint(16, 70)}"] * (output not in FORECASTS)
        lines = [draw.choice(("a", "a, b, size", "c0..c5")), *["y"] * (output in FORECASTS)]
        network = ""
        least = 8000 if arithmetic == "integer" else 16000
        device += f"; flash = {round(least * 2 ** draw.uniform(0, 1.5))}"
    else:
        lines = [
            f"{draw.choice(CHANNELS).replace('ratio', f'ratio{i}')} | "
            + draw.choice(RECALLS).format(few=draw.randint(2, 6), many=draw.randint(16, 70))
            + draw.choice(("", " | standardize"))
            for i in range(draw.choice((1, 1, 1, 2, 2, 3, 5, 10)))
        ]
        lines += draw.choice(([], [], [], ["mode | lag([1, 2]) | onehot"], ["size | quantile"]))
        if clock in CALENDARS and draw.random() < 0.4:
            lines += [f"t | {draw.choice(CALENDARS[clock])}"]
        network = f"network {{ dense({draw.choice((3, 8, 21))}) | {draw.choice(ACTIVATIONS)} }}"
    return f"""
        data {{ {"; ".join(data)} }}
        fn bump(x) = if(abs(x) > 1, x / 2, x * x)
        inputs {{ {"; ".join(lines)} }}
        outputs {{ {output} }}
        {network}
        train {{ epochs = 2{"" if network else "; effort = quick"} }}
        device {{ {device} }}
    """


def write_series_table(path: Path, clock: int) -> None:
    script = f'. "$TESTS_DIR/harness/series.sh"; series_table {clock} {SERIES_ROWS}'
    header, *rows = run(["sh", "-ec", script]).output.splitlines()
    draw, time = random.Random(1), 0.0
    lines = [",".join([header, "uneven", *(f"c{i}" for i in range(MORE_CHANNELS))])]
    for row in rows:
        time += 10 ** draw.uniform(-1, 2)
        readings = (f"{draw.gauss(i, 1 + i):.{i % 3}f}" for i in range(MORE_CHANNELS))
        lines.append(",".join([row, f"{time:.2f}", *readings]))
    path.write_text("\n".join(lines) + "\n")


def linked_size(folder: Path, cpu: str) -> tuple[int, int]:
    script = f'cd "{folder}"; . "$TESTS_DIR/harness/chips.sh"; link_image {cpu}; image_size {cpu}'
    flash, ram = map(int, run(["sh", "-ec", script]).output.split())
    return flash, ram


def train(netc: Path, folder: Path, case: Case) -> None:
    is_series = case.kind == "series"
    draw = draw_series_program if is_series else draw_program
    (folder / "model.net").write_text(draw(case.seed, case.cpu, case.arithmetic))
    table = folder.parent / (f"series{case.seed % CLOCKS}.csv" if is_series else "table.csv")
    words: list[str | Path] = [
        netc,
        "run",
        folder / "model.net",
        table,
        "-o",
        folder / "model.netm",
    ]
    subprocess.run([*words, "--threads", "1"], capture_output=True, check=False)


def sizes_of(netc: Path, folder: Path, kind: str) -> list[Size]:
    """The flash and the RAM of an image that has been linked."""
    part = "series code" if kind == "series" else "code"
    printed = run([netc.parent / "bench" / "device_pieces", folder / "model.netm", part]).output
    totals, *pieces = (line.split() for line in printed.splitlines())
    sizes = []
    for is_ram, truth in enumerate(json.loads((folder / "sizes.json").read_text())):
        own = [it for it in pieces if it[0].startswith("STACK_") == is_ram]
        estimate = int(totals[is_ram])
        fixed = estimate - sum(int(count) * int(size) for _, count, size in own)
        sizes.append(Size(truth, estimate, fixed, {name: int(count) for name, count, _ in own}))
    return sizes


def measure(netc: Path, images: Path, case: Case) -> list[Size]:
    """Nothing if netc refuses the program. A folder that has a model keeps it, and the sizes too
    unless its C has changed."""
    folder = images / "-".join(map(str, astuple(case)))
    model, source, sizes = folder / "model.netm", folder / "model.c", folder / "sizes.json"
    if not folder.exists():
        folder.mkdir()
        train(netc, folder, case)
    if not model.exists():
        return []
    linked = source.read_text() if sizes.exists() else None
    emitting: list[str | Path] = [netc, "emit", model, "-o", folder / "model"]
    if subprocess.run(emitting, capture_output=True, check=False).returncode and not linked:
        return []
    if source.read_text() != linked:
        sizes.write_text(json.dumps(linked_size(folder, case.cpu)))
    return sizes_of(netc, folder, case.kind)


def margins_of(kind: str, arithmetic: str, cpu: str) -> tuple[float, int, int]:
    share, flash, ram = MARGINS[kind, arithmetic]
    return share, AVR_SERIES_FLASH if (kind, cpu) == ("series", "avr") else flash, ram


def fitted_pieces(sizes: list[Size], share: float, spare: int) -> dict[str, int]:
    """The least estimates that leave that margin above every image. What exceeds the most that is
    allowed costs more."""
    names = sorted({name for size in sizes for name in size.pieces})
    counts = np.array([[it.pieces.get(name, 0) / it.truth for name in names] for it in sizes])
    fixed = np.array([it.fixed / it.truth for it in sizes])
    least = 1 + share * np.maximum(1 - fixed, 0) + [spare / it.truth for it in sizes]
    excess = np.eye(len(sizes))
    result = linprog(
        np.concatenate([counts.sum(axis=0), np.full(len(sizes), 4)]),
        np.block([[-counts, 0 * excess], [counts, -excess]]),
        np.concatenate([fixed - least, MOST_OVER - 0.01 - fixed]),
    )
    return {name: round(size) for name, size in zip(names, result.x, strict=False)}


def rewrite_sizes(kind: str, arithmetic: str, cpu: str, sizes: dict[str, int]) -> None:
    def fitted_row(row: re.Match[str]) -> str:
        name, *cells = row[1].split(", ")
        cells[CPUS.index(cpu)] = str(sizes.get(name, cells[CPUS.index(cpu)]))
        return f"CODE_PIECE({name}, {', '.join(cells)})"

    def fitted_table(table: re.Match[str]) -> str:
        return re.sub(r"CODE_PIECE\((.*)\)", fitted_row, table[0])

    source = HERE.parent / SOURCES[kind, arithmetic]
    table = f"CodePiece {arithmetic.removesuffix('32')}_pieces[^;]*"
    source.write_text(re.sub(table, fitted_table, source.read_text()))


def summary(ratios: list[float]) -> str:
    under, over = sum(it < 1 for it in ratios), sum(it > MOST_OVER for it in ratios)
    return f"{min(ratios):.2f}, {np.median(ratios):.2f}, {max(ratios):.2f} ({under}; {over})"


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--programs", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1000, help="of the first program")
    parser.add_argument("--arithmetic", nargs="*", default=ARITHMETICS, choices=ARITHMETICS)
    parser.add_argument("--kind", nargs="*", default=KINDS, choices=KINDS)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the images for another run")
    parser.add_argument("--fit", action="store_true")
    options = parser.parse_args()
    os.environ["TESTS_DIR"] = str(HERE.parent / "tests")
    print_heading(
        "Estimate over truth: least, median, most (how many are under 1; over 1.15)",
        *("Kind", "Arithmetic", "Processor", "Images", "Flash", "RAM"),
    )
    with tempfile.TemporaryDirectory() as name:
        folder = options.keep or Path(name)
        folder.mkdir(exist_ok=True)
        write_table(folder / "table.csv")
        for clock in range(CLOCKS):
            write_series_table(folder / f"series{clock}.csv", clock)
        for kind, arithmetic, cpu in product(options.kind, options.arithmetic, CPUS):
            images = [
                measure(options.netc, folder, Case(kind, arithmetic, cpu, seed))
                for seed in range(options.seed, options.seed + options.programs)
            ]
            memories = [list(sizes) for sizes in zip(*filter(None, images), strict=True)]
            cells = [summary([it.estimate / it.truth for it in sizes]) for sizes in memories]
            print_row(kind, arithmetic, cpu, len(memories[0]), *cells)
            share, *spares = margins_of(kind, arithmetic, cpu)
            for sizes, spare in zip(memories, spares, strict=True) if options.fit else []:
                rewrite_sizes(kind, arithmetic, cpu, fitted_pieces(sizes, share, spare))


if __name__ == "__main__":
    main()
