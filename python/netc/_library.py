"""Declares the parts of netc.h that the package uses, and passes a call's messages on."""

import ctypes
import itertools
import logging
import os
import sys
import warnings
from collections.abc import Callable
from ctypes import POINTER, Structure, c_char_p, c_double, c_int, c_size_t, c_void_p
from typing import Any

FOLDER = os.path.dirname(__file__)
OK, ERROR, NO_MEMORY, CANCELLED = range(4)
TYPES = ("number", "date", "category", "text")
ENGINES = ("auto", "interp", "jit")
IMPUTED = 1


class Error(ValueError):
    """A wrong program, table, file or argument."""

    __module__ = "netc"


class NetcWarning(UserWarning):
    """A likely mistake, such as a column that gives the answer away."""

    __module__ = "netc"


class CArrowColumn(Structure):
    _fields_ = (("name", c_char_p), ("type", c_void_p), ("cells", c_void_p))


class CField(Structure):
    _fields_ = (
        ("name", c_char_p),
        ("type", c_int),
        ("levels", POINTER(c_char_p)),
        ("level_count", c_size_t),
        ("position", c_size_t),
        ("coverage", c_double),
    )


CProgress = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p)


class COptions(Structure):
    _fields_ = (
        ("engine", c_int),
        ("threads", c_int),
        ("progress", CProgress),
        ("context", c_void_p),
    )


class CRequest(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("options", COptions),
        ("memory", c_char_p),
        ("html", c_int),
        ("test", c_void_p),
        ("start", c_void_p),
        ("refit", c_int),
        ("folds", c_int),
        ("trials", c_int),
        ("seconds", c_double),
        ("by", c_char_p),
        ("against", c_void_p),
        ("format", c_char_p),
        ("with_main", c_int),
        ("float32", c_int),
        ("int8", c_int),
        ("learn", c_int),
        ("package", c_char_p),
        ("check", c_void_p),
    )


class CSpelling(Structure):
    _fields_ = (("option", c_char_p), ("alone", c_char_p), ("with_value", c_char_p))


# Messages leave out any advice to give an option that is not here.
_SPELT = (
    CSpelling(b"set", b"settings", b"%s"),
    CSpelling(b"engine", b"engine", b'engine="%s"'),
    CSpelling(b"o", b"path", b'path="%s"'),
    CSpelling(b"threads", b"threads", b"threads=%s"),
    CSpelling(b"from", b"start", b"netc.train(..., start=model)"),
    CSpelling(b"folds", b"folds", b"netc.cv(..., folds=%s)"),
    CSpelling(b"trials", b"trials", b"netc.tune(..., trials=%s)"),
    CSpelling(b"rows", b"explain_rows"),
    CSpelling(b"against", b"against", b"against=..."),
    CSpelling(b"float", b"float32"),
    *(CSpelling(name, name) for name in b"main int8 learn package check memory".split()),
)
SPELLINGS = (CSpelling * (len(_SPELT) + 1))(*_SPELT)

lib = ctypes.CDLL(os.path.join(FOLDER, "lib", "libnetc.so"))


def _declare(result: Any, **functions: str) -> None:
    """Each letter is an argument: a pointer, a size or a double."""
    types = {"p": c_void_p, "z": c_size_t, "d": c_double}
    for name, arguments in functions.items():
        function = getattr(lib, f"netc_{name}")
        function.restype, function.argtypes = result, [types[letter] for letter in arguments]


_declare(
    c_int,
    compile="pppp",
    compile_file="pppp",
    table_of_files="pzpp",
    table_of_arrow="pppzpp",
    run="ppppp",
    cv="ppppp",
    tune="ppppp",
    eval="ppppp",
    explain="ppppp",
    explain_rows="ppppp",
    emit="ppppp",
    inspect="pppp",
    save="ppp",
    load="ppp",
    load_bytes="pzpp",
    with_threshold="pzdpp",
    output_code="pzppp",
    predictor_new="pppp",
    predict="ppzppp",
    predict_table="pppp",
)
_declare(None, log_free="p", program_free="p", table_free="p", model_free="p", result_free="p")
_declare(None, predictor_free="p", log_set_spellings="pp")
_declare(c_char_p, version="", log_message="pzp", progress_line="p", answer_name="pz")
_declare(c_char_p, result_text="p", result_json="p", result_html="p", result_program="p")
_declare(c_void_p, log_new="", model_bytes="pp", model_result="p", result_answers="pp")
_declare(POINTER(CField), inputs="pp", outputs="pp")
_declare(c_size_t, answer_count="p")
_declare(c_double, threshold="pz")

__version__: str = lib.netc_version().decode()


def encoded(text: str) -> bytes:
    """A C string ends at a NUL, so that becomes a space, as it does in a file's cell."""
    return text.replace("\0", " ").encode(errors="surrogatepass")


def encoded_path(path: str | os.PathLike[str]) -> bytes:
    """A leading `~` is the home folder, as it is to pandas and the shell."""
    if b"\0" in (result := os.fsencode(path)):
        raise Error(f"the path {path!r} holds a NUL")
    return os.path.expanduser(result)


class Handle:
    """Frees one of the library's objects, and until then keeps whatever that reads alive."""

    def __init__(self, address: int, free: Callable[[int], None], borrowed: object = None) -> None:
        self.address, self._free, self._borrowed = address, free, borrowed
        self._as_parameter_ = c_void_p(address)

    def __del__(self) -> None:
        self._free(self.address)


def _warn(message: str) -> None:
    """Points the warning at the first caller outside the package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and os.path.dirname(frame.f_code.co_filename) == FOLDER:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, NetcWarning, stacklevel=level)


class Log(Handle):
    def __init__(self) -> None:
        if not (address := lib.netc_log_new()):
            raise MemoryError
        super().__init__(address, lib.netc_log_free)
        lib.netc_log_set_spellings(self, SPELLINGS)

    def deliver(self, status: int) -> None:
        """Logs the notes, warns of the warnings, and raises the errors of a call that failed."""
        if status == NO_MEMORY:
            raise MemoryError("netc ran out of memory")
        errors: list[str] = []
        takers = (errors.append, _warn, logging.getLogger("netc").info)
        prefixes, severity = ("error: ", "warning: ", "note: "), c_int()
        for position in itertools.count():
            if not (message := lib.netc_log_message(self, position, ctypes.byref(severity))):
                break
            text = message.decode(errors="replace").removeprefix(prefixes[severity.value])
            takers[severity.value](text.rstrip("\n"))
        if status != OK:
            raise Error("\n".join(errors))


def call(function: Callable[..., int], *arguments: object) -> None:
    log = Log()
    log.deliver(function(*arguments, log))


class Making:
    """One call that makes a handle.  It may run on one thread, and be finished on another."""

    def __init__(
        self,
        function: Callable[..., int],
        *arguments: object,
        free: Callable[[int], None],
        borrowed: object = None,
    ) -> None:
        self._function, self._arguments, self._log = function, arguments, Log()
        self._status, self._handle = CANCELLED, Handle(0, free, borrowed)

    def run(self) -> None:
        place = self._handle._as_parameter_
        self._status = self._function(*self._arguments, ctypes.byref(place), self._log)
        self._handle.address = place.value or 0

    def finish(self, *, is_silent: bool = False) -> Handle:
        if self._status != OK or not is_silent:
            self._log.deliver(self._status)
        return self._handle


def make(
    function: Callable[..., int],
    *arguments: object,
    free: Callable[[int], None],
    borrowed: object = None,
) -> Handle:
    making = Making(function, *arguments, free=free, borrowed=borrowed)
    making.run()
    return making.finish()
