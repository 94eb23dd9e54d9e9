"""What the benchmarks share: running programs on chosen cores, and printing tables."""

import argparse
import json
import os
import resource
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Word = str | int | float | Path

HERE = Path(__file__).resolve().parent
ALL_CORES = len(os.sched_getaffinity(0))

# Either of these would hold a peer's BLAS to the kernels of an older processor.
HANDICAPS = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


@dataclass(frozen=True)
class Finished:
    output: str
    seconds: float
    cpu_seconds: float


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--netc", type=Path, default=HERE.parent / "build" / "netc")
    return parser


def run(command: Sequence[Word], cores: int = ALL_CORES) -> Finished:
    """Runs a command on the first `cores` cores, and stops the benchmark if it fails."""
    allowed = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
    pinning = ["taskset", "-c", allowed] if cores < ALL_CORES else []
    words = [*pinning, *map(str, command)]
    environment = {name: value for name, value in os.environ.items() if name not in HANDICAPS}
    start, cpu_start = time.perf_counter(), children_seconds()
    process = subprocess.run(words, env=environment, capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - start
    if process.returncode != 0:
        raise SystemExit(f"{' '.join(words)} failed:\n{process.stderr}")
    return Finished(process.stdout, seconds, children_seconds() - cpu_start)


def run_json(command: Sequence[Word], cores: int = ALL_CORES) -> Any:
    return json.loads(run(command, cores).output)


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def compile_c(name: str, folder: Path, *flags: str) -> Path:
    """Builds one of the C programs beside this file, for this processor."""
    program = folder / name
    run(["cc", "-O2", "-march=native", HERE / f"{name}.c", "-o", program, *flags])
    return program


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_heading(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))
