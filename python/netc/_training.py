"""Trains, cross-validates and tunes a program."""

import ctypes
import math
import os
from collections.abc import Iterable
from typing import Any, TypeAlias

from ._columns import label_text
from ._jobs import Engine, options, run_job, whole_number
from ._library import Error, Handle, Making, encoded, encoded_path, lib
from ._model import Model, Names
from ._report import Report
from ._tables import Table, open_table, optional_table

# A program's text, or the path of its file: a `Path`, or a string that ends in ".net".
Program: TypeAlias = str | os.PathLike[str]


def _expression(value: object) -> str:
    """A string is one already."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_expression, value))}]"
    return "none" if value is None else label_text(value)


def _check_setting(name: str, value: object) -> None:
    """What such a value prints as would be parsed as an expression, to no use."""
    dimensions = len(getattr(value, "shape", ()))
    if isinstance(value, Model):
        advice = "`netc.train` takes a model to go on from as `start`"
    elif dimensions == 1:
        advice = 'give a list, or for weights the name of a column, as in `weight="COLUMN"`'
    elif dimensions:
        advice = "`netc.train` takes a table to score on as `test_data`"
    else:
        return
    raise TypeError(f"`{name}` can't take this {type(value).__name__}: {advice}")


def compile_program(program: Program, settings: Iterable[tuple[str, object]]) -> Handle:
    if not isinstance(program, str | os.PathLike):
        raise TypeError(f"`program` takes text or a path, not a {type(program).__name__}")
    texts = []
    for name, value in settings:
        _check_setting(name, value)
        texts.append(encoded(f"{name}={_expression(value)}"))
    array = (ctypes.c_char_p * (len(texts) + 1))(*texts)
    if isinstance(program, str) and ("{" in program or not program.endswith(".net")):
        function, source = lib.netc_compile, encoded(program)
    else:
        function, source = lib.netc_compile_file, encoded_path(program)
    making = Making(function, source, array, free=lib.netc_program_free)
    making.run()
    return making.finish(is_silent=True)  # whatever uses the program warns of it again


def run(
    program: Handle,
    table: Handle,
    engine: Engine,
    threads: int | None,
    progress: bool | None,
    **fields: Any,
) -> Model:
    handle = run_job(
        lib.netc_run,
        program,
        table,
        free=lib.netc_model_free,
        options=options(engine, threads),
        progress=progress,
        html=True,
        **fields,
    )
    return Model(handle, engine, threads, Report(lib.netc_model_result(handle)))


def train(
    program: Program,
    data: Table,
    *,
    columns: Names = None,
    test_data: Table | None = None,
    refit: bool = False,
    start: Model | None = None,
    engine: Engine = "auto",
    threads: int | None = None,
    memory: int | str | None = None,
    progress: bool | None = None,
    **settings: object,
) -> Model:
    """Splits the rows, trains, and scores on the test rows, as `netc run` does.

    `data` is a data frame, an Arrow table or stream, a mapping of columns, a path or a list of
    paths, or an array, whose columns `columns` may name.  `test_data` is scored in place of a share
    of its rows, and `refit` then trains again with the test rows too.  `start` is a model to go on
    from.  `memory`, such as "2G", bounds what netc keeps outside temporary files.  Unless
    `progress` says, a bar is shown in a terminal or a notebook.

    Any other argument changes a `let` or a setting, as in `epochs=20` or `split="time(day)"`.
    """
    if not isinstance(start, Model | None):
        raise TypeError(
            "`start` takes a Model, from `netc.train`, `netc.load` or an estimator's `model_`, "
            f"not a {type(start).__name__}"
        )
    return run(
        compile_program(program, settings.items()),
        open_table(data, "data", columns),
        engine,
        threads,
        progress,
        memory=memory,
        test=optional_table(test_data, "test_data", columns),
        refit=bool(refit),
        start=start and start._handle,
    )


def cv(
    program: Program,
    data: Table,
    *,
    columns: Names = None,
    folds: int | None = None,
    engine: Engine = "auto",
    threads: int | None = None,
    memory: int | str | None = None,
    progress: bool | None = None,
    **settings: object,
) -> Report:
    """Scores a program by cross-validation, as `netc cv` does.  See `train` for the arguments."""
    result = run_job(
        lib.netc_cv,
        compile_program(program, settings.items()),
        open_table(data, "data", columns),
        free=lib.netc_result_free,
        options=options(engine, threads),
        progress=progress,
        memory=memory,
        html=True,
        folds=whole_number("folds", folds),
    )
    return Report(result)


def tune(
    program: Program,
    data: Table,
    *,
    columns: Names = None,
    trials: int | None = None,
    seconds: float | None = None,
    engine: Engine = "auto",
    threads: int | None = None,
    memory: int | str | None = None,
    progress: bool | None = None,
    **settings: object,
) -> Report:
    """Searches for better values of a program's `let`s, as `netc tune` does.

    It ends after so many `trials`, or about so many `seconds`.  Give the result's `program` to
    `train`.
    """
    if seconds is not None and not 0 < seconds < math.inf:
        raise Error(f"`seconds` takes a number above 0, not {seconds!r}")
    result = run_job(
        lib.netc_tune,
        compile_program(program, settings.items()),
        open_table(data, "data", columns),
        free=lib.netc_result_free,
        options=options(engine, threads),
        progress=progress,
        memory=memory,
        html=True,
        trials=whole_number("trials", trials),
        seconds=seconds or 0,
    )
    return Report(result)
