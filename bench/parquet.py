"""Times reading Parquet into a table, beside polars' `read_parquet`."""

import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow.parquet as pq
from harness import argument_parser, print_heading, print_row, run

REPEATS = 5
random = np.random.default_rng(1)


def floats(rows: int) -> pl.DataFrame:
    return pl.DataFrame({f"x{i}": random.normal(size=rows) for i in range(20)})


def wide(rows: int) -> pl.DataFrame:
    return pl.DataFrame(random.normal(size=(rows // 100, 2000)).astype(np.float32))


def mixed(rows: int) -> pl.DataFrame:
    def labels(count: int) -> pl.Series:
        return pl.Series([f"level {i}" for i in range(count)]).gather(
            random.integers(count, size=rows)
        )

    def amounts() -> pl.Series:
        return pl.Series(random.lognormal(3, 1, rows).round(2)).scatter(range(0, rows, 11), None)

    columns = {f"label{count}": labels(count) for count in (2, 5, 12, 50, 200, 1000)}
    columns |= {f"count{i}": pl.Series(random.poisson(10**i, rows)) for i in range(4)}
    columns |= {f"amount{i}": amounts() for i in range(4)}
    columns["time"] = pl.Series(1_600_000_000_000 + 1000 * np.arange(rows)).cast(pl.Datetime("ms"))
    return pl.DataFrame(columns)


def by_pyarrow(frame: pl.DataFrame, path: Path) -> None:
    pq.write_table(frame.to_arrow(), path)


def by_polars(frame: pl.DataFrame, path: Path) -> None:
    frame.write_parquet(path)


def in_parts(frame: pl.DataFrame, path: Path) -> None:
    path.mkdir()
    for number, part in enumerate(frame.iter_slices(frame.height // 20)):
        by_pyarrow(part, path / f"part-{number:03}.parquet")


Writer = Callable[[pl.DataFrame, Path], None]
WRITERS: dict[str, Writer] = {
    "pyarrow": by_pyarrow,
    "polars": by_polars,
    "pyarrow, 20 files": in_parts,
}
TABLES = {"20 doubles": floats, "6 strings, 8 numbers, a time": mixed, "2,000 floats": wide}


def polars_seconds(path: Path) -> tuple[float, float]:
    start, used = time.perf_counter(), time.process_time()
    frame = pl.read_parquet(path)
    seconds = time.perf_counter() - start, time.process_time() - used
    del frame
    return seconds


def compare(reader: Path, path: Path) -> list[str]:
    lines = run([reader, path, REPEATS + 1]).output.splitlines()
    own = np.array([line.split() for line in lines], dtype=float)
    ours = own[1:].min(axis=0)
    theirs = np.min([polars_seconds(path) for _ in range(REPEATS)], axis=0)
    seconds = [f"{value:.3f}" for value in (own[0, 0], ours[0], theirs[0])]
    return [*seconds, *(f"{ratio:.2f}" for ratio in theirs / ours)]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--rows", type=int, default=2_000_000)
    arguments = parser.parse_args()
    build = arguments.netc.parent
    run(["make", "-C", build, "bench/read_table"])
    os.environ["NETC_PARQUET_MODULE"] = str(build / ".libs" / "netc-parquet.so")
    print_heading(
        f"Seconds to read a cached table, the least of {REPEATS} times in one process",
        *("Columns", "Rows", "Written by", "netc, first time", "netc", "polars"),
        *("Share of polars' speed", "By processor time"),
    )
    for name, make in TABLES.items():
        frame = make(arguments.rows)
        for writer, write in WRITERS.items():
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder) / "table.parquet"
                write(frame, path)
                print_row(
                    name,
                    f"{frame.height:,}",
                    writer,
                    *compare(build / "bench" / "read_table", path),
                )


if __name__ == "__main__":
    main()
