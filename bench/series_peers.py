"""Peers for series.  Each takes a task, and answers for the scored rows of its test table."""

from collections.abc import Callable
from typing import Any

import lightgbm
import numpy as np
import polars as pl
from aeon.transformations.collection.convolution_based import MiniRocket
from numpy.typing import NDArray
from series_tasks import Array, Task
from sklearn.linear_model import RidgeClassifierCV, RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

Peer = Callable[[Task], NDArray[Any]]
PENALTIES = np.logspace(-3, 4, 10)


def rows_from(table: pl.DataFrame, first: int, task: Task) -> NDArray[np.int64]:
    """Every `hop`th row of each series from its `first` on, if its target is known."""
    place = pl.int_range(pl.len()).over("series")
    target = pl.col("y").shift(-task.horizon).over("series")
    wanted = (place >= first) & ((place - first) % task.hop == 0) & target.is_not_null()
    return np.flatnonzero(table.select(wanted).to_series().to_numpy())


def scored_rows(task: Task) -> NDArray[np.int64]:
    return rows_from(task.test, task.warmup, task)


def windows(task: Task) -> tuple[Array, NDArray[Any], Array]:
    """The training windows and their targets, then the scored ones: rows by channels by steps."""

    def cut(table: pl.DataFrame, rows: NDArray[np.int64]) -> Array:
        filled = pl.col(task.channels()).forward_fill().backward_fill().over("series")
        values = table.select(filled).to_numpy().astype(float)
        steps = values[rows[:, None] + np.arange(1 - task.window, 1)]
        return np.ascontiguousarray(steps.transpose(0, 2, 1))

    rows = rows_from(task.train, task.window - 1, task)
    targets = task.train["y"].to_numpy()[rows]
    return cut(task.train, rows), targets, cut(task.test, scored_rows(task))


def statistics(x: Array) -> Array:
    time = np.arange(x.shape[2]) - (x.shape[2] - 1) / 2
    parts = [x.mean(2), x.std(2), x.min(2), x.max(2), x @ time / (time @ time), x[:, :, -1]]
    return np.hstack(parts)


def spectral_features(x: Array) -> Array:
    centred = x - x.mean(2, keepdims=True)
    scaled = centred / (x.std(2, keepdims=True) + 1e-9)
    power = np.abs(np.fft.rfft(centred * np.hanning(x.shape[2]))[:, :, 1:]) ** 2
    bands = [it.mean(2) for it in np.array_split(power, min(32, power.shape[2]), axis=2)]
    moments = [(scaled * scaled * scaled).mean(2), (np.square(np.square(scaled))).mean(2)]
    return np.hstack([statistics(x), *moments, *(np.log(it + 1e-12) for it in bands)])


def minirocket(task: Task) -> NDArray[Any]:
    train, targets, test = windows(task)
    model = make_pipeline(
        MiniRocket(n_jobs=1, random_state=0), StandardScaler(), RidgeClassifierCV(PENALTIES)
    )
    return np.asarray(model.fit(train, targets).predict(test))


def spectral_lightgbm(task: Task) -> NDArray[Any]:
    train, targets, test = windows(task)
    kind = lightgbm.LGBMClassifier if task.kind == "multiclass" else lightgbm.LGBMRegressor
    model = kind(n_jobs=1, verbose=-1).fit(spectral_features(train), targets)
    return np.asarray(model.predict(spectral_features(test)))


def ridge_on_statistics(task: Task) -> NDArray[Any]:
    train, targets, test = windows(task)
    model = make_pipeline(StandardScaler(), RidgeCV(PENALTIES)).fit(statistics(train), targets)
    return np.asarray(model.predict(statistics(test)))


def lagged(steps: int) -> pl.Expr:
    return pl.col("y").shift(steps).over("series")


def naive(task: Task) -> pl.Expr:
    phase = -task.horizon % task.season
    return pl.coalesce(lagged(phase + i * task.season) for i in range(21))


def seasonal_naive(task: Task) -> Array:
    forecasts: Array = task.test.select(naive(task)).to_series().to_numpy()
    return forecasts[scored_rows(task)]


def forecast(task: Task, model: Any, origin: pl.Expr, features: list[pl.Expr]) -> Array:
    """Fits the change from `origin`, in each series' own standard deviations."""
    scales = task.train.group_by("series").agg(scale=pl.col("y").std())

    def arrays(table: pl.DataFrame, rows: NDArray[np.int64]) -> list[Array]:
        table = table.join(scales, on="series", maintain_order="left")
        table = table.with_columns(pl.col("y") / pl.col("scale"))
        columns = [origin, lagged(-task.horizon), pl.col("scale"), *features]
        values = table.select(it.alias(str(i)) for i, it in enumerate(columns)).to_numpy()[rows]
        return [values[:, 0], values[:, 1], values[:, 2], np.nan_to_num(values[:, 3:])]

    start, target, _, inputs = arrays(task.train, rows_from(task.train, task.season, task))
    known = np.isfinite(start)
    model.fit(inputs[known], (target - start)[known])
    start, _, scale, inputs = arrays(task.test, scored_rows(task))
    return np.asarray((start + model.predict(inputs)) * scale)


def ridge_on_lags(task: Task) -> Array:
    latest = pl.col("y").forward_fill().over("series")
    lags = [lagged(it) - latest for it in range(1, 8 * task.season + 1)]
    return forecast(task, RidgeCV(PENALTIES), latest, lags)


def lightgbm_on_lags(task: Task) -> Array:
    season, phase = task.season, -task.horizon % task.season
    steps = {*range(season + 2), *(i * season + it for i in range(8) for it in (0, phase))}
    time = pl.col("time").dt
    rolling = [
        it.over("series")
        for size in (season, 7 * season)
        for it in (
            pl.col("y").rolling_mean(size, min_samples=1),
            pl.col("y").rolling_std(size, min_samples=2),
        )
    ]
    features = [lagged(it) - naive(task) for it in sorted(steps)] + rolling
    features += [time.hour(), time.weekday(), time.month(), *map(pl.col, task.channels())]
    return forecast(task, lightgbm.LGBMRegressor(n_jobs=1, verbose=-1), naive(task), features)


PEERS: dict[str, dict[str, Peer]] = {
    "multiclass": {"MiniRocket": minirocket, "spectral LightGBM": spectral_lightgbm},
    "regression": {"ridge": ridge_on_statistics, "spectral LightGBM": spectral_lightgbm},
    "forecast": {"ridge": ridge_on_lags, "LightGBM on lags": lightgbm_on_lags},
}
