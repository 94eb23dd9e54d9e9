"""The estimators, among scikit-learn's tools and under Dask."""

import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import dask.dataframe as dd
import netc
import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator


def split(frame: pd.DataFrame, target: str) -> tuple[pd.DataFrame, Any]:
    frame = frame.dropna(subset=target)
    return frame.drop(columns=target), frame[target]


@pytest.mark.parametrize("kind", [netc.Classifier, netc.Regressor])
def test_scikit_learns_checks(kind: Any) -> None:
    results = check_estimator(kind())
    assert sum(it["status"] == "passed" for it in results) > 45
    check_dataframe_column_names_consistency(kind.__name__, kind())


def test_a_search_over_a_pipeline(frame: pd.DataFrame) -> None:
    X, y = split(frame, "body_mass_g")
    encoder = make_column_transformer(
        (OneHotEncoder(), ["species", "island", "sex"]), remainder="passthrough"
    )
    pipeline = make_pipeline(encoder, netc.Regressor(effort="quick"))
    search = GridSearchCV(
        pipeline,
        {"regressor__epochs": [0, 60]},
        cv=KFold(2, shuffle=True, random_state=0),
        n_jobs=2,
    )
    search.fit(X, y)
    assert search.best_params_ == {"regressor__epochs": 60}
    assert search.best_score_ > 0.8


def test_frames_need_no_encoding(frame: pd.DataFrame) -> None:
    X, y = split(frame, "species")
    for table in (X, pl.from_pandas(X)):
        assert cross_val_score(netc.Classifier(effort="quick"), table, y, cv=2).mean() > 0.95


def test_an_array_may_hold_strings(frame: pd.DataFrame) -> None:
    X, y = split(frame, "species")
    imputer = SimpleImputer(strategy="most_frequent")
    pipeline = make_pipeline(imputer, netc.Classifier(effort="quick")).fit(X, y)
    assert [it.type for it in pipeline[-1].model_.inputs[:2]] == ["category", "number"]
    assert pipeline.score(X, y) > 0.95


def test_columns_labelled_by_numbers_keep_their_labels() -> None:
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 2)), columns=[5, 3])
    fitted = netc.Regressor(effort="quick").fit(X, X[5] - X[3])
    np.testing.assert_array_equal(fitted.model_.predict(X[[3, 5]]), fitted.predict(X))
    np.testing.assert_array_equal(fitted.predict(X.to_numpy()), fitted.predict(X))
    with pytest.raises(netc.Error, match="same order"):
        fitted.predict(X[[3, 5]])


def test_any_seed_of_scikit_learns_will_do(frame: pd.DataFrame) -> None:
    X, y = split(frame, "species")
    first, again, other = (
        netc.Classifier(effort="quick", epochs=1, random_state=seed).fit(X, y).predict_proba(X)
        for seed in (2**32 - 1, 2**32 - 1, 2**32 - 2)
    )
    assert (first == again).all() and (first != other).any()


def test_the_output_takes_the_labels_name(
    frame: pd.DataFrame, path: Path, python: Callable[..., str]
) -> None:
    X, y = split(frame, "species")
    fitted = netc.Classifier(effort="quick").fit(X, y)
    fitted.save("m.netm")
    assert "species, on 344 rows" in python("-m", "netc", "eval", "m.netm", path)
    np.testing.assert_array_equal(fitted.predict(path), fitted.predict(X))
    assert fitted.emit("out/m")["files"] == ["out/m.h", "out/m.c"]
    assert "Network" in fitted._repr_mimebundle_()["text/html"]

    quick = netc.Classifier(epochs=0, effort="quick")
    assert quick.fit(X, y.rename("a `b` \\ }")).model_.outputs[0].name == "a `b` \\ }"
    assert quick.fit(X.assign(target=1), y.to_numpy()).model_.outputs[0].name == "target_"
    with pytest.raises(netc.Error, match="that is the name of `y`"):
        quick.fit(frame, y)


@pytest.mark.parametrize(
    "labels",
    [
        ["Yes", "yes", "YES"],
        ["NA", "None", "null"],
        ["10", "9", "09"],
        [" a", "b ", "c"],
        ["e\u0301", "e", "a  b"],
        [10, 9, -1],
        [2.0, 1.0, 1e17],
        [True, False],
    ],
)
def test_labels_come_back_as_they_went_in(labels: list[Any]) -> None:
    codes = np.arange(240) % len(labels)
    X = (codes + np.random.default_rng(0).normal(0, 0.05, len(codes)))[:, None]
    y = np.array(labels)[codes]
    fitted = netc.Classifier(effort="quick").fit(X, y)
    assert fitted.predict(X).dtype == y.dtype
    np.testing.assert_array_equal(fitted.predict(X), y)
    np.testing.assert_array_equal(fitted.classes_[fitted.predict_proba(X).argmax(axis=1)], y)


@pytest.mark.parametrize(
    ("labels", "dtype", "levels"),
    [
        ([False, True], "boolean", ("false", "true")),
        ([False, True], "bool[pyarrow]", ("false", "true")),
        ([2**60, 2**60 + 1], "Int64", (str(2**60), str(2**60 + 1))),
        ([3, 7], "object", ("3", "7")),
    ],
)
def test_labels_of_pandas_types(labels: list[Any], dtype: str, levels: tuple[str, ...]) -> None:
    X, y = np.arange(60.0)[:, None], pd.Series(labels * 30, dtype=dtype)
    fitted = netc.Classifier(effort="quick", epochs=0).fit(X, y)
    assert fitted.classes_.dtype == np.array(labels).dtype
    assert fitted.model_.outputs[0].levels == levels
    with pytest.raises(ValueError, match="missing labels|contains NaN"):
        fitted.fit(X, y.where(y.index > 0))


@pytest.mark.parametrize("labels", [["a", " a", "b"], ["e\u0301", "\u00e9", "b"], ["", "a", "b"]])
def test_labels_that_netc_cannot_keep_are_refused(labels: list[str]) -> None:
    with pytest.raises(netc.Error, match="which netc takes for"):
        netc.Classifier(epochs=0).fit(np.arange(60.0)[:, None] % 7, labels * 20)


def test_a_regressor_of_two_values_gives_numbers() -> None:
    X = np.random.default_rng(0).normal(size=(200, 2))
    y = np.where(X[:, 0] > 0, 10.0, 20.0)
    assert netc.Regressor(effort="quick").fit(X, y).score(X, y) > 0.8


def test_parameters_reach_the_program(frame: pd.DataFrame) -> None:
    X, y = split(frame, "body_mass_g")
    fitted = netc.Regressor(
        output="interval(0.8)",
        program="data { category = [island] }\nnetwork { dense(3) }",
        settings={"batch": 16},
        epochs=2,
        test=0.25,
    ).fit(X, y)
    assert fitted.model_.report["epochs"] == 2
    assert abs(fitted.model_.report["rows"]["test"] - len(y) / 4) < 2
    assert len(fitted.model_.answers(X)) == 3
    before = fitted.predict(X)
    assert (fitted.set_params(random_state=5).fit(X, y).predict(X) != before).any()


def test_pickles(frame: pd.DataFrame) -> None:
    X, y = split(frame, "species")
    fitted = netc.Classifier(effort="quick").fit(X, y)
    copy = pickle.loads(pickle.dumps(fitted))
    np.testing.assert_array_equal(copy.predict_proba(X), fitted.predict_proba(X))
    assert copy._repr_html_() == fitted._repr_html_()


@pytest.mark.parametrize("scheduler", ["threads", "processes"])
def test_dask_scores_a_partitioned_table(frame: pd.DataFrame, scheduler: str) -> None:
    X, y = split(frame, "species")
    fitted = netc.Classifier(effort="quick", n_jobs=1).fit(X, y)
    table = dd.from_pandas(X, npartitions=5)
    scores = table.map_partitions(fitted.predict_proba, meta=np.empty((0, 3)))
    result = scores.compute(scheduler=scheduler, num_workers=2, chunksize=1)
    np.testing.assert_array_equal(result, fitted.predict_proba(X))
