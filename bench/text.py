"""Gives the default recipe's loss and CPU time on free text, beside TF-IDF and fastText.

A folder of tables has an index.tsv with the columns name, folder, task, target and text, and for
each table FOLDER/train.csv and FOLDER/test.csv, which may be gzipped. The targets are classes.
"""

import csv
import gzip
import json
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np
from harness import Word, argument_parser, print_heading, print_row, run
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_union
from threadpoolctl import threadpool_limits


@dataclass(frozen=True)
class Rows:
    path: Path
    texts: list[str]
    labels: list[str]


def read_rows(folder: Path, part: str, text: str, target: str) -> Rows:
    path = next(folder.glob(f"{part}.csv*"))
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", newline="") as file:
        rows = list(csv.DictReader(file))
    return Rows(path, [row[text] for row in rows], [row[target] for row in rows])


def tfidf_linear(train: Rows, test: Rows, _: Path) -> NDArray[np.float64]:
    """Logistic regression, with its penalty chosen on 15% of the training rows."""
    features = make_union(
        TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), min_df=2, sublinear_tf=True),
    )
    x = features.fit_transform(train.texts)
    x_fit, x_held, y_fit, y_held = train_test_split(
        x, train.labels, test_size=0.15, random_state=1, stratify=train.labels
    )

    def held_out_loss(penalty: float) -> float:
        model = LogisticRegression(C=penalty, max_iter=300).fit(x_fit, y_fit)
        return float(log_loss(y_held, model.predict_proba(x_held), labels=model.classes_))

    model = LogisticRegression(C=min((1, 10, 100), key=held_out_loss), max_iter=300)
    return np.asarray(model.fit(x, train.labels).predict_proba(features.transform(test.texts)))


def fast_text(train: Rows, test: Rows, scratch: Path) -> NDArray[np.float64]:
    import fasttext

    def words(text: str) -> str:
        return " ".join(text.lower().split())

    classes = sorted(set(train.labels))
    path = scratch / "fasttext.txt"
    with path.open("w") as file:
        for row in np.random.default_rng(1).permutation(len(train.texts)):
            print(
                f"__label__{classes.index(train.labels[row])}", words(train.texts[row]), file=file
            )
    model = fasttext.train_supervised(
        str(path), wordNgrams=2, dim=50, epoch=25, lr=0.5, thread=1, verbose=0
    )
    result = np.zeros((len(test.texts), len(classes)))
    for row, (labels, shares) in enumerate(
        zip(*model.predict([*map(words, test.texts)], k=-1), strict=True)
    ):
        result[row, [int(label.removeprefix("__label__")) for label in labels]] = shares
    return np.asarray(result / result.sum(axis=1, keepdims=True))


PEERS: dict[str, Callable[[Rows, Rows, Path], NDArray[np.float64]]] = {
    "TF-IDF": tfidf_linear,
    "fastText": fast_text,
}


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("tables", type=Path, nargs="?", help="a folder of tables")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=[*PEERS])
    options = parser.parse_args()
    if not options.tables:
        print("Name a folder of tables to compare on free text.")
        return
    with (options.tables / "index.tsv").open(newline="") as file:
        index = list(csv.DictReader(file, delimiter="\t"))

    print_heading("Free text, on one core", "Table", "Tool", "Test log loss", "CPU seconds")
    with tempfile.TemporaryDirectory() as name, threadpool_limits(1):
        scratch = Path(name)
        for table in index:
            folder, target = options.tables / table["folder"], table["target"]
            train, test = (read_rows(folder, it, table["text"], target) for it in ("train", "test"))
            program = scratch / "model.net"
            program.write_text(f"inputs {{ `{table['text']}` }}\noutputs {{ `{target}` }}\n")
            words: list[Word] = [options.netc, "run", program, train.path, "--test", test.path]
            words += ["--threads", 1, "--json", "-o", scratch / "model.netm", "--set"]
            runs = [run([*words, f"seed={seed + 1}"]) for seed in range(options.seeds)]
            seconds = fmean(it.cpu_seconds for it in runs)
            loss = fmean(json.loads(it.output)["test"][target]["log_loss"] for it in runs)
            print_row(table["name"], "netc", f"{loss:.4f}", f"{seconds:.2f}")
            for peer in options.peers:
                start = time.process_time()
                probabilities = PEERS[peer](train, test, scratch)
                seconds = time.process_time() - start
                loss = log_loss(test.labels, probabilities, labels=sorted(set(train.labels)))
                print_row(table["name"], peer, f"{loss:.4f}", f"{seconds:.2f}")


if __name__ == "__main__":
    main()
