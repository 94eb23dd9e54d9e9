"""Each call gives what the command of its name does, and speaks of Python's arguments."""

import html
import json
import logging
import re
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import netc
import numpy as np
import pandas as pd
import pytest

PROGRAM = """let width = 4 in [2, 4, 8]
outputs { species }
network { dense(width) | tanh }
train { epochs = 8; optimizer = adam(0.03) }"""
Command = Callable[..., dict[str, Any]]


def untimed(result: Any) -> dict[str, Any]:
    """Of a warning it keeps the message, since the help is spelt for each front end."""
    kept = {key: value for key, value in result.items() if key not in ("seconds", "threads")}
    return {**kept, "warnings": [it["message"] for it in result.get("warnings", [])]}


@pytest.fixture
def command(python: Callable[..., str], model: netc.Model) -> Command:
    Path("p.net").write_text(PROGRAM)
    model.save("m.netm")
    return lambda *words: untimed(json.loads(python("-m", "netc", *words, "--json")))


def test_train(command: Command, frame: pd.DataFrame, path: Path) -> None:
    expected = command("run", "p.net", path, "--set", "width=3", "-o", "command.netm")
    assert untimed(netc.train(PROGRAM, frame, width=3).report) == expected
    netc.train("p.net", path, width=3, memory="64M").save("own.netm")
    assert Path("own.netm").read_bytes() == Path("command.netm").read_bytes()


def test_train_with_test_data(command: Command, frame: pd.DataFrame) -> None:
    frame[::2].to_csv("even.csv", index=False)
    frame[1::2].to_csv("odd.csv", index=False)
    expected = command("run", "p.net", "even.csv", "--test", "odd.csv", "--refit")
    model = netc.train(PROGRAM, frame[::2], test_data=frame[1::2], refit=True)
    assert model.report["test"] == expected["test"]
    assert model.report["refit"]["rows"] == len(frame)


def test_train_from_a_model(frame: pd.DataFrame) -> None:
    first = netc.train(PROGRAM, frame)
    second = netc.train(PROGRAM, frame, start=first)
    assert second.report["history"][0]["train"] < first.report["history"][0]["train"] / 2


def test_cv(command: Command, frame: pd.DataFrame, path: Path) -> None:
    assert untimed(netc.cv(PROGRAM, frame, folds=3)) == command("cv", "p.net", path, "--folds", 3)


def test_tune(command: Command, frame: pd.DataFrame, path: Path) -> None:
    result = netc.tune(PROGRAM, frame, trials=3)
    assert untimed(result) == command("tune", "p.net", path, "--trials", 3)
    assert result.program == Path("p.tuned.net").read_text()


def test_eval_and_explain(
    command: Command, model: netc.Model, frame: pd.DataFrame, path: Path
) -> None:
    assert untimed(model.eval(frame, by="island")) == command(
        "eval", "m.netm", path, "--by", "island"
    )
    assert untimed(model.explain(frame)) == command("explain", "m.netm", path)
    frame[:3].to_csv("few.csv", index=False)
    expected = command("explain", "m.netm", "few.csv", "--rows", "--against", path)
    rows = model.explain_rows(frame[:3], against=frame)["rows"]
    assert [{**row, "line": row["line"] + 1} for row in rows] == expected["rows"]  # past the header
    assert untimed(netc.load("m.netm").report) == command("inspect", "m.netm")


def test_predict(command: Command, model: netc.Model, frame: pd.DataFrame, path: Path) -> None:
    expected = pd.DataFrame(command("predict", "m.netm", path)["rows"])
    answers = pd.DataFrame(model.answers(frame))
    pd.testing.assert_frame_equal(answers, expected, rtol=1e-3, atol=1e-6)
    assert list(model.predict(frame)) == list(expected["species"])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"float32": True, "main": True}, ["--float", "--main"]),
        ({"format": "onnx"}, ["--format", "onnx"]),
    ],
)
def test_emit(command: Command, model: netc.Model, options: Any, words: list[str]) -> None:
    files = model.emit("own/m", **options)["files"]
    expected = command("emit", "m.netm", "-o", "command/m", *words)["files"]
    assert [Path(it).read_bytes() for it in files] == [Path(it).read_bytes() for it in expected]


def test_emit_checks_and_spares_the_users_files(model: netc.Model, frame: pd.DataFrame) -> None:
    assert model.emit("m", int8=True, check=frame)["check"]["rows"] == len(frame)
    Path("mine.c").write_text("int mine;")
    with pytest.raises(netc.Error, match="name other files with `path`"):
        model.emit("mine")
    assert Path("mine.c").read_text() == "int mine;"


def test_outputs_come_back_in_their_types() -> None:
    x = np.linspace(0, 1, 200)
    day = np.datetime64("2024-01-01") + (x * 300).astype(int)
    table = {"x": x, "flag": x > 0.5, "grade": (x > 0.3) * 5, "day": day}
    program = "outputs { flag; grade; day }\nnetwork { dense(8) | tanh }"
    model = netc.train(program, table, split="random", optimizer="adam(0.03)")
    answers = model.answers({"x": [0.1, 0.9]})
    assert answers["flag"].dtype == bool and answers["flag"].tolist() == [False, True]
    assert answers["grade"].tolist() == [0, 5]
    assert abs(answers["day"] - day[[20, 180]]).max() < np.timedelta64(15, "D")
    assert model.predict({"x": [0.9]})[0, :2].tolist() == [True, 5]
    assert not model.with_threshold(1 - 1e-12, "flag").answers({"x": [0.6]})["flag"][0]
    with pytest.raises(netc.Error, match="`output` must be one of"):
        model.predict_proba(table)


def test_a_series_has_no_answer_until_its_window_is_full() -> None:
    table = {"a": np.sin(np.arange(300) / 3), "up": np.arange(300) // 20 % 2 == 0}
    program = "inputs { a | window(4) }\noutputs { up }\nnetwork { dense(2) }\ntrain { epochs = 2 }"
    model = netc.train(program, table)
    for rows in (table, table["a"][:6, None]):
        answers = model.predict(rows, columns=None if rows is table else ["a"])
        assert [it is None for it in answers[:6]] == [True] * 3 + [False] * 3


def test_errors_name_pythons_arguments(model: netc.Model, frame: pd.DataFrame) -> None:
    cases: list[tuple[Callable[[], object], str]] = [
        (lambda: netc.train(PROGRAM, frame, epoch=3), "`epoch`.*\n.*did you mean `epochs`"),
        (lambda: netc.train("outputs { specie }", frame), "`data` has no column `specie`"),
        (lambda: netc.train(PROGRAM, frame, threads=2**32 + 1), "`threads` takes"),
        (lambda: netc.train(PROGRAM, frame, memory="1k"), "`memory` takes"),
        (lambda: netc.train(PROGRAM, frame, test_data=frame[["sex"]]), "`test_data` has no column"),
        (lambda: netc.cv(PROGRAM, frame, folds=1), "`folds` takes a number from 2"),
        (lambda: model.emit("m", format="onnx", int8=True), "`main`, `float32`, `int8`"),
        (lambda: model.emit("math"), 'path="math_model"'),
        (lambda: netc.train(PROGRAM, frame, n_jobs=1), "use `threads=2`"),
        (lambda: netc.cv(PROGRAM, frame, cv=3), r"use `netc.cv\(..., folds=5\)`"),
        (lambda: netc.train(PROGRAM, frame, folds=3), r"use `netc.cv\(..., folds=5\)`"),
        (lambda: netc.tune(PROGRAM, frame, n_trials=3), r"use `netc.tune\(..., trials=5\)`"),
        (lambda: netc.train(PROGRAM, frame, init_model="old.netm"), "start=model"),
        (lambda: netc.train(PROGRAM, frame, pred_contrib=True), "setting of that name$"),
        (lambda: netc.load("absent.netm"), "absent.netm"),
    ]
    for work, pattern in cases:
        with pytest.raises(netc.Error, match=pattern) as caught:
            work()
        assert not re.search("--[a-z]|^error: ", str(caught.value))


def test_an_argument_of_the_wrong_type_is_named(model: Any, frame: Any) -> None:
    with pytest.raises(TypeError, match="`program` takes text or a path, not a DataFrame"):
        netc.train(frame, PROGRAM)
    with pytest.raises(TypeError, match="`start` takes a Model"):
        netc.train(PROGRAM, frame, start=frame)
    cases: list[tuple[Callable[[], object], str]] = [
        (lambda: netc.train(PROGRAM, frame, test=frame), "`test` .* as `test_data`"),
        (lambda: netc.train(PROGRAM, frame, weight=frame["sex"]), "`weight` .* name of a column"),
        (lambda: netc.train(PROGRAM, frame, init_model=model), "`init_model` .* as `start`"),
        (lambda: model.eval(frame, by=["sex", "island"]), "`by` takes the name of one column"),
        (lambda: model.with_threshold("0.2"), "`threshold` takes a number"),
    ]
    for work, pattern in cases:
        with pytest.raises(TypeError, match=pattern):
            work()


def test_a_file_holds_what_its_name_says(model: netc.Model) -> None:
    Path("rows.parquet").write_text("mine")
    for name in ("m.onnx", "rows.parquet"):
        with pytest.raises(netc.Error, match=r"end the name with `\.netm`"):
            model.save(name)
    assert Path("rows.parquet").read_text() == "mine"
    assert model.emit("m.onnx")["files"] == ["m.onnx"]


def test_a_tilde_is_the_home_folder(
    model: netc.Model, frame: pd.DataFrame, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("HOME", str(Path("home").resolve()))
    model.emit("~/m")
    model.save("~/m.netm")
    frame.to_csv("~/rows.csv")
    assert len(netc.load("~/m.netm").predict("~/rows.csv")) == len(frame)
    assert Path("home/m.c").exists() and not Path("~").exists()


def test_warnings_and_notes(
    model: netc.Model, frame: pd.DataFrame, caplog: pytest.LogCaptureFixture
) -> None:
    with pytest.warns(netc.NetcWarning, match="Atlantis") as caught:
        model.predict(frame.assign(island="Atlantis"))
    assert caught[0].filename == __file__
    with caplog.at_level(logging.INFO, "netc"), warnings.catch_warnings(action="error"):
        model.eval(frame.assign(species=frame["species"].where(frame.index > 0)))
    assert "left out 1 row of `data`" in caplog.text


def test_a_program_is_warned_of_once(frame: pd.DataFrame) -> None:
    for work in (netc.train, netc.cv):
        with pytest.warns(netc.NetcWarning) as caught:
            work(PROGRAM, frame, effort="quick")
        assert sum("`effort` sizes" in str(it.message) for it in caught) == 1


def test_one_row_draws_the_same_warnings() -> None:
    matrix = np.random.default_rng(0).normal(size=(200, 3))
    model = netc.train("outputs { x2 }\nnetwork { dense(2) }", matrix, epochs=1)
    with pytest.warns(netc.NetcWarning, match="x0"):
        model.predict(np.array([[1e6, 0, 0]]))


def test_a_notebook_shows_the_report_and_runs_no_names(frame: pd.DataFrame) -> None:
    model = netc.train(PROGRAM, frame.rename(columns={"island": '"><script>'}))
    page = re.fullmatch(
        r'<iframe sandbox [^>]*srcdoc="([^"]*)"[^>]*></iframe>', model._repr_html_()
    )
    assert page and html.unescape(page[1]) == model.report.html
    assert "accuracy" in model.report.html and "<script>" not in model.report.html
    model.save("m.netm")
    assert "&lt;script&gt;" in netc.load("m.netm")._repr_html_()


def test_the_guide_runs(root: Path, path: Path, python: Callable[..., str]) -> None:
    blocks = re.findall(
        "```python unrun\n(.*?)```", (root / "docs/python.md").read_text(), re.DOTALL
    )
    assert len(blocks) > 3
    Path("penguins.csv").symlink_to(path)
    python("-c", "\n".join(blocks))
