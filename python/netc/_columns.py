"""Describes a column of NumPy, pandas or plain Python values by Arrow's C data interface.

That takes no pyarrow, and mostly no copy.  libnetc then reads it as it does a column of polars or
of a Parquet file.
"""

import ctypes
import datetime
import decimal
import numbers
import struct
import sys
from collections.abc import Sequence
from ctypes import c_char_p, c_int64, c_void_p
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._library import Error, encoded

# The formats of NumPy's numbers, by kind and size.
FORMATS = {
    **{("i", 2**i): letter for i, letter in enumerate("csil")},
    **{("u", 2**i): letter for i, letter in enumerate("CSIL")},
    **{("f", 2 ** (i + 1)): letter for i, letter in enumerate("efg")},
}
LONGEST_INLINE_STRING = 12

capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class ArrowSchema(ctypes.Structure):
    _fields_ = (
        *((name, c_char_p) for name in ("format", "name", "metadata")),
        *((name, c_int64) for name in ("flags", "n_children")),
        *((name, c_void_p) for name in ("children", "dictionary", "release", "private_data")),
    )


class ArrowArray(ctypes.Structure):
    _fields_ = (
        *(
            (name, c_int64)
            for name in ("length", "null_count", "offset", "n_buffers", "n_children")
        ),
        *(
            (name, c_void_p)
            for name in ("buffers", "children", "dictionary", "release", "private_data")
        ),
    )


class Column(NamedTuple):
    """The addresses of an ArrowSchema and an ArrowArray, and what keeps them alive."""

    schema: int | None
    array: int | None
    owners: object


def _bits(truths: NDArray[Any]) -> NDArray[np.uint8]:
    return np.packbits(truths, bitorder="little")


def _column(
    format: str,
    length: int,
    buffers: Sequence[NDArray[Any]],
    gaps: NDArray[Any] | None,
    dictionary: Column | None = None,
) -> Column:
    nulls = 0 if gaps is None else int(np.count_nonzero(gaps))
    validity = _bits(~gaps) if gaps is not None and nulls else None
    held = [validity, *map(np.ascontiguousarray, buffers)]
    addresses = (c_void_p * len(held))(*(None if it is None else it.ctypes.data for it in held))
    schema = ArrowSchema(format.encode(), dictionary=dictionary and dictionary.schema)
    array = ArrowArray(length, nulls, 0, len(held), 0, ctypes.addressof(addresses))
    array.dictionary = dictionary and dictionary.array
    owners = schema, array, addresses, held, dictionary
    return Column(ctypes.addressof(schema), ctypes.addressof(array), owners)


def label_text(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return value.decode(errors="surrogateescape") if isinstance(value, bytes) else str(value)


def _strings(codes: NDArray[Any], distinct: Sequence[object]) -> Column:
    """As string views, so that each is encoded once.  Here and below, the code -1 is a gap."""
    views, data = bytearray(), bytearray()
    for text in (encoded(label_text(value)) for value in [*distinct, ""]):
        if len(text) <= LONGEST_INLINE_STRING:
            views += struct.pack("=i12s", len(text), text)
        else:
            views += struct.pack("=i4sii", len(text), text, 0, len(data))
            data += text
    rows = np.frombuffer(views, np.int64).reshape(-1, 2).take(codes, axis=0)
    buffers = rows, np.frombuffer(data, np.uint8), np.array([len(data)], np.int64)
    return _column("vu", len(codes), buffers, codes < 0)


def category(codes: NDArray[Any], levels: Sequence[object]) -> Column:
    dictionary = _strings(np.arange(len(levels)), levels)
    return _column(FORMATS["i", codes.itemsize], len(codes), [codes], codes < 0, dictionary)


def is_gap(value: object) -> bool:
    if isinstance(value, numbers.Real | decimal.Decimal | datetime.date | np.datetime64):
        return bool(value != value)  # noqa: PLR0124 - only NaN and NaT differ from themselves
    return value is None or ("pandas" in sys.modules and value is sys.modules["pandas"].NA)


def _of_objects(codes: NDArray[Any], distinct: Sequence[Any]) -> Column:
    """Python's objects have a type if all of them share it, and are otherwise taken for strings."""
    for kinds, dtype in (
        ((bool, np.bool_), "bool"),
        ((numbers.Integral,), "int64"),
        ((numbers.Real, decimal.Decimal), "float64"),
        ((datetime.date, np.datetime64), "datetime64[us]"),
        ((datetime.timedelta,), "timedelta64[us]"),
    ):
        if all(isinstance(value, kinds) for value in distinct):
            local = [v.replace(tzinfo=None) if hasattr(v, "tzinfo") else v for v in distinct]
            try:
                return _of_numpy(np.array([*local, 0], dtype).take(codes), codes < 0)
            except OverflowError:
                break  # whole numbers of over 64 bits keep their digits as strings
    return _strings(codes, distinct)


def _of_numpy(values: NDArray[Any], gaps: NDArray[Any] | None = None) -> Column:
    kind = values.dtype.kind
    if not values.dtype.isnative:
        values = values.astype(values.dtype.newbyteorder())
    if kind in "fiu":
        if (kind, values.itemsize) not in FORMATS:
            values = values.astype(np.float64)
        return _column(FORMATS[kind, values.itemsize], len(values), [values], gaps)
    if kind == "b":
        return _column("b", len(values), [_bits(values)], gaps)
    if kind in "mM":
        unit, steps = np.datetime_data(values.dtype)
        if unit not in ("s", "ms", "us", "ns") or steps != 1:
            values, unit = values.astype(f"{kind}8[us]"), "us"
        gaps = np.isnat(values) | (False if gaps is None else gaps)
        return _column(
            f"ts{unit[0]}:" if kind == "M" else f"tD{unit[0]}", len(values), [values], gaps
        )
    if kind not in "OSUT":
        raise TypeError(f"its type is {values.dtype}")
    seen: dict[object, int] = {}
    codes = np.array([seen.setdefault(value, len(seen)) for value in values.tolist()], np.intp)
    is_there = np.array([not is_gap(value) for value in seen], bool)
    codes = np.where(is_there, is_there.cumsum() - 1, -1)[codes]
    distinct = [value for value, there in zip(seen, is_there, strict=True) if there]
    return _of_objects(codes if gaps is None else np.where(gaps, -1, codes), distinct)


def _of_arrow(values: Any) -> Column:
    if hasattr(values, "num_chunks"):
        values = values.chunk(0) if values.num_chunks == 1 else values.combine_chunks()
    schema, array = capsules = values.__arrow_c_array__()
    return Column(
        capsule_pointer(schema, b"arrow_schema"), capsule_pointer(array, b"arrow_array"), capsules
    )


def _of_polars(series: Any) -> Column:
    """NumPy alone would get times in UTC, and a category as plain strings."""
    polars = sys.modules["polars"]
    if series.dtype in (polars.Categorical, polars.Enum):
        texts = series.cast(polars.String)
        levels = texts.drop_nulls().unique().sort().to_list()
        codes = texts.cast(polars.Enum(levels)).to_physical().cast(polars.Int64).fill_null(-1)
        return category(codes.to_numpy(), levels)
    if series.dtype == polars.Datetime:
        series = series.dt.replace_time_zone(None)
    return _of_numpy(series.to_numpy())


def _of_pandas(series: Any) -> Column:
    dtype, values = series.dtype, series.array
    if isinstance(values, sys.modules["pandas"].arrays.ArrowExtensionArray):
        return _of_arrow(values.__arrow_array__())
    if dtype.name == "category":
        return category(values.codes, dtype.categories.tolist())
    if dtype.kind == "M":
        return _of_numpy(values.tz_localize(None).to_numpy())
    if dtype.kind == "O":
        codes, distinct = values.factorize()
        return _of_objects(codes, distinct.tolist())
    if isinstance(dtype, np.dtype) or not hasattr(dtype, "numpy_dtype"):
        return _of_numpy(series.to_numpy())
    return _of_numpy(values.to_numpy(dtype.numpy_dtype, na_value=0), values.isna())


def column_of(values: Any, place: str) -> Column:
    """`place` names the column in messages."""
    if isinstance(values, Column):
        return values
    pandas, polars = sys.modules.get("pandas"), sys.modules.get("polars")
    try:
        if pandas and isinstance(values, pandas.Index | pandas.api.extensions.ExtensionArray):
            values = pandas.Series(values)
        if pandas and isinstance(values, pandas.Series):
            return _of_pandas(values)
        if polars and isinstance(values, polars.Series):
            return _of_polars(values)
        if hasattr(values, "__arrow_c_array__") or hasattr(values, "num_chunks"):
            return _of_arrow(values)
        # NumPy would spell out the numbers and gaps in a list that has strings too.
        array = np.asanyarray(values, object if isinstance(values, list | tuple) else None)
        if array.ndim != 1:
            advice = "" if array.ndim else "; for one row, put its mapping in a list"
            raise Error(f"{place} needs one dimension, and has {array.ndim}{advice}")
        if type(array) is not np.ndarray:
            return _of_numpy(np.asarray(array), np.ma.getmaskarray(array))
        return _of_numpy(array)
    except TypeError as error:
        raise TypeError(f"{place} must hold numbers, dates or strings: {error}") from None
