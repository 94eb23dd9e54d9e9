"""These tests are of the installed package; docs/python.md says how to run them."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import netc
import pandas as pd
import pytest


@pytest.fixture(autouse=True)
def empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def root() -> Path:
    return Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def path(root: Path) -> Path:
    return root / "examples/data/penguins.csv"


@pytest.fixture
def frame(path: Path) -> pd.DataFrame:
    return pd.read_csv(path)


@pytest.fixture(scope="session")
def model(path: Path) -> netc.Model:
    return netc.train("outputs { species }", path, effort="quick")


@pytest.fixture(scope="session")
def python() -> Callable[..., str]:
    """Runs another Python with some arguments, and gives its output."""

    def run(*arguments: object) -> str:
        words = [sys.executable, *map(str, arguments)]
        done = subprocess.run(words, capture_output=True, text=True, timeout=120, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
