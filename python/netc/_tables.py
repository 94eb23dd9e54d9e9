"""Hands any kind of table to libnetc: as paths, as an Arrow stream, or a column at a time."""

import ctypes
import os
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from ._columns import capsule_pointer, column_of
from ._library import CArrowColumn, Error, Handle, encoded, encoded_path, lib, make

# A path or a list of paths, a DataFrame of pandas, anything with `__arrow_c_stream__`, a mapping of
# names to columns, a list of rows that are mappings, or an array with fields or with two
# dimensions.
Table: TypeAlias = Any


def numbered_names(count: int) -> tuple[str, ...]:
    return tuple(f"x{i}" for i in range(count))


def is_pandas(data: Table) -> bool:
    return "pandas" in sys.modules and isinstance(data, sys.modules["pandas"].DataFrame)


def names_of(frame: Table) -> tuple[str, ...]:
    """The columns of pandas may have labels of any type."""
    return tuple(map(str, frame.columns))


def is_arrow(data: Table) -> bool:
    """A series or a chunked array has a stream too, but not one of rows."""
    has_rows = len(getattr(data, "shape", (0, 0))) == 2 and not hasattr(data, "num_chunks")
    return hasattr(data, "__arrow_c_stream__") and has_rows and not is_pandas(data)


def paths_of(data: Table) -> Sequence[str | os.PathLike[str]]:
    """The files that it names, if any."""
    items = data if isinstance(data, list | tuple) else [data]
    return items if all(isinstance(item, str | os.PathLike) for item in items) else []


def _named_columns(
    data: Table, argument: str, names: Sequence[str] | None, wanted: Collection[str]
) -> list[tuple[str, Any]]:
    column: Callable[[int], Any]
    if is_pandas(data):
        own, column = list(names_of(data)), lambda i: data.iloc[:, i]
    elif isinstance(data, Mapping):
        own, column = [str(name) for name in data], list(data.values()).__getitem__
    elif isinstance(data, list | tuple) and data and all(isinstance(it, Mapping) for it in data):
        keys = list(dict.fromkeys(key for row in data for key in row))
        own, column = [str(key) for key in keys], lambda i: [row.get(keys[i]) for row in data]
    elif isinstance(data, np.ndarray) and data.dtype.names:
        own, column = list(data.dtype.names), lambda i: data[own[i]]
    else:
        matrix = np.asanyarray(data, object if isinstance(data, list | tuple) else None)
        if matrix.ndim != 2:
            raise TypeError(
                f"`{argument}` must be a data frame, a mapping of columns, a path, or an array of "
                f"rows and columns; this {type(data).__name__} has {matrix.ndim} dimension(s)"
            )
        own, column = list(numbered_names(matrix.shape[1])), lambda i: matrix[:, i]
    if names is not None and len(names) != len(own):
        raise Error(f"`{argument}` has {len(own)} columns, and `columns` names {len(names)}")
    names = own if names is None else names
    # Where a name is not there as it stands, libnetc may know it by another spelling.
    kept = set(wanted) if wanted and set(wanted) <= set(names) else set(names)
    return [(name, column(i)) for i, name in enumerate(names) if name in kept]


def open_table(
    data: Table,
    argument: str,
    names: Sequence[str] | None = None,
    *,
    beside: Mapping[str, Any] | None = None,
    wanted: Collection[str] = (),
) -> Handle:
    """The table that the caller's `argument` holds, with the columns `beside` after its own.

    `names` replaces the names of columns in memory.  If `wanted` has any, only those are needed.
    """
    paths = paths_of(data)
    is_stream = is_arrow(data)
    if (paths or is_stream) and names is not None:
        raise Error(f"`columns` is for an array, and `{argument}` names its own")
    if paths:
        array = (ctypes.c_char_p * len(paths))(*map(encoded_path, paths))
        return make(lib.netc_table_of_files, array, len(paths), free=lib.netc_table_free)

    named = [] if is_stream else _named_columns(data, argument, names, wanted)
    named += (beside or {}).items()
    columns = [column_of(values, f"column `{name}` of `{argument}`") for name, values in named]
    described = (CArrowColumn * len(named))(
        *(
            CArrowColumn(encoded(name), it.schema, it.array)
            for (name, _), it in zip(named, columns, strict=True)
        )
    )
    capsule = data.__arrow_c_stream__() if is_stream else None
    stream = capsule and capsule_pointer(capsule, b"arrow_array_stream")
    arguments = encoded(f"`{argument}`"), stream, described, len(named)
    return make(lib.netc_table_of_arrow, *arguments, free=lib.netc_table_free, borrowed=columns)


def optional_table(data: Table | None, argument: str, names: Sequence[str] | None) -> Handle | None:
    """A call's second table, which takes the `columns` of the first only if it is a bare array."""
    is_bare = isinstance(data, np.ndarray) and not data.dtype.names
    return None if data is None else open_table(data, argument, names if is_bare else None)
