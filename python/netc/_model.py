"""A trained model, and all that can be done with one."""

import ctypes
import math
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ._jobs import Engine, options, run_job
from ._library import IMPUTED, OK, TYPES, Error, Handle, call, encoded, encoded_path, lib, make
from ._report import Report
from ._tables import Table, numbered_names, open_table, optional_table

# Up to about this many rows, a call for each is quicker than describing their columns.
FEW_ROWS = 32
MICROSECONDS_IN_DAY = 86_400e6

Names = Sequence[str] | None


@dataclass(frozen=True)
class Field:
    """A column that a model reads or predicts."""

    name: str
    type: str  # "number", "date", "category" or "text"
    levels: tuple[str, ...]  # of a category
    position: int  # of an input among the inputs; of an output's first answer among the answers


def _fields(function: Callable[..., Any], model: Handle) -> tuple[Field, ...]:
    count = ctypes.c_size_t()
    return tuple(
        Field(
            it.name.decode(),
            TYPES[it.type],
            tuple(level.decode() for level in it.levels[: it.level_count])
            if it.level_count
            else (),
            it.position,
        )
        for it in function(model, ctypes.byref(count))[: count.value]
    )


def _labels(levels: Sequence[str]) -> NDArray[Any]:
    """A model keeps only its levels' spellings, which tell whole numbers and Booleans."""
    if set(levels) <= {"false", "true"}:
        return np.array([level == "true" for level in levels])
    if all(re.fullmatch("0|-?[1-9][0-9]{0,17}", level) for level in levels):
        return np.array([int(level) for level in levels])
    return np.array(levels, object)


class Model:
    """What `netc.train` and `netc.load` return.  Threads may share it, and it can be pickled.

    Its methods take any kind of table.  The columns of a bare array are called x0, x1 and so on,
    unless `columns` names them.
    """

    __module__ = "netc"

    def __init__(
        self, handle: Handle, engine: Engine, threads: int | None, report: Report | None = None
    ) -> None:
        self._handle, self._engine, self._threads, self._report = handle, engine, threads, report
        self._options = options(engine, threads)
        self.inputs = _fields(lib.netc_inputs, handle)
        self.outputs = _fields(lib.netc_outputs, handle)
        self._labels = {it: _labels(it.levels) for it in self.outputs if it.levels}
        self._answer_count: int = lib.netc_answer_count(handle)
        self._places: dict[int | tuple[str, ...], NDArray[np.intp] | None] = {}
        # A thread takes one while it predicts.  With no lock, none can be left held by a fork.
        self._idle_predictors: list[Handle] = []

    def __reduce__(self) -> tuple[Any, ...]:
        size = ctypes.c_size_t()
        address = lib.netc_model_bytes(self._handle, ctypes.byref(size))
        content = bytes((ctypes.c_char * size.value).from_address(address))
        return _unpickle, (content, self._engine, self._threads, self._report)

    def __repr__(self) -> str:
        names = ", ".join(it.name for it in self.outputs)
        return f"<netc.Model of {names!r}, with {len(self.inputs)} inputs>"

    def _repr_html_(self) -> str:
        return self.report._repr_html_()

    @property
    def report(self) -> Report:
        """Of the run that trained it; or for a loaded model, what `netc inspect` shows."""
        return self._report or self._job(lib.netc_inspect)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a .netm file, which appears whole or not at all."""
        call(lib.netc_save, self._handle, encoded_path(path))

    def predict(self, data: Table, *, columns: Names = None) -> NDArray[Any]:
        """A label, a number or a date for each row; with several outputs, a row of them."""
        answers = self._answers(data, "data", columns)
        values = [self._values(it, answers[:, it.position]) for it in self.outputs]
        if len(values) == 1:
            return values[0]
        is_mixed = len({it.dtype for it in values}) > 1
        return np.column_stack([it.astype(object) if is_mixed else it for it in values])

    def predict_proba(
        self, data: Table, *, columns: Names = None, output: str | None = None
    ) -> NDArray[np.float64]:
        """For each row, the probability of each of the output's `levels`."""
        field = self.outputs[self._classified(output)]
        first = field.position + 1
        return self._answers(data, "data", columns)[:, first : first + len(field.levels)]

    def answers(self, data: Table, *, columns: Names = None) -> dict[str, NDArray[Any]]:
        """All the columns that `netc predict` writes: probabilities, bounds and quantiles too."""
        answers, result = self._answers(data, "data", columns), {}
        starts = {it.position: it for it in self.outputs}
        field = self.outputs[0]
        for i in range(self._answer_count):
            field = starts.get(i, field)
            is_probability = field.levels and i != field.position
            name = lib.netc_answer_name(self._handle, i).decode()
            result[name] = answers[:, i] if is_probability else self._values(field, answers[:, i])
        return result

    def threshold(self, output: str | None = None) -> float:
        """The probability above which the positive one of two classes is predicted; else NaN."""
        return float(lib.netc_threshold(self._handle, self._classified(output)))

    def with_threshold(self, threshold: float, output: str | None = None) -> "Model":
        """A copy with another."""
        if not hasattr(threshold, "__float__"):
            raise TypeError(f"`threshold` takes a number, not a {type(threshold).__name__}")
        place = self._classified(output)
        handle = make(
            lib.netc_with_threshold, self._handle, place, threshold, free=lib.netc_model_free
        )
        return Model(handle, self._engine, self._threads)

    def eval(self, data: Table, *, by: str | None = None, columns: Names = None) -> Report:
        """Scores it on a table with known targets, and on the rows of each value of column `by`."""
        if not isinstance(by, str | None):
            raise TypeError(f"`by` takes the name of one column, not a {type(by).__name__}")
        table = open_table(data, "data", columns)
        return self._job(lib.netc_eval, table, html=True, by=by and encoded(by))

    def explain(self, data: Table, *, columns: Names = None) -> Report:
        """Which columns it relies on, and how, on a table with known targets."""
        return self._job(lib.netc_explain, open_table(data, "data", columns), html=True)

    def explain_rows(
        self, data: Table, *, against: Table | None = None, columns: Names = None
    ) -> Report:
        """Each column's contribution to each prediction, from a baseline of `against` or `data`."""
        table, others = (
            open_table(data, "data", columns),
            optional_table(against, "against", columns),
        )
        return self._job(lib.netc_explain_rows, table, html=True, against=others)

    def emit(
        self,
        path: str | os.PathLike[str],
        *,
        format: Literal["c", "onnx"] | None = None,
        main: bool = False,
        float32: bool = False,
        int8: bool = False,
        learn: Literal["output", "all"] | None = None,
        package: Literal["arduino", "cmake", "zephyr"] | None = None,
        check: Table | None = None,
    ) -> Report:
        """Writes PATH.c and PATH.h, or PATH.onnx, which predict without netc."""
        scopes = (None, "output", "all")
        if learn not in scopes:
            raise Error(f'`learn` takes "output", "all" or None, not {learn!r}')
        return self._job(
            lib.netc_emit,
            encoded_path(path),
            format=format and encoded(format),
            with_main=bool(main),
            float32=bool(float32),
            int8=bool(int8),
            learn=scopes.index(learn),
            package=package and encoded(package),
            check=optional_table(check, "check", None),
        )

    def _job(self, function: Callable[..., int], *arguments: object, **fields: Any) -> Report:
        free = lib.netc_result_free
        return Report(
            run_job(function, self._handle, *arguments, free=free, options=self._options, **fields)
        )

    def _classified(self, output: str | None) -> int:
        """The position of that output, or of the only one with classes."""
        found = [i for i, it in enumerate(self.outputs) if it.levels and output in (None, it.name)]
        if len(found) == 1:
            return found[0]
        names = [it.name for it in self.outputs if it.levels]
        raise Error(
            f"`output` must be one of {names}" if names else "the model predicts no classes"
        )

    def _level_of(self, output: int, label: str) -> float:
        """Its position among the output's levels; -1 if it is none, and NaN if it is a gap."""
        code = ctypes.c_double()
        call(lib.netc_output_code, self._handle, output, encoded(label), ctypes.byref(code))
        return code.value

    def _values(self, field: Field, answers: NDArray[np.float64]) -> NDArray[Any]:
        """A series has NaN until its first answer, which becomes NaT or None."""
        if field.type == "date":
            return np.round(answers * MICROSECONDS_IN_DAY).astype("datetime64[us]")
        if not field.levels:
            return answers
        labels = self._labels[field]
        if math.isnan(answers.sum()):
            labels, answers = (
                np.array([*labels.tolist(), None], object),
                np.nan_to_num(answers, nan=-1),
            )
        return labels.take(answers.astype(np.intp))

    def _answers(self, data: Table, argument: str, columns: Names) -> NDArray[np.float64]:
        try:
            predictor = self._idle_predictors.pop()
        except IndexError:
            arguments = self._handle, ctypes.byref(self._options)
            predictor = make(
                lib.netc_predictor_new,
                *arguments,
                free=lib.netc_predictor_free,
                borrowed=self._handle,
            )
        try:
            if (answers := self._answer_few_rows(predictor, data, columns)) is not None:
                return answers
            table = open_table(data, argument, columns, wanted=[it.name for it in self.inputs])
            result = make(lib.netc_predict_table, predictor, table, free=lib.netc_result_free)
        finally:
            self._idle_predictors.append(predictor)
        rows = ctypes.c_size_t()
        address = lib.netc_result_answers(result, ctypes.byref(rows))
        answers = np.empty((rows.value, self._answer_count))
        ctypes.memmove(answers.ctypes.data, address, answers.nbytes)
        return answers

    def _answer_few_rows(
        self, predictor: Handle, data: Table, columns: Names
    ) -> NDArray[np.float64] | None:
        """None unless these are a few rows of numbers, and there is nothing to say of them."""
        if type(data) is not np.ndarray or data.ndim != 2 or data.dtype.kind not in "fiu":
            return None
        count, width = data.shape
        if count > FEW_ROWS or (columns is not None and len(columns) != width):
            return None
        key = width if columns is None else tuple(columns)
        if key not in self._places:
            self._places[key] = self._find_inputs(
                numbered_names(width) if columns is None else columns
            )
        if (places := self._places[key]) is None:
            return None
        rows = data.take(places, axis=1).astype(np.float64, order="C", copy=False)
        answers, cautions = np.empty((count, self._answer_count)), ctypes.c_uint()
        row, answer = rows.ctypes.data, answers.ctypes.data
        for _ in range(count):
            status = lib.netc_predict(predictor, row, 1, answer, ctypes.byref(cautions), None)
            if status != OK or cautions.value & ~IMPUTED:
                return None
            row, answer = row + rows.strides[0], answer + answers.strides[0]
        return answers

    def _find_inputs(self, names: Sequence[str]) -> NDArray[np.intp] | None:
        places = {name: i for i, name in enumerate(names)}
        if len(places) < len(names) or any(
            it.type != "number" or it.name not in places for it in self.inputs
        ):
            return None
        return np.array([places[it.name] for it in self.inputs], np.intp)


def _unpickle(content: bytes, engine: Engine, threads: int | None, report: Report | None) -> Model:
    handle = make(lib.netc_load_bytes, content, len(content), free=lib.netc_model_free)
    return Model(handle, engine, threads, report)


def load(
    path: str | os.PathLike[str], *, engine: Engine = "auto", threads: int | None = None
) -> Model:
    """Opens a .netm file.  Its predictions will use that engine, and at most so many threads."""
    return Model(make(lib.netc_load, encoded_path(path), free=lib.netc_model_free), engine, threads)
