"""Writes Parquet files with pyarrow for cli/parquet.sh, and shows what netc wrote."""

import datetime as dt
import decimal
import random
import sys
import zoneinfo
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

ROWS = 300


def columns() -> dict[str, tuple[Any, list[Any]]]:
    """A column of each type.  Its values are spelt by `str` as a CSV file would have them."""
    draw = random.Random(1)
    rows = range(ROWS)
    start = dt.datetime(2024, 3, 1)
    moments = [start + dt.timedelta(hours=draw.randrange(2000), milliseconds=250) for _ in rows]
    berlin = zoneinfo.ZoneInfo("Europe/Berlin")
    words = [
        "late",
        "cold",
        "soup",
        "was",
        "very",
        "good",
        "bad",
        "slow",
        "staff",
        "nice",
        "we",
        "never",
        "again",
    ]
    amounts = [draw.gauss(0, 1) for _ in rows]
    return {
        "id": (pa.int64(), [2**60 + i for i in rows]),
        "small": (pa.int8(), [draw.randint(-100, 100) for _ in rows]),
        "large": (pa.uint64(), [draw.randrange(10**12) for _ in rows]),
        "amount": (pa.float64(), amounts),
        "single": (pa.float32(), [draw.randrange(4000) / 16 for _ in rows]),
        "price": (
            pa.decimal128(9, 2),
            [decimal.Decimal(draw.randrange(-999, 9999)).scaleb(-2) for _ in rows],
        ),
        "flag": (pa.bool_(), [draw.random() < 0.5 for _ in rows]),
        "day": (pa.date32(), [moment.date() for moment in moments]),
        "naive": (pa.timestamp("ms"), draw.sample(moments, ROWS)),
        "zoned": (
            pa.timestamp("us", "Europe/Berlin"),
            [m.replace(tzinfo=dt.UTC).astimezone(berlin) for m in draw.sample(moments, ROWS)],
        ),
        "clock": (pa.time64("us"), [dt.time(draw.randrange(24), draw.randrange(60)) for _ in rows]),
        "wait": (
            pa.duration("s"),
            [dt.timedelta(minutes=draw.randrange(1440, 9000)) for _ in rows],
        ),
        "colour": (pa.string(), draw.choices(["red", "Red ", "blue", "grün", "NA"], k=ROWS)),
        "shape": (pa.dictionary(pa.int8(), pa.string()), draw.choices(["round", "flat"], k=ROWS)),
        "written": (pa.large_string(), [f"{draw.randint(1, 28):02}/03/2021" for _ in rows]),
        "digits": (pa.string_view(), [f"{draw.random():.12f}" for _ in rows]),
        "remark": (pa.string(), [" ".join(draw.choices(words, k=8)) for _ in rows]),
        "x'; DROP TABLE t; --": (pa.int32(), [draw.randrange(50) for _ in rows]),
        "y": (pa.int16(), [int(amount + draw.gauss(0, 1) > 0) for amount in amounts]),
    }


def spelt(value: Any) -> str:
    if isinstance(value, dt.timedelta):
        return f"{value.days} days {dt.timedelta(seconds=value.seconds)}"
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def write() -> None:
    made = columns()
    for place, (name, (_, values)) in enumerate(made.items()):
        if name not in ("id", "y"):
            values[place::37] = [None] * len(values[place::37])
    table = pa.table({name: pa.array(values, kind) for name, (kind, values) in made.items()})
    lines = [",".join(made)]
    lines += [",".join(spelt(values[i]) for _, values in made.values()) for i in range(ROWS)]
    Path("t.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
    pq.write_table(table, "t.parquet", row_group_size=70, write_page_checksum=True)
    pq.write_table(table, "plain[1]*.parquet", use_dictionary=False, compression="zstd")

    Path("mixed").mkdir()
    pq.write_table(table[:100], "mixed/part-1.parquet")
    Path("mixed/part-2.csv").write_text("\n".join(lines[:1] + lines[101:201]) + "\n", "utf-8")
    pq.write_table(table[:0], "mixed/part-3.parquet")
    pq.write_table(table[200:].select(table.column_names[::-1]), "mixed/part-10")
    pq.write_to_dataset(table.select(["amount", "y", "colour"]), "hive", partition_cols=["colour"])
    pq.write_table(table.append_column("tags", pa.array([[1, 2]] * ROWS)), "nested.parquet")
    pq.write_table(table[:0], "none.parquet")


def write_unlike_files() -> None:
    """Folders of two files, whose column `k` has another type in each."""
    noon = dt.datetime(2024, 3, 1, 12)
    naive, zoned = pa.array([noon], pa.timestamp("ms")), pa.timestamp("ms", "Asia/Tokyo")
    pairs = {
        "floats": (pa.array([1.5], pa.float32()), pa.array([16777217.123])),
        "gaps": (pa.array([7]), pa.array([0.5, None])),
        "integers": (pa.array([-1], pa.int8()), pa.array([2**60 + 1])),
        "signs": (pa.array([-1]), pa.array([2**64 - 1], pa.uint64())),
        "nulls": (pa.nulls(1), pa.array([3])),
        "huge": (pa.array([2.0**60]), pa.array([2**60 + 1])),
        "truths": (pa.array([True, False]), pa.array([0, 1])),
        "clocks": (naive, naive.cast(zoned)),
        "zones": (naive.cast(zoned), pa.array([1], pa.timestamp("us", "UTC"))),
    }
    for name, pair in pairs.items():
        Path(name).mkdir()
        for place, k in enumerate(pair):
            pq.write_table(pa.table({"k": k, "amount": [0.5] * len(k)}), f"{name}/{place}.parquet")


def write_wide() -> None:
    """Its pages, one for each column, take 48 MB once they are decompressed."""
    values = pa.array([row % 7 / 2 for row in range(100_000)])
    table = pa.table({f"c{i}": values for i in range(60)} | {"amount": values})
    pq.write_table(table, "wide.parquet", use_dictionary=False, max_rows_per_page=len(values))


def show(path: str) -> None:
    table = pq.read_table(path)
    print(table.num_rows, "rows")
    print(pq.read_metadata(path).num_row_groups, "groups")
    if "k" in table.column_names:
        print(table["k"].type, *table["k"].to_pylist())
    source = pq.read_table("t.parquet")
    for field in table.schema:
        same = field.name in source.column_names and table[field.name].equals(source[field.name])
        print(f"{field.name}: {field.type}{', as in the input' if same else ''}.")


if len(sys.argv) > 1:
    show(sys.argv[1])
else:
    write()
    write_unlike_files()
    write_wide()
