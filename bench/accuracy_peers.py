"""A table's two files in; the test losses of untuned boosted trees, and their CPU time, out."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import polars as pl
from numpy.typing import NDArray
from sklearn.metrics import log_loss, root_mean_squared_error
from sklearn.model_selection import train_test_split

IDENTIFIER_SHARE = 0.9


@dataclass(frozen=True)
class Table:
    name: str
    folder: Path
    target: str
    has_classes: bool
    dropped: tuple[str, ...] = ()
    is_in_time: bool = False

    @property
    def train(self) -> Path:
        return next(self.folder.glob("train.csv*"))

    @property
    def test(self) -> Path:
        return next(self.folder.glob("test.csv*"))


@dataclass(frozen=True)
class Score:
    loss: float  # log loss or RMSE
    seconds: float  # of CPU time


@dataclass(frozen=True)
class Matrix:
    """Training rows, then test rows. Categories and classes are codes, and dates are split into numbers."""

    table: Table
    x: NDArray[np.float64]
    y: NDArray[Any]
    categories: list[int]
    train_rows: int


def read_matrix(table: Table) -> Matrix:
    gaps = ["", " ", "?", "NA"]
    train, test = (
        pl.read_csv(path, null_values=gaps, infer_schema_length=None, try_parse_dates=True)
        .drop(table.dropped)
        .drop_nulls(table.target)
        for path in (table.train, table.test)
    )
    frame = pl.concat([train, test], how="vertical_relaxed")
    columns: list[pl.Series] = []
    categories = []
    for column in frame.drop(table.target).iter_columns():
        if column.dtype.is_temporal():
            moments = column.cast(pl.Datetime).dt
            columns += [moments.epoch("d"), moments.weekday(), moments.hour()]
        elif column.dtype != pl.String:
            columns.append(column)
        elif column.n_unique() <= IDENTIFIER_SHARE * len(column):
            categories.append(len(columns))
            columns.append(column.rank("dense"))
    x = np.column_stack([column.cast(pl.Float64).to_numpy() for column in columns])
    y = frame[table.target].rank("dense") - 1 if table.has_classes else frame[table.target]
    return Matrix(table, x, y.to_numpy(), categories, len(train))


def fit_lightgbm(it: Matrix, rows: Any, fitting: dict[str, Any], **settings: Any) -> Any:
    booster = lightgbm.LGBMClassifier if it.table.has_classes else lightgbm.LGBMRegressor
    model = booster(n_jobs=1, verbose=-1, **settings)
    return model.fit(it.x[rows], it.y[rows], categorical_feature=it.categories, **fitting)


# Each peer fits on one core, and returns its model with the test rows in the form that it takes.
Fitted = tuple[Any, Any]


def default_lightgbm(it: Matrix) -> Fitted:
    return fit_lightgbm(it, slice(it.train_rows), {}), it.x[it.train_rows :]


def stopped_lightgbm(it: Matrix) -> Fitted:
    """Half the rate, for as many trees as do best on 15% of the rows; then again on all rows."""
    rows, held = train_test_split(
        np.arange(it.train_rows),
        test_size=0.15,
        shuffle=not it.table.is_in_time,
        stratify=it.y[: it.train_rows]
        if it.table.has_classes and not it.table.is_in_time
        else None,
        random_state=1,
    )
    stopping = {
        "eval_X": it.x[held],
        "eval_y": it.y[held],
        "callbacks": [lightgbm.early_stopping(50, verbose=False)],
    }
    trees = fit_lightgbm(it, rows, stopping, learning_rate=0.05, n_estimators=2000).best_iteration_
    model = fit_lightgbm(it, slice(it.train_rows), {}, learning_rate=0.05, n_estimators=trees)
    return model, it.x[it.train_rows :]


def default_catboost(it: Matrix) -> Fitted:
    import catboost

    x = it.x.astype(object)
    x[:, it.categories] = np.nan_to_num(it.x[:, it.categories]).astype(int)
    booster = catboost.CatBoostClassifier if it.table.has_classes else catboost.CatBoostRegressor
    model = booster(thread_count=1, verbose=False, allow_writing_files=False)
    model.fit(x[: it.train_rows], it.y[: it.train_rows], cat_features=it.categories)
    return model, x[it.train_rows :]


PEERS: dict[str, Callable[[Matrix], Fitted]] = {
    "LightGBM": default_lightgbm,
    "LightGBM-stopped": stopped_lightgbm,
    "CatBoost": default_catboost,
}


def score_peer(name: str, matrix: Matrix) -> Score:
    start = time.process_time()
    model, x = PEERS[name](matrix)
    seconds = time.process_time() - start
    y = matrix.y[matrix.train_rows :]
    if matrix.table.has_classes:
        return Score(log_loss(y, model.predict_proba(x), labels=model.classes_), seconds)
    return Score(root_mean_squared_error(y, model.predict(x)), seconds)
