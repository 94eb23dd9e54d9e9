"""Instructions for a prediction in integer code on a Cortex-M0 and an M4, under QEMU, and its size.

The first network is the one that CMSIS-NN was measured on; the others are drawn at random.
"""

import random
import subprocess
import tempfile
from itertools import pairwise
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
    script = "SECTIONS { .text 0 : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } }\n"
    (folder / "image.ld").write_text(script)


def measure(netc: Path, folder: Path, cpu: str) -> tuple[int, int, int, int]:
    """The mean and the most instructions, the bytes of flash at -O2, and netc's estimate."""
    settings = ["--set", f"cpu={cpu}", "--set", "arithmetic=integer"]
    model, image = folder / "model.netm", folder / "image.elf"
    training = [netc, "run", folder / "model.net", folder / "table.csv", "-o", model]
    estimate = run_json([*training, *settings, "--json", "-q"])["device"]["flash"]["bytes"]
    run([netc, "emit", model, "-o", folder / "model"])

    name, board, _, _ = CHIPS[cpu]
    link = ["arm-none-eabi-gcc", f"-mcpu={name}", "-O2", "-ffunction-sections", "-Wl,--gc-sections"]
    link += ["-nostartfiles", f"-I{folder}", str(folder / "model.c"), "-o", str(image)]
    run([*link, "-Wl,-e,model_predict"])
    flash = int(run(["arm-none-eabi-size", image]).output.splitlines()[1].split()[0])
    run([*link, "-T", folder / "image.ld", HERE / "device_count.c"])
    emulator = ["qemu-system-arm", "-M", board, "-display", "none", "-monitor", "none"]
    emulator += ["-serial", "none", "-nic", "none", "-semihosting", "-icount", "shift=7"]
    printed = subprocess.run(
        [*emulator, "-kernel", image], capture_output=True, text=True, check=True
    ).stderr
    mean, most = map(int, printed.split()[-2:])
    return mean, most, flash, estimate


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--shapes", type=int, default=6, help="how many to draw")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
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
