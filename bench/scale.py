"""Tables past --memory, and two ranks of mpirun against one thread.

The tables and netc's temporary files go in TMPDIR. `--parts longest` needs 25 GB there.
"""

import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import (
    Word,
    argument_parser,
    children_seconds,
    compile_c,
    print_heading,
    print_row,
    run,
)

MEGABYTE = 1 << 20
ROW_BYTES = 5 * 8 + 4  # in memory: five numbers and a category's code
DEFAULT_RECIPE = "outputs { y }\n"
SMALL_NETWORK = "outputs { y }\nnetwork { dense(32) | relu }\ntrain { epochs = 1; batch = 256 }\n"


@dataclass
class Measured:
    result: Any
    seconds: float
    cpu_seconds: float
    memory: int  # at the peak, and without the kernel's cache of files
    files: int


def megabytes_held(process: int) -> tuple[int, int]:
    """In memory of its own, and in mapped temporary files."""
    folder = Path("/proc") / str(process)
    status = dict(line.split(":", 1) for line in (folder / "status").read_text().splitlines())
    files = 0
    for line in (folder / "maps").read_text().splitlines():
        if line.endswith("(deleted)"):
            start, end = line.split()[0].split("-")
            files += int(end, 16) - int(start, 16)
    return int(status.get("RssAnon", "0").split()[0]) // 1024, files // MEGABYTE


def measure(command: Sequence[Word], megabytes: int | None) -> Measured:
    """Runs it with that --memory, and under a `ulimit -d` of just as much."""
    words = [*map(str, command), "--json", "--quiet"]
    if megabytes:
        limit = f"--data={megabytes * MEGABYTE}"
        words = ["prlimit", limit, *words, "--memory", f"{megabytes}M"]
    start, cpu_start = time.perf_counter(), children_seconds()
    memory = files = 0
    with tempfile.TemporaryFile() as output, subprocess.Popen(words, stdout=output) as process:
        while process.poll() is None:
            now = megabytes_held(process.pid)
            memory, files = max(memory, now[0]), max(files, now[1])
            time.sleep(0.05)
        if process.returncode != 0:
            raise SystemExit(f"{' '.join(words)} failed")
        seconds = time.perf_counter() - start
        output.seek(0)
        return Measured(json.load(output), seconds, children_seconds() - cpu_start, memory, files)


def write_inputs(folder: Path, program: str, rows: int) -> list[Path]:
    paths = [folder / "model.net", folder / "table.csv"]
    paths[0].write_text(program)
    with paths[1].open("wb") as table:
        subprocess.run(
            [compile_c("long_table", folder, "-lm"), str(rows)], stdout=table, check=True
        )
    return paths


def print_runs_heading(title: str) -> None:
    print_heading(title, "--memory", "Seconds", "CPU seconds", "Memory, MB", "Files, MB", "RMSE")


def print_run(megabytes: int | None, it: Measured) -> None:
    print_row(
        f"{megabytes}M" if megabytes else "default",
        f"{it.seconds:.1f}",
        f"{it.cpu_seconds:.1f}",
        it.memory,
        it.files,
        f"{it.result['test']['y']['rmse']:.2f}",
    )


def five_times_memory(netc: Path, folder: Path, megabytes: int) -> None:
    rows = 5 * megabytes * MEGABYTE // ROW_BYTES
    inputs = write_inputs(folder, DEFAULT_RECIPE, rows)
    print_runs_heading(f"The default recipe on {rows:,} rows, which take {5 * megabytes} MB")
    runs, models = [], []
    for limit in (None, megabytes):
        runs.append(measure([netc, "run", *inputs, "-o", folder / "model.netm"], limit))
        models.append((folder / "model.netm").read_bytes())
        print_run(limit, runs[-1])
    print(f"\nTime: {runs[1].seconds / runs[0].seconds:.2f} times. Same: {models[0] == models[1]}")


def longest(netc: Path, folder: Path, program: str) -> None:
    rows, megabytes, room = 100_000_000, 800, 25 << 30
    if shutil.disk_usage(folder).free < room:
        raise SystemExit(f"{folder} has under {room >> 30} GB free")
    inputs = write_inputs(folder, program, rows)
    print_runs_heading(f"{rows:,} rows")
    print_run(megabytes, measure([netc, "run", *inputs, "-o", folder / "model.netm"], megabytes))


def two_ranks(netc: Path, folder: Path) -> None:
    written = folder / "written"
    jobs: list[tuple[str, int, list[Word]]] = [
        ("run", 100_000, ["--set", "effort=thorough", "--set", "min_gain=0", "-o", written]),
        ("run", 2_000_000, ["-o", written]),
        ("cv", 1_000_000, []),
        ("tune", 200_000, ["-o", written]),
        ("curve", 300_000, []),
    ]
    launcher = ["mpirun", "-n", "2", *(["--allow-run-as-root"] if os.getuid() == 0 else [])]
    columns = ["One thread, s", "Two ranks, s", "Times as fast", "Times the CPU", "Same bytes"]
    print_heading("The default recipe", "Command", "Rows", *columns)
    for name, rows, options in jobs:
        inputs = write_inputs(folder, DEFAULT_RECIPE, rows)
        seconds, cpu_seconds, outputs = [], [], []
        for start in ([], launcher):
            done = run([*start, netc, name, *inputs, *options, "--threads", 1, "--json"])
            seconds.append(done.seconds)
            cpu_seconds.append(done.cpu_seconds)
            result = json.loads(done.output)
            result.pop("seconds", None)
            outputs.append((result, written.read_bytes() if options else b""))
            written.unlink(missing_ok=True)
        print_row(
            " ".join([name, *map(str, options[:-2])]),
            f"{rows:,}",
            *(f"{value:.1f}" for value in seconds),
            f"{seconds[0] / seconds[1]:.2f}",
            f"{cpu_seconds[1] / cpu_seconds[0]:.2f}",
            outputs[0] == outputs[1],
        )


def main() -> None:
    parser = argument_parser(__doc__)
    parts = ["memory", "ranks", "longest"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts[:2])
    parser.add_argument("--megabytes", type=int, default=64, help="the --memory of `memory`")
    parser.add_argument("--recipe", action="store_true", help="use the default in `longest` too")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        netc, folder = arguments.netc.resolve(), Path(name)
        if "memory" in arguments.parts:
            five_times_memory(netc, folder, arguments.megabytes)
        if "ranks" in arguments.parts:
            two_ranks(netc, folder)
        if "longest" in arguments.parts:
            longest(netc, folder, DEFAULT_RECIPE if arguments.recipe else SMALL_NETWORK)


if __name__ == "__main__":
    main()
