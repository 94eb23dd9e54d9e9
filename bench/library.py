"""libnetc beside the command, and beside ONNX Runtime on an exported and a hand-made graph.

All run on one thread, and times are the processor's.
"""

import tempfile
import time
from pathlib import Path

import numpy as np
import onnxruntime
from harness import HERE, Word, argument_parser, compile_c, print_heading, print_row, run, run_json
from plain_onnx import hand_made

ROWS = 30000
NETWORKS = ((20, 64, 32, 2), (54, 256, 256, 7))


def write_case(folder: Path, sizes: tuple[int, ...]) -> None:
    generator = np.random.default_rng(1)
    inputs = generator.normal(size=(ROWS, sizes[0]))
    classes = inputs[:, : sizes[-1]].argmax(axis=1)
    header = ",".join([*(f"x{i}" for i in range(sizes[0])), "y"])
    table = np.column_stack([inputs, classes])
    np.savetxt(folder / "table.csv", table, "%.5g", ",", header=header, comments="")
    layers = " | ".join(f"dense({size}) | relu" for size in sizes[1:-1])
    program = f"outputs {{ y | classes }}\nnetwork {{ {layers} }}\ntrain {{ epochs = 10 }}\n"
    (folder / "model.net").write_text(program)


def time_onnx(model: bytes, rows: int) -> float:
    """Seconds for each row."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options)
    generator = np.random.default_rng(1)
    feed = {port.name: generator.normal(size=(rows, 1)) for port in session.get_inputs()}
    times = []
    for _ in range(7 if rows == ROWS else 500):
        start = time.thread_time()
        session.run(None, feed)
        times.append(time.thread_time() - start)
    return min(times) / rows


def time_command(*command: Word) -> float:
    return run([*command, "--threads", 1]).cpu_seconds


def measure(netc: Path, calls: Path, folder: Path, sizes: tuple[int, ...]) -> None:
    write_case(folder, sizes)
    program, table, model = folder / "model.net", folder / "table.csv", folder / "model.netm"
    train = time_command(netc, "run", program, table, "-o", model)
    predict = time_command(netc, "predict", model, table, "-o", "/dev/null")
    run([netc, "emit", model, "--format", "onnx", "-o", folder / "model"])
    graphs = [(folder / "model.onnx").read_bytes(), hand_made(sizes)]
    library = run_json([calls, program, table, ROWS])

    title = f"{'-'.join(map(str, sizes))}, {ROWS:,} rows"
    print_heading(title, "Job", "libnetc", "Command", "ONNX, exported", "ONNX, by hand")
    for job, key, command in ("Train", "train", train), ("Predict a file", "file", predict):
        print_row(f"{job}, s", f"{library[key]:.3f}", f"{command:.3f}", "", "")
    for key, rows in ("one", 1), ("many", ROWS):
        peers = [f"{1e6 * time_onnx(graph, rows):.2f}" for graph in graphs]
        print_row(f"{rows:,} at a call, µs a row", f"{1e6 * library[key]:.2f}", "", *peers)


def measure_default(calls: Path, folder: Path) -> None:
    write_case(folder, NETWORKS[0])
    (folder / "model.net").write_text("outputs { y | classes }")
    library = run_json([calls, folder / "model.net", folder / "table.csv", ROWS])
    print_heading(f"A default model of {NETWORKS[0][0]} numbers", "Rows at a call", "µs a row")
    for key, rows in ("one", 1), ("many", ROWS):
        print_row(f"{rows:,}", f"{1e6 * library[key]:.2f}")


def main() -> None:
    netc = argument_parser(__doc__).parse_args().netc.resolve()
    libraries = netc.parent / ".libs"
    flags = [f"-I{HERE.parent}/src", f"-L{libraries}", f"-Wl,-rpath,{libraries}"]
    with tempfile.TemporaryDirectory() as name:
        calls = compile_c("library_calls", Path(name), *flags, "-lnetc", "-lm")
        for sizes in NETWORKS:
            measure(netc, calls, Path(name), sizes)
        measure_default(calls, Path(name))


if __name__ == "__main__":
    main()
