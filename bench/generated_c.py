"""Times generated C on one row, beside FANN and emlearn, and emitting a million weights."""

import contextlib
import tempfile
import warnings
from dataclasses import replace
from pathlib import Path

import cases
import emlearn
import numpy as np
from cases import Case, Floats
from harness import HERE, Word, argument_parser, print_heading, print_row, run, run_json
from safetensors.numpy import load_file
from sklearn.neural_network import MLPClassifier

BUILDS = [
    (compiler, "-O2", *flags) for compiler in ("gcc", "clang") for flags in ((), ("-march=native",))
]
ODD = Case("odd", (23, 56, 40, 1), "relu", 32, 1024, sgd=True)
NAMED = {case.name: case for case in cases.CASES}
MILLION = Case("million", (256, 880, 880, 10), "relu", 64, 4)


def train(netc: Path, case: Case, folder: Path) -> tuple[Floats, Floats]:
    """Saves model.netm, whose inputs are imputed and standardized."""
    x, y = cases.make_data(case)
    cases.write_table(folder / "table.csv", x, y)
    (folder / "model.net").write_text(cases.program(case).replace("| raw", "| standardize"))
    files: list[Word] = [folder / "model.net", folder / "table.csv", "-o", folder / "model.netm"]
    run([netc, "run", *files, "--set", "epochs=2"])
    return x, y


def write_emlearn(case: Case, x: Floats, y: Floats, folder: Path) -> None:
    """Gives emlearn the same weights, of a classifier."""
    tensors = load_file(folder / "model.netm")
    layers = [f"dense{i + 1}" for i in range(len(case.sizes) - 2)] + ["output"]
    peer = MLPClassifier(case.sizes[1:-1], max_iter=1)
    with warnings.catch_warnings(action="ignore"):
        peer.fit(x[:4096], y[:4096].ravel())
    peer.coefs_ = [tensors[f"{layer}.weight"].T for layer in layers]
    peer.intercepts_ = [tensors[f"{layer}.bias"].ravel() for layer in layers]
    if case.sizes[-1] == 2:  # scikit-learn has one unit for two classes
        peer.coefs_[-1] = np.diff(peer.coefs_[-1], axis=1)
        peer.intercepts_[-1] = np.diff(peer.intercepts_[-1])
    (folder / "emlearn").mkdir()
    with contextlib.chdir(folder):  # it builds a copy in the current folder
        converted = emlearn.convert(peer, method="loadable")
    converted.save(name="model", file=str(folder / "emlearn" / "model.h"))


def time_row(
    case: Case, folder: Path, rows: str, compiler: Word, *flags: Word
) -> tuple[float, int]:
    sizes = [f"-DSIZES={','.join(map(str, case.sizes))}", f"-DINPUTS={case.sizes[0]}"]
    run([compiler, *sizes, HERE / "one_row.c", *flags, "-lm", "-o", folder / "one_row"])
    result = run_json([folder / "one_row", folder / rows], cores=1)
    return result["nanoseconds"], result["first_class"]


def compare(netc: Path, case: Case, folder: Path) -> None:
    x, y = train(netc, case, folder)
    x.tofile(folder / "raw.f32")
    run([netc, "emit", folder / "model.netm", "-o", folder / "netc" / "model"])
    ((x - x.mean(axis=0)) / x.std(axis=0)).tofile(folder / "standardized.f32")
    if not case.sgd:
        write_emlearn(case, x, y, folder)
    own = ("-DNETC", f"-I{folder}/netc", folder / "netc" / "model.c")
    peer = ("-DEMLEARN", f"-I{folder}/emlearn", f"-I{emlearn.includedir}")
    for build in BUILDS:
        ours, our_count = time_row(case, folder, "raw.f32", *build, *own)
        times = [time_row(case, folder, "standardized.f32", *build, "-lfloatfann")[0]]
        if not case.sgd:
            theirs, their_count = time_row(case, folder, "standardized.f32", *build, *peer)
            if abs(our_count - their_count) > 1:
                raise SystemExit(f"netc and emlearn give {our_count} and {their_count} of class 0")
            times.append(theirs)
        others = [f"{time:,.0f} ({time / ours:.1f}×)" for time in times]
        others += [""] * (2 - len(others))
        print_row("-".join(map(str, case.sizes)), f"`{' '.join(build)}`", f"{ours:,.0f}", *others)


def time_default(netc: Path, folder: Path) -> None:
    case = replace(NAMED["small"], batches=128)
    x, y = cases.make_data(case)
    x.tofile(folder / "raw.f32")
    cases.write_table(folder / "table.csv", x, y)
    (folder / "model.net").write_text("outputs { y0 | classes }")
    files: list[Word] = [folder / "model.net", folder / "table.csv", "-o", folder / "model.netm"]
    parameters = run_json([netc, "run", *files, "--json"])["parameters"]
    run([netc, "emit", folder / "model.netm", "-o", folder / "model"])
    print_heading(f"A default model of {parameters:,} parameters", "Build", "Nanoseconds")
    own = ("-DNETC", f"-I{folder}", folder / "model.c")
    for build in BUILDS:
        print_row(
            f"`{' '.join(build)}`", f"{time_row(case, folder, 'raw.f32', *build, *own)[0]:,.0f}"
        )


def time_million(netc: Path, folder: Path) -> None:
    train(netc, MILLION, folder)
    emitting = run([netc, "emit", folder / "model.netm", "-o", folder / "model"])
    compiling = run(["cc", "-O2", "-c", folder / "model.c", "-o", folder / "model.o"])
    print_heading("Seconds for a million weights", "netc emit", "cc -O2")
    print_row(f"{emitting.seconds:.2f}", f"{compiling.seconds:.1f}")


def main() -> None:
    netc = argument_parser(__doc__).parse_args().netc
    print_heading("Nanoseconds for one row", "Layers", "Build", "netc", "FANN", "emlearn")
    for case in (NAMED["small"], ODD, NAMED["medium"]):
        with tempfile.TemporaryDirectory() as folder:
            compare(netc, case, Path(folder))
    for measure in (time_default, time_million):
        with tempfile.TemporaryDirectory() as folder:
            measure(netc, Path(folder))


if __name__ == "__main__":
    main()
