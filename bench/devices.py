"""Instructions for a prediction in integer code on a Cortex-M0 and an M4, under QEMU, and its size.

The first network is the one that CMSIS-NN was measured on; the others are drawn at random.
With --watch, a model of series is measured instead.
"""

import csv
import gzip
import random
import re
import subprocess
import tempfile
from itertools import islice, pairwise
from pathlib import Path

from harness import HERE, argument_parser, print_heading, print_row, run, run_json

REFERENCE = (20, 64, 32, 2)
ROWS, TIMED_ROWS = 600, 24

# GCC's name, QEMU's board, CMSIS-NN's count on the reference, and the most that netc's may be.
CHIPS = {
    "cortex_m0": ("cortex-m0", "microbit", 31344, 15600),
    "cortex_m4": ("cortex-m4", "mps2-an386", 11851, 6600),
}
MOST_FLASH = 6656

PUSHES = 200
WATCH = """
data    { series = recording; time = t; window = 100; hop = 25 }
inputs  { subject, side | drop; rest() }
outputs { exercise }
device  { cpu = cortex_m0; flash = 32k; ram = 4k }
"""


def draw_shape(generator: random.Random) -> tuple[int, ...]:
    hidden = [generator.randint(12, 96) for _ in range(generator.randint(1, 3))]
    return (generator.randint(4, 48), *hidden, generator.randint(2, 8))


def write_case(folder: Path, shape: tuple[int, ...]) -> None:
    """Readings of a 12-bit converter, whose class is that of the largest of some mixtures."""
    generator = random.Random(1)
    mixtures = [[generator.gauss(0, 1) for _ in range(shape[0])] for _ in range(shape[-1])]
    rows = [[generator.randint(-2048, 2047) for _ in range(shape[0])] for _ in range(ROWS)]
    lines = [",".join([*(f"x{i}" for i in range(shape[0])), "y"])]
    for row in rows:
        sums = [sum(a * b for a, b in zip(row, mixture, strict=True)) for mixture in mixtures]
        lines.append(",".join([*map(str, row), f"c{sums.index(max(sums))}"]))
    (folder / "table.csv").write_text("\n".join(lines) + "\n")
    timed = ("{" + ",".join(map(str, row)) + "},\n" for row in rows[:TIMED_ROWS])
    (folder / "rows.inc").write_text("".join(timed))
    layers = " | ".join(f"dense({size}) | relu" for size in shape[1:-1])
    program = f"outputs {{ y }}\nnetwork {{ {layers} }}\ntrain {{ epochs = 10 }}\n"
    (folder / "model.net").write_text(program)


def measure(netc: Path, folder: Path, cpu: str) -> tuple[int, int, int, int]:
    """The mean and the most instructions, the bytes of flash at -O2, and netc's estimate."""
    settings = ["--set", f"cpu={cpu}", "--set", "arithmetic=integer"]
    model, image = folder / "model.netm", folder / "image.elf"
    training: list[str | Path] = [
        netc,
        "run",
        folder / "model.net",
        folder / "table.csv",
        "-o",
        model,
    ]
    estimate = run_json([*training, *settings, "--json", "-q"])["device"]["flash"]["bytes"]
    run([netc, "emit", model, "-o", folder / "model"])

    run([*link_command(folder, cpu, "-O2"), "-Wl,-e,model_predict"])
    flash = int(run(["arm-none-eabi-size", image]).output.splitlines()[1].split()[0])
    return *count_instructions(folder, cpu, "-O2"), flash, estimate


def link_command(folder: Path, cpu: str, level: str) -> list[str]:
    link = ["arm-none-eabi-gcc", f"-mcpu={CHIPS[cpu][0]}", level, "-ffunction-sections"]
    link += ["-Wl,--gc-sections", "-nostartfiles", f"-I{folder}", str(folder / "model.c")]
    return [*link, "-o", str(folder / "image.elf")]


def count_instructions(folder: Path, cpu: str, level: str) -> tuple[int, int]:
    """The mean and the most, as device_count.c prints them."""
    script = "SECTIONS { .text 0 : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } }\n"
    (folder / "image.ld").write_text(script)
    run([*link_command(folder, cpu, level), "-T", folder / "image.ld", HERE / "device_count.c"])
    emulator = ["qemu-system-arm", "-M", CHIPS[cpu][1], "-display", "none", "-monitor", "none"]
    emulator += ["-serial", "none", "-nic", "none", "-semihosting", "-icount", "shift=7"]
    printed = subprocess.run(
        [*emulator, "-kernel", folder / "image.elf"], capture_output=True, text=True, check=True
    ).stderr
    mean, most = map(int, printed.split()[-2:])
    return mean, most


def write_pushes(folder: Path, table: Path) -> None:
    """The table's first rows, as the members of the model's input hold them."""
    members = re.findall(r"_t (\w+?(?:_x(10+))?); +/\* `(\w+)`:", (folder / "model.h").read_text())
    with gzip.open(table, "rt") as file, (folder / "rows.inc").open("w") as rows:
        for row in islice(csv.DictReader(file), PUSHES):
            values = (round(float(row[name]) * int(scale or 1)) for _, scale, name in members)
            rows.write("{" + ",".join(map(str, values)) + "},\n")


def measure_watch(netc: Path, folder: Path, data: Path, seeds: int) -> None:
    print_heading(
        "Exercises from a watch's six channels, in integer code on a Cortex-M0, at -Os",
        *("Seed", "Accuracy", "Full model", "Flash", "RAM", "A push", "With an answer"),
    )
    (folder / "model.net").write_text(WATCH)
    chips = f'cd "{folder}"; TESTS_DIR="{HERE.parent}/tests"; . "$TESTS_DIR/harness/chips.sh"'
    for seed in range(1, seeds + 1):
        training: list[str | Path] = [
            netc,
            "run",
            folder / "model.net",
            data / "train.csv.gz",
            "--json",
            "-q",
        ]
        training += ["--test", data / "test.csv.gz", "-o", folder / "model.netm"]
        result = run_json([*training, "--set", f"seed={seed}"])
        run([netc, "emit", folder / "model.netm", "-o", folder / "model"])
        sizes = run(["sh", "-ec", f"{chips}; link_image cortex_m0; image_size cortex_m0"]).output
        write_pushes(folder, data / "train.csv.gz")
        counts = (*map(int, sizes.split()), *count_instructions(folder, "cortex_m0", "-Os"))
        tests = (result["test"], result["search"]["full_test"])
        scores = (f"{test['exercise']['accuracy']:.1%}" for test in tests)
        print_row(seed, *scores, *(f"{count:,}" for count in counts))


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--shapes", type=int, default=6, help="how many to draw")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--watch", type=Path, help="the folder of the task watch_exercise")
    parser.add_argument("--seeds", type=int, default=2, help="to train that with")
    arguments = parser.parse_args()
    if arguments.watch:
        with tempfile.TemporaryDirectory() as name:
            measure_watch(arguments.netc, Path(name), arguments.watch, arguments.seeds)
        return
    generator = random.Random(arguments.seed)
    shapes = [REFERENCE, *(draw_shape(generator) for _ in range(arguments.shapes))]
    print_heading(
        "From raw integers to the label and its probabilities, at -O2",
        *("Network", "Processor", "Instructions", "At most", "For a weight", "Flash", "Estimate"),
    )
    misses = []
    with tempfile.TemporaryDirectory() as name:
        for shape in shapes:
            write_case(Path(name), shape)
            weights = sum(a * b for a, b in pairwise(shape))
            for cpu, (_, _, peer, target) in CHIPS.items():
                mean, most, flash, estimate = measure(arguments.netc, Path(name), cpu)
                count = f"{mean:,} (CMSIS-NN: {peer:,})" if shape == REFERENCE else f"{mean:,}"
                sizes = (f"{flash:,}", f"{estimate:,}")
                label = "-".join(map(str, shape))
                print_row(label, cpu, count, f"{most:,}", f"{mean / weights:.2f}", *sizes)
                if shape == REFERENCE and (most > target or flash > MOST_FLASH):
                    misses.append(f"{cpu} is over {target:,} instructions or {MOST_FLASH:,} bytes")
    if misses:
        raise SystemExit("\n".join(misses))


if __name__ == "__main__":
    main()
