"""Tasks for the benchmark of series: those of a folder, and made-up streams and calendars."""

import csv
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

Array = NDArray[np.float64]
Random = np.random.Generator


@dataclass(frozen=True)
class Task:
    """Both tables have the columns `series`, `time` and `y`, and are sorted by the first two.

    Counting a test series' rows from 0, those scored are `warmup`, `warmup + hop` and so on.
    """

    name: str
    kind: str  # multiclass, regression or forecast
    train: pl.DataFrame
    test: pl.DataFrame
    window: int = 1
    hop: int = 1
    horizon: int = 0
    season: int = 1
    warmup: int = 0

    def channels(self) -> list[str]:
        return [it for it in self.train.columns if it not in ("series", "time", "y")]


def tasks_in(folder: Path) -> list[Task]:
    """Those of its index.tsv, each with a folder that has train.csv.gz and test.csv.gz."""

    def table(row: dict[str, str], part: str) -> pl.DataFrame:
        path = folder / row["folder"] / f"{part}.csv.gz"
        frame = pl.read_csv(path, try_parse_dates=True, infer_schema_length=None)
        frame = frame.drop(filter(None, row["drop"].split(",")))
        frame = frame.with_columns(series=pl.col(row["group"]) if row["group"] else pl.lit(0))
        return frame.drop(filter(None, [row["group"]])).rename(
            {row["time"]: "time", row["target"]: "y"}
        )

    with (folder / "index.tsv").open(encoding="utf-8") as index:
        rows = [it for it in csv.DictReader(index, delimiter="\t") if it["task"] != "anomaly"]
    counts = ("window", "hop", "horizon", "season", "warmup")
    return [
        Task(
            row["name"],
            row["task"],
            table(row, "train"),
            table(row, "test"),
            **{name: int(row[name]) for name in counts if row[name]},
        )
        for row in rows
    ]


# Streams whose classes have one level and one spectrum, and differ only in shape.

STEPS = 640


def coloured_noise(random: Random) -> Array:
    noise = np.convolve(random.normal(size=STEPS + 7), np.ones(8) / 4, "valid")
    return np.asarray(0.6 * noise + 0.8 * random.normal(size=STEPS))


def turns(random: Random) -> Array:
    """The phase of a cycle whose period differs between recordings, and wanders."""
    pace = (1 + 0.05 * np.cumsum(random.normal(size=STEPS)) / 8) / random.uniform(18, 34)
    return np.asarray(np.cumsum(pace) + random.uniform())


def ramps(label: int, random: Random) -> list[Array]:
    """Waves that rise for a different share of their period."""
    rise = (0.15, 0.85, 0.35, 0.65)[label]
    phase = turns(random) % 1
    wave = np.where(phase < rise, phase / rise, (1 - phase) / (1 - rise))
    return [3.5 * wave + 0.5 * coloured_noise(random)]


def phases(label: int, random: Random) -> list[Array]:
    """Three harmonics of equal strength in every class, in other phases."""
    angle = 2 * np.pi * turns(random)
    wave = np.sin(angle) + 0.7 * np.sin(2 * angle + label * np.pi / 2) + 0.5 * np.sin(3 * angle)
    return [wave + 0.8 * coloured_noise(random), coloured_noise(random)]


def events(random: Random, shape: Callable[[Array], Array], spacing: int) -> Array:
    signal = np.zeros(STEPS + 100)
    start = int(random.integers(spacing))
    while start < STEPS + 50:
        length = int(random.integers(20, 32))
        signal[start : start + length] += shape(np.linspace(0, 1, length))
        start += int(random.integers(spacing * 3 // 4, spacing * 5 // 4))
    return signal[50 : 50 + STEPS]


def chirps(label: int, random: Random) -> list[Array]:
    """Bursts whose pitch rises or falls, as they swell or fade."""

    def shape(t: Array) -> Array:
        pitch, swell = (t, 1 - t)[label % 2], (t, 1 - t)[label // 2]
        return np.asarray(3 * (0.3 + swell) * np.sin(2 * np.pi * (pitch + 3 * pitch**2)))

    return [events(random, shape, 45) + 0.7 * coloured_noise(random)]


def gestures(label: int, random: Random) -> list[Array]:
    """One stroke on three axes: forwards or backwards, and with the axes in or out of step."""
    direction, sign = (1, -1)[label % 2], (1, -1)[label // 2]
    stroke = events(random, lambda t: (9 * t * np.exp(-3 * t) * np.sin(7 * t))[::direction], 50)
    flip = random.choice([-1, 1])
    return [flip * it * stroke + 0.5 * coloured_noise(random) for it in (1, sign, 0.5)]


def stream_task(make: Callable[[int, Random], list[Array]], seed: int) -> Task:
    random = np.random.default_rng(seed)

    def table(first: int, count: int) -> pl.DataFrame:
        parts = []
        for series in range(first, first + count):
            gain, offset = random.uniform(0.7, 1.4), random.normal()
            channels = make(series % 4, random)
            columns = {f"x{i}": np.round(gain * x + offset, 3) for i, x in enumerate(channels)}
            labels = {"series": series, "time": np.arange(STEPS), "y": f"class{series % 4}"}
            parts.append(pl.DataFrame(labels | columns))
        return pl.concat(parts)

    return Task(make.__name__, "multiclass", table(0, 80), table(80, 80), 96, 32, warmup=95)


def calendar_task(name: str, every: str, season: int, steps: int, horizon: int, seed: int) -> Task:
    """Twenty series of unlike sizes, with a drifting level, a season and noise that grows with both."""
    random = np.random.default_rng(seed)
    start = pl.datetime(2015, 1, 1)
    times = pl.select(pl.datetime_range(start, pl.datetime(2040, 1, 1), every)).to_series()[:steps]
    shared, parts = random.normal(size=season), []
    for series in range(20):
        pattern = 0.15 * (shared + 0.5 * random.normal(size=season))
        level = random.uniform(2, 8) + np.cumsum(random.normal(0.002, 0.015, steps))
        values = np.exp(level + np.resize(pattern, steps) + random.normal(0, 0.06, steps))
        parts.append(pl.DataFrame({"series": series, "time": times, "y": np.round(values, 2)}))
    table, cut = pl.concat(parts), steps * 4 // 5
    warmup = min(cut, 9 * season)
    train = table.filter(pl.col("time") < times[cut])
    test = table.filter(pl.col("time") >= times[cut - warmup])
    return Task(name, "forecast", train, test, horizon=horizon, season=season, warmup=warmup)


def made_up_tasks(seed: int) -> list[Task]:
    return [
        *(stream_task(make, seed) for make in (ramps, phases, chirps, gestures)),
        calendar_task("daily_sales", "1d", 7, 730, 7, seed),
        calendar_task("monthly_sales", "1mo", 12, 120, 3, seed),
    ]
