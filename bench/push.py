"""Times pushing rows of six channels to the default recipe, through libnetc and generated C."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
from harness import HERE, Word, argument_parser, print_heading, print_row, run

CHANNELS = 6
ROWS = 6000
PROGRAMS = {
    "Window of 100, hop of 25": "data { window = 100; hop = 25 }\noutputs { kind }",
    "Forecast on every row": "data { season = 24 }\noutputs { a | ahead(24) }",
}


def write_table(path: Path, columns: str) -> None:
    steps = np.arange(ROWS)
    kinds = steps // 200 % 3
    noise = np.random.default_rng(1).random((ROWS, CHANNELS))
    values = noise + np.sin(steps * (1 + kinds) * np.pi / 12)[:, None]
    with path.open("w") as file:
        print(columns, file=file)
        for row, kind in zip(values, kinds, strict=True):
            cells = [*(f"{x:.3f}" for x in row), f"k{kind}"]
            print(*cells[: columns.count(",") + 1], sep=",", file=file)


def time_pushes(netc: Path, program: str, folder: Path) -> list[str]:
    (folder / "model.net").write_text(program)
    write_table(folder / "table.csv", "a,b,c,d,e,f" + (",kind" if "kind" in program else ""))
    model = folder / "model.netm"
    run([netc, "run", folder / "model.net", folder / "table.csv", "-o", model])
    run([netc, "emit", model, "-o", folder / "model"])
    libraries = netc.parent / ".libs"
    build: list[Word] = ["gcc", "-O2", "-march=native", f"-DCHANNELS={CHANNELS}", f"-I{folder}"]
    build += [f"-I{HERE.parent}/src/library", HERE / "push.c", folder / "model.c"]
    build += [f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lnetc", "-lm", "-o", folder / "push"]
    run(build)
    return subprocess.check_output([folder / "push", model], text=True).split()


def main() -> None:
    netc = argument_parser(__doc__).parse_args().netc.resolve()
    print_heading("Nanoseconds for a row", "Model", "Interpreter", "JIT", "Generated C")
    for name, program in PROGRAMS.items():
        with tempfile.TemporaryDirectory() as folder:
            print_row(name, *time_pushes(netc, program, Path(folder)))


if __name__ == "__main__":
    main()
