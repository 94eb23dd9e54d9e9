"""The package as one part of a process: imports, threads, forks, signals and the terminal."""

import multiprocessing
import re
import signal
import subprocess
import sys
import sysconfig
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import netc
import numpy as np
import pandas as pd
import pytest

ENDLESS = (
    "outputs { species }\nnetwork { dense(width) }\ntrain { epochs = 1e9 }\nlet width = 4 in [4, 8]"
)


def test_the_command_is_installed_with_the_jit(path: Path) -> None:
    command = Path(sysconfig.get_path("scripts"), "netc")
    assert (
        subprocess.check_output([command, "--version"], text=True) == f"netc {netc.__version__}\n"
    )
    Path("p.net").write_text("outputs { species }\nnetwork { dense(2) }")
    assert "(jit," in subprocess.check_output(
        [command, "run", "p.net", path, "--engine", "jit"], text=True
    )
    assert netc.train("p.net", path, engine="jit").report["engine"] == "jit"


def test_only_the_estimators_import_scikit_learn(python: Callable[..., str]) -> None:
    script = """
import sys, netc
print([name for name in ("numpy", "pandas", "sklearn") if name in sys.modules])
netc.train, netc.load
print([name for name in ("numpy", "pandas", "sklearn") if name in sys.modules])
"""
    assert python("-c", script) == "[]\n['numpy']\n"


def test_threads_share_a_model(model: netc.Model, frame: pd.DataFrame) -> None:
    parts = [frame[i::8] for i in range(8)] * 8
    with ThreadPoolExecutor(4) as pool:
        for part, answers in zip(parts, pool.map(model.predict_proba, parts), strict=True):
            np.testing.assert_array_equal(answers, model.predict_proba(part))


def test_a_forked_child_predicts_and_trains(
    model: netc.Model, frame: pd.DataFrame, path: Path
) -> None:
    many = pd.concat([frame] * 30)  # enough to start the threads
    expected = model.predict_proba(many)

    def child() -> None:
        np.testing.assert_array_equal(model.predict_proba(many), expected)
        again = netc.train("outputs { species }", path, effort="quick")
        np.testing.assert_array_equal(again.predict_proba(many), expected)

    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(120)
    assert process.exitcode == 0


@pytest.mark.parametrize("work", [netc.train, netc.cv, netc.tune])
def test_progress_shows_and_ctrl_c_stops(
    work: Callable[..., object], path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    """Python draws the bar while the library trains, so the library can't be holding the GIL."""
    drawn: list[str] = []

    class Terminal:
        def isatty(self) -> bool:
            return True

        def flush(self) -> None:
            if len(drawn) == 1:
                signal.raise_signal(signal.SIGINT)

        def write(self, text: str) -> None:
            drawn.extend([text] if text else [])

    # A shell's background jobs inherit a SIGINT that is ignored, and this would never end.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    monkeypatch.setattr(sys, "stderr", Terminal())
    with pytest.raises(KeyboardInterrupt):
        work(ENDLESS, path)
    assert re.match(r"\r\[[= ]{20}\] (epoch \d+/1000000000|\d+%)", drawn[0])
    assert "".join(drawn[1:]).isspace()
    assert not [it for it in threading.enumerate() if it.name == "netc"]
