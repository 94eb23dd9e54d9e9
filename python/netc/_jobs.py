"""Runs the library's long calls, with their options, a progress bar and Ctrl-C.

Python handles signals on its main thread, between its own instructions, and an exception can't
pass through C.  So the call runs on another thread, and the caller's waits and draws.
"""

import ctypes
import operator
import shutil
import sys
import threading
from collections.abc import Callable
from typing import Literal

from ._library import ENGINES, COptions, CProgress, CRequest, Error, Handle, Making, encoded, lib

Engine = Literal["auto", "interp", "jit"]
REDRAW_SECONDS = 0.1


def whole_number(name: str, value: int | None) -> int:
    """As a C int, with 0 for None.  ctypes would cut one that is too large down in silence."""
    if value is None:
        return 0
    if not hasattr(value, "__index__") or not 1 <= operator.index(value) < 2**31:
        raise Error(f"`{name}` takes a whole number above 0, not {value!r}")
    return operator.index(value)


def options(engine: Engine, threads: int | None) -> COptions:
    if engine not in ENGINES:
        raise Error(f'`engine` takes "auto", "interp" or "jit", not {engine!r}')
    return COptions(ENGINES.index(engine), whole_number("threads", threads))


def _is_watched() -> bool:
    return sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)


class _Progress:
    """What the two threads share."""

    def __init__(self) -> None:
        self.line, self.width, self.is_cancelled = "", 0, False

    def take(self, _context: int, progress: int) -> bool:
        self.line = lib.netc_progress_line(progress).decode()
        return self.is_cancelled

    def draw(self, line: str) -> None:
        """Overwrites the last line with blanks, since a notebook takes no terminal codes."""
        line = line[: shutil.get_terminal_size().columns - 1]
        width, self.width = self.width, len(line)
        if line or width:
            print(f"\r{line:{width}}", end="" if line else "\r", file=sys.stderr, flush=True)


def run_job(
    function: Callable[..., int],
    *arguments: object,
    free: Callable[[int], None],
    options: COptions,
    progress: bool | None = False,
    memory: int | str | None = None,
    **fields: object,
) -> Handle:
    """Calls `function` with a request of those fields after the arguments."""
    state, done = _Progress(), threading.Event()
    request = CRequest(
        ctypes.sizeof(CRequest), options, None if memory is None else encoded(str(memory))
    )
    request.options.progress = CProgress(state.take)
    for name, value in fields.items():
        setattr(request, name, value.address if isinstance(value, Handle) else value)
    making = Making(function, *arguments, ctypes.byref(request), free=free)

    def work(_borrowed: object) -> None:
        try:
            making.run()
        finally:
            done.set()

    # After a second Ctrl-C nothing waits for the thread, so it holds all that the call reads.
    thread = threading.Thread(target=work, args=[fields], name="netc", daemon=True)
    is_shown = _is_watched() if progress is None else progress
    try:
        thread.start()
        while not done.wait(REDRAW_SECONDS):
            state.draw(state.line if is_shown else "")
    finally:
        state.is_cancelled = True
        if thread.ident:
            thread.join()
        state.draw("")
    return making.finish()
