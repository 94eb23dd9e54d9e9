"""Every kind of table gives the model and the predictions that a file of the same rows does."""

import datetime
import decimal
from collections.abc import Callable
from pathlib import Path
from typing import Any

import netc
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

SMALL = "outputs { y }\nnetwork { dense(4) | tanh }\ntrain { epochs = 3 }"
ROWS = 60


def in_batches(frame: pd.DataFrame) -> Any:
    return pa.Table.from_pandas(frame).to_reader(max_chunksize=50)


FORMS: dict[str, Callable[[pd.DataFrame], Any]] = {
    "pandas": lambda frame: frame,
    "objects": lambda frame: frame.astype(object),
    "nullable": lambda frame: frame.convert_dtypes(),
    "backed by Arrow": lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
    "categorical": lambda frame: frame.astype({"island": "category", "sex": "category"}),
    "with an index": lambda frame: frame.set_axis(frame.index[::-1] * 3),
    "polars": pl.from_pandas,
    "pyarrow": pa.Table.from_pandas,
    "stream": in_batches,
    "lists": lambda frame: frame.to_dict("list"),
    "records": lambda frame: frame.to_records(index=False),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_is_the_file(
    form: str, frame: pd.DataFrame, path: Path, model: netc.Model
) -> None:
    again = netc.train("outputs { species }", FORMS[form](frame), effort="quick")
    expected = model.predict_proba(path)
    assert again.inputs == model.inputs
    np.testing.assert_array_equal(again.predict_proba(path), expected)
    np.testing.assert_array_equal(model.predict_proba(FORMS[form](frame)), expected)


DAYS = np.datetime64("2024-03-01T06:30") + np.arange(ROWS) * np.timedelta64(31, "h")
IN_TOKYO = pd.Series(DAYS).dt.tz_localize("Asia/Tokyo")
COUNTS = np.arange(ROWS) % 7 * 3
LONG = [f"a label of over twelve bytes, grün {i % 3}" for i in range(ROWS)]
TYPES: dict[str, tuple[Any, Any, str]] = {
    "int8": (COUNTS.astype(np.int8), COUNTS, "number"),
    "uint64": (COUNTS.astype(np.uint64), COUNTS, "number"),
    "float16": (COUNTS.astype(np.float16), COUNTS, "number"),
    "big-endian": (COUNTS.astype(">f8"), COUNTS, "number"),
    "reversed": (COUNTS[::-1].copy()[::-1], COUNTS, "number"),
    "masked": (np.ma.masked_equal(COUNTS, 3), [n if n != 3 else "" for n in COUNTS], "number"),
    "decimal": ([decimal.Decimal(int(n)) / 4 for n in COUNTS], COUNTS / 4, "number"),
    "duration": (COUNTS.astype("timedelta64[m]"), COUNTS * 60, "number"),
    "bool": (COUNTS > 7, np.where(COUNTS > 7, "true", "false"), "category"),
    "datetime64": (DAYS, DAYS, "date"),
    "zone": (IN_TOKYO, DAYS, "date"),
    "zone in an index": (pd.DatetimeIndex(DAYS).tz_localize("Asia/Tokyo"), DAYS, "date"),
    "zone in polars": (pl.from_pandas(IN_TOKYO), DAYS, "date"),
    "zone in Arrow": (pa.array(IN_TOKYO), DAYS, "date"),
    "zone in chunks": (pa.chunked_array([IN_TOKYO[:9], IN_TOKYO[9:]]), DAYS, "date"),
    "datetime": (DAYS.astype(datetime.datetime), DAYS, "date"),
    "date": (DAYS.astype("M8[D]").astype(datetime.date), DAYS.astype("M8[D]"), "date"),
    "long strings": (np.array(LONG), [f'"{text}"' for text in LONG], "category"),
}


@pytest.mark.parametrize("name", TYPES)
def test_each_type_keeps_its_values(name: str) -> None:
    values, cells, kind = TYPES[name]
    y = np.sin(np.arange(ROWS)).round(3)
    Path("t.csv").write_text("x,y\n" + "".join(f"{a},{b}\n" for a, b in zip(cells, y, strict=True)))
    model = netc.train(SMALL, "t.csv", split="random")
    own = netc.train(SMALL, {"x": values, "y": y}, split="random")
    assert own.inputs[0].type == kind
    assert len(set(model.predict("t.csv"))) > 1
    np.testing.assert_array_equal(model.predict({"x": values}), model.predict("t.csv"))
    np.testing.assert_array_equal(own.predict("t.csv"), model.predict("t.csv"))


@pytest.mark.parametrize(
    "values",
    [
        pd.Series(COUNTS, dtype="category"),
        pd.Categorical(COUNTS),
        pl.Series([None, *map(str, COUNTS[1:])], dtype=pl.Categorical),
        pa.array(COUNTS.astype(str)).dictionary_encode(),
    ],
)
def test_a_categorical_of_numbers_stays_a_category(values: Any) -> None:
    model = netc.train(SMALL, {"x": values, "y": np.cos(np.arange(ROWS))})
    assert model.inputs[0].levels == ("0", "3", "6", "9", "12", "15", "18")


def test_an_array_takes_names_or_numbers() -> None:
    matrix = np.random.default_rng(0).normal(size=(ROWS, 3))
    named = netc.train(SMALL, matrix, columns=["a", "b", "y"])
    numbered = netc.train(SMALL.replace("{ y }", "{ x2 }"), np.asfortranarray(matrix))
    expected = numbered.predict(matrix)
    np.testing.assert_array_equal(named.predict(matrix[:, [1, 0]], columns=["b", "a"]), expected)
    few = named.predict(matrix[:5, [1, 0]], columns=["b", "a"])
    np.testing.assert_allclose(few, expected[:5], atol=1e-5)
    assert named.predict(matrix[:0], columns=["a", "b", "y"]).shape == (0,)
    with pytest.raises(netc.Error, match="`data` has no columns `a`, `b`"):
        named.predict(matrix[:1])
    with pytest.raises(netc.Error, match="`data` has 3 columns, and `columns` names 2"):
        named.predict(matrix[:1], columns=["a", "b"])


def test_labels_go_beside_any_batches_of_a_stream(frame: pd.DataFrame) -> None:
    X, y = frame.drop(columns="species")[7:], frame["species"][7:]
    sliced = pa.Table.from_pandas(frame.drop(columns="species")).slice(7)
    forms = X, pl.from_pandas(X), pa.Table.from_batches(sliced.to_batches(max_chunksize=33))
    first, *others = (netc.Classifier(effort="quick").fit(it, y).predict_proba(X) for it in forms)
    for other in others:
        np.testing.assert_array_equal(other, first)
    with pytest.raises(netc.Error, match="`X` has 337 rows, and `species` has 300"):
        netc.Classifier().fit(forms[1], y[:300])


def test_several_files_are_one_table(frame: pd.DataFrame, model: netc.Model) -> None:
    Path("parts").mkdir()
    frame[:100].to_csv("parts/1.csv", index=False)
    frame[100:].to_csv("parts/2.csv", index=False)
    for paths in (Path("parts"), ["parts/1.csv", Path("parts/2.csv")]):
        np.testing.assert_array_equal(model.predict_proba(paths), model.predict_proba(frame))


def test_the_package_reads_parquet(frame: pd.DataFrame, model: netc.Model) -> None:
    frame.to_parquet("t.parquet")
    np.testing.assert_array_equal(model.predict_proba("t.parquet"), model.predict_proba(frame))


def test_a_stream_that_fails_says_why() -> None:
    def batches() -> Any:
        yield pa.record_batch({"x": [1.0], "y": [2.0]})
        raise OSError("the disk went away")

    schema = pa.schema({"x": pa.float64(), "y": pa.float64()})
    with pytest.raises(netc.Error, match="cannot read `data`.*the disk went away"):
        netc.train(SMALL, pa.RecordBatchReader.from_batches(schema, batches()))


def test_bad_tables_are_named(model: netc.Model, frame: pd.DataFrame) -> None:
    with pytest.raises(netc.Error, match="`data` has 3 rows, and `y` has 2"):
        netc.train(SMALL, {"x": [1, 2, 3], "y": [1, 2]})
    with pytest.raises(TypeError, match="column `x` of `data` must hold numbers"):
        netc.train(SMALL, {"x": [{}, {}], "y": [1, 2]})
    with pytest.raises(TypeError, match="`data` must be a data frame"):
        model.predict(frame["sex"])
    with pytest.raises(netc.Error, match="absent.csv"):
        model.predict("absent.csv")
    with pytest.raises(netc.Error, match="body_mass_g"):
        model.predict(frame.assign(body_mass_g=np.inf))
    assert len(model.predict(frame.assign(unused=[{}] * len(frame)))) == len(frame)


def test_pandas_needs_no_pyarrow(python: Callable[..., str], path: Path, model: netc.Model) -> None:
    script = f"""
import sys
sys.modules["pyarrow"] = None
import netc, pandas
frame = pandas.read_csv({str(path)!r})
assert frame["island"].dtype.storage == "python"
netc.train("outputs {{ species }}", frame, effort="quick").save("without.netm")
"""
    python("-c", script)
    np.testing.assert_array_equal(
        netc.load("without.netm").predict_proba(path), model.predict_proba(path)
    )


def test_rows_may_be_mappings(model: netc.Model, frame: pd.DataFrame) -> None:
    rows = [row.dropna().to_dict() for _, row in frame.iterrows()]
    assert (model.predict_proba(rows) == model.predict_proba(frame)).all()
    with pytest.raises(netc.Error, match="put its mapping in a list"):
        model.predict(rows[0])
