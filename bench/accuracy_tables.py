"""Tables that need no folder: scikit-learn's own, made-up ones, and Debian's Fashion-MNIST."""

import gzip
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from accuracy_peers import Table
from numpy.typing import NDArray
from sklearn import datasets
from sklearn.model_selection import train_test_split

FASHION = Path("/usr/share/datasets/fashion-mnist")

# Training inputs, test inputs, training targets and test targets; whole targets are classes.
Parts = list[NDArray[Any]]


def split(x: NDArray[Any], y: NDArray[Any]) -> Parts:
    strata = y if y.dtype.kind in "iu" else None
    return list(train_test_split(x, y, test_size=0.2, random_state=0, stratify=strata))


def bundled(load: Callable[..., Any]) -> Parts:
    return split(*load(return_X_y=True))


def friedman() -> Parts:
    return split(*datasets.make_friedman1(5000, noise=1, random_state=0))


def nearly_linear() -> Parts:
    """The noise has a standard deviation of 1, so no model's RMSE can be much below 1."""
    return split(*datasets.make_regression(5000, 20, noise=1, random_state=0))


def useless_columns() -> Parts:
    """Five of 300 columns tell of the target."""
    return split(*datasets.make_friedman1(5000, 300, noise=1, random_state=0))


def skewed_columns() -> Parts:
    random = np.random.default_rng(1)
    z = random.normal(size=(5000, 150))
    y = z[:, :30] @ random.normal(size=30) + 3 * z[:, 0] * z[:, 40] + random.normal(size=len(z))
    return split(np.exp(2 * z), y)


def mostly_zeros() -> Parts:
    random = np.random.default_rng(2)
    x = random.geometric(0.2, (8000, 80)) * (random.random((8000, 80)) < 0.08)
    odds = (x[:, :12] > 0) @ random.normal(0, 3, 12) + np.log1p(x[:, 12:24]) @ random.normal(
        size=12
    )
    return split(x, (odds + random.logistic(size=len(x)) > 0).astype(int))


def rules() -> Parts:
    """The class follows three rules, but for one row in twenty."""
    random = np.random.default_rng(3)
    x = random.random((8000, 12))
    a, b, c, d, e, f = x.T[:6]
    holds = (a > 0.7) & (b < 0.45) | (c < 0.2) & (d > 0.33) | (e > 0.6) & (f > 0.55) & (a < 0.5)
    return split(x, (holds ^ (random.random(len(x)) < 0.05)).astype(int))


def staircases() -> Parts:
    random = np.random.default_rng(4)
    x = random.normal(size=(8000, 10))
    y = np.floor(1.5 * x[:, 0]) + 3 * (x[:, 1] > 0.4) * (x[:, 2] < 0.8) - 2 * (abs(x[:, 3]) < 0.3)
    return split(x, y + random.normal(0, 0.5, len(x)))


def many_categories() -> Parts:
    """Ten of 300 categories tell of the target."""
    random = np.random.default_rng(5)
    x = random.integers(0, 5, (4000, 300))
    y = random.normal(size=(10, 5))[np.arange(10), x[:, :10]].sum(1) + 2 * (x[:, 0] == x[:, 1])
    return split(np.array(list("abcde"))[x], y + random.normal(size=len(x)))


def fashion_mnist() -> Parts:
    def read(name: str, header: int) -> NDArray[np.uint8]:
        return np.frombuffer(gzip.decompress((FASHION / name).read_bytes()), np.uint8, -1, header)

    parts = ("train", "t10k")
    images = [read(f"{part}-images-idx3-ubyte.gz", 16).reshape(-1, 784) for part in parts]
    return [*images, *(read(f"{part}-labels-idx1-ubyte.gz", 8) for part in parts)]


MAKERS: dict[str, Callable[[], Parts]] = {
    "breast_cancer": partial(bundled, datasets.load_breast_cancer),
    "diabetes": partial(bundled, datasets.load_diabetes),
    "digits": partial(bundled, datasets.load_digits),
    "friedman": friedman,
    "nearly_linear": nearly_linear,
    "useless_columns": useless_columns,
    "skewed_columns": skewed_columns,
    "mostly_zeros": mostly_zeros,
    "rules": rules,
    "staircases": staircases,
    "many_categories": many_categories,
}
if FASHION.exists():
    MAKERS["fashion_mnist"] = fashion_mnist


def write(parent: Path, name: str) -> Table:
    x_train, x_test, y_train, y_test = MAKERS[name]()
    table = Table(name, parent / name, "y", y_train.dtype.kind in "iu")
    table.folder.mkdir()
    for file, x, y in (("train.csv", x_train, y_train), ("test.csv", x_test, y_test)):
        pl.from_numpy(x, orient="row").with_columns(y=y).write_csv(table.folder / file)
    return table
