"""scikit-learn's interface.  Each estimator writes a short program, and trains that."""

import os
from collections.abc import Mapping
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

try:
    from joblib import effective_n_jobs
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.utils import check_random_state
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data
except ImportError as error:
    raise ImportError(
        "netc's estimators need scikit-learn 1.6 or newer; `netc.train` does not"
    ) from error

from ._columns import category, is_gap, label_text
from ._jobs import Engine
from ._library import Error
from ._model import Model
from ._report import Report
from ._tables import Table, is_arrow, is_pandas, names_of, numbered_names, open_table, paths_of
from ._training import compile_program, run

# netc takes these seeds as they are.  scikit-learn's own go up to 2**32.
SEEDS = 2**30


def _quoted(name: str) -> str:
    escaped = "".join(
        c if c.isprintable() and c not in "\\`" else f"\\u{{{ord(c):x}}}" for c in name
    )
    return f"`{escaped}`"


def _has_strings(X: Table) -> bool:
    """Of an array, as a `SimpleImputer` or a `ColumnTransformer` makes from a mixed frame."""
    return (
        isinstance(X, np.ndarray)
        and X.dtype.kind in "OUT"
        and any(isinstance(cell, str) for cell in X.flat)
    )


def _sorted_classes(labels: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """As `np.unique` with the inverse, which would sort every row's object."""
    if labels.dtype.kind != "O":
        check_array(labels, ensure_2d=False, dtype=None, input_name="y")
        return np.unique(labels, return_inverse=True)
    values = labels.tolist()
    distinct = set(values)
    if any(map(is_gap, distinct)):
        raise Error("`y` has missing labels")
    if all(isinstance(label, int | np.integer | np.bool_) for label in distinct):
        return np.unique(values, return_inverse=True)
    if not all(isinstance(label, str) for label in distinct):
        raise Error("Unknown label type: `y` must hold only strings, or only whole numbers")
    places = {label: i for i, label in enumerate(sorted(distinct))}
    return np.array(list(places), object), np.fromiter(
        map(places.get, values), np.intp, len(values)
    )


def _places_of_levels(model: Model, classes: list[object]) -> NDArray[np.intp]:
    """Which of the classes each level is.  One that no training row had has no level."""
    places: dict[float, int] = {}
    for place, label in enumerate(classes):
        level = model._level_of(0, label_text(label))
        if np.isnan(level):
            raise Error(f"`y` has the label {label!r}, which netc takes for a missing one")
        if level >= 0 and places.setdefault(level, place) != place:
            twin = classes[places[level]]
            raise Error(f"`y` has the labels {twin!r} and {label!r}, which netc takes for one")
    return np.array([places[level] for level in range(len(model.outputs[0].levels))], np.intp)


class _Estimator(BaseEstimator):  # type: ignore[misc]
    """Parameters that are None leave the choice to the program, or else to the default recipe.

    effort: "quick", "normal" or "thorough".
    epochs: the most passes over the rows.
    output: the target's stages, such as "poisson" or "classes(threshold = best)".
    program: any other blocks, such as "inputs { age | monotone(up); rest() }".
    settings: changes to `let`s and settings, such as {"split": "time(day)", "weight": "balanced"}.
    test: the share of the rows to score on in the report, and so not to learn from.
    random_state: the seed.  With None, as with a number, the same data give the same model.
    n_jobs: the most threads to use, counted as joblib counts them; None for all the cores.
    engine: "auto", "interp" or "jit".
    progress: whether to show a bar; with None, in a terminal or a notebook.

    Once it is fitted, `model_` is its `netc.Model`.
    """

    model_: Model

    def __init__(
        self,
        *,
        effort: Literal["quick", "normal", "thorough"] | None = None,
        epochs: int | None = None,
        output: str | None = None,
        program: str = "",
        settings: Mapping[str, object] | None = None,
        test: float = 0.0,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
        engine: Engine = "auto",
        progress: bool | None = None,
    ) -> None:
        self.effort = effort
        self.epochs = epochs
        self.output = output
        self.program = program
        self.settings = settings
        self.test = test
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.engine = engine
        self.progress = progress

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a .netm file, for `netc.load` or the command."""
        check_is_fitted(self)
        self.model_.save(path)

    def emit(self, path: str | os.PathLike[str], **options: Any) -> Report:
        """Writes code that predicts without netc; see `netc.Model.emit`."""
        check_is_fitted(self)
        return self.model_.emit(path, **options)

    def __sklearn_is_fitted__(self) -> bool:
        return "model_" in vars(self)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _repr_html_(self) -> str:
        is_fitted = self.__sklearn_is_fitted__()
        return self.model_._repr_html_() if is_fitted else str(super()._repr_html_())

    def _repr_mimebundle_(self, **options: Any) -> Any:
        if not self.__sklearn_is_fitted__():
            return super()._repr_mimebundle_(**options)
        return {"text/plain": repr(self), "text/html": self._repr_html_()}

    def _checked(self, X: Table, *, reset: bool) -> Table:
        """A frame keeps its columns' types.  Anything else becomes an array."""
        if is_pandas(X) or is_arrow(X):
            return validate_data(self, X, reset=reset, skip_check_array=True)
        has_strings = _has_strings(X)
        return validate_data(
            self,
            X,
            reset=reset,
            dtype=None if has_strings else (np.float64, np.float32),
            ensure_all_finite=False if has_strings else "allow-nan",
            ensure_min_samples=2 if reset else 1,
        )

    def _labels(self, y: ArrayLike | None) -> NDArray[Any]:
        if y is None:
            raise Error(f"{type(self).__name__} requires y to be passed, but the target y is None")
        # scikit-learn would make floats of pandas' nullable integers and Booleans.
        dtype = getattr(getattr(y, "dtype", None), "numpy_dtype", None)
        if dtype is not None and dtype.kind in "biu":
            y = np.asarray(y)
        labels: NDArray[Any] = column_or_1d(y, warn=True)
        return labels

    def _settings(self) -> dict[str, object]:
        seed = self.random_state
        if not (seed is None or (isinstance(seed, int | np.integer) and 0 <= seed < SEEDS)):
            seed = check_random_state(seed).randint(SEEDS)
        stated = {"effort": self.effort, "epochs": self.epochs, "test": self.test, "seed": seed}
        return {**{k: v for k, v in stated.items() if v is not None}, **(self.settings or {})}

    def _train(self, X: Table, y: Any, target: object, kind: str, output: str | None) -> Model:
        """`target` is `y` as a column.  Declaring its `kind` keeps a label such as "NA" a label."""
        if self.__sklearn_is_fitted__():
            del self.model_
        X = self._checked(X, reset=True)
        own = names_of(X) if is_pandas(X) else numbered_names(getattr(self, "n_features_in_", 0))
        self._columns = tuple(getattr(self, "feature_names_in_", own))
        name = getattr(y, "name", None) or next(iter(getattr(y, "columns", [None])))
        if not isinstance(name, str) or not name:
            name = "target"
            while name in self._columns:
                name += "_"
        elif name in self._columns:
            raise Error(
                f"`X` has a column `{name}`, and that is the name of `y`: drop or rename it"
            )

        line = _quoted(name) + (f" | {output}" if output else "")
        settings = [*self._settings().items(), (kind, [_quoted(name)])]
        program = compile_program(f"{self.program}\noutputs {{ {line} }}\n", settings)
        table = open_table(X, "X", None if is_arrow(X) else self._columns, beside={name: target})
        threads = None if self.n_jobs in (None, -1) else effective_n_jobs(self.n_jobs)
        model = run(program, table, self.engine, threads, self.progress)
        if model.outputs[0].type != kind:
            raise Error(f"a {type(self).__name__} predicts a {kind}, which `output` does not give")
        return model

    def _answers(self, X: Table) -> NDArray[np.float64]:
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        # scikit-learn's checks take longer than a row does, and such an array passes them.
        is_plain = (
            type(X) is np.ndarray
            and X.dtype.kind == "f"
            and X.shape[1:] == (len(self._columns),)
            and not hasattr(self, "feature_names_in_")
        )
        if not is_plain:
            if paths_of(X):
                return self.model_._answers(X, "X", None)
            X = self._checked(X, reset=False)
            # scikit-learn checks the order only of names that are strings.
            names = names_of(X) if is_pandas(X) else self._columns
            if names != self._columns and sorted(names) == sorted(self._columns):
                raise Error("the columns of `X` must be in the same order as they were in `fit`")
        return self.model_._answers(X, "X", None if is_arrow(X) else self._columns)


class Classifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    __module__ = "netc"
    __doc__ = f"Predicts one of several classes.\n\n    {_Estimator.__doc__}"

    def fit(self, X: Table, y: ArrayLike) -> Self:
        labels = self._labels(y)
        classes, codes = _sorted_classes(labels)
        if labels.dtype.kind == "f":
            check_classification_targets(labels)
        if len(classes) < 2:
            raise Error("`y` has only one class, so there is nothing to learn")
        model = self._train(X, y, category(codes, classes.tolist()), "category", self.output)
        self._places = _places_of_levels(model, classes.tolist())
        self.classes_, self._chosen, self.model_ = classes, classes[self._places], model
        return self

    def predict(self, X: Table) -> NDArray[Any]:
        """Each row's class, by the model's threshold if there are two."""
        chosen = self._answers(X)[:, 0].astype(np.intp)
        return self._chosen.take(chosen)

    def predict_proba(self, X: Table) -> NDArray[np.float64]:
        """For each row, the probability of each of `classes_`."""
        answers = self._answers(X)
        probabilities = np.zeros((len(answers), len(self.classes_)))
        probabilities[:, self._places] = answers[:, 1 : 1 + len(self._places)]
        return probabilities


class Regressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    __module__ = "netc"
    __doc__ = f"Predicts a number.\n\n    {_Estimator.__doc__}"

    def fit(self, X: Table, y: ArrayLike) -> Self:
        values = check_array(
            self._labels(y), ensure_2d=False, dtype=np.float64, input_name="y", estimator=self
        )
        # Left to itself, netc takes a column of two values for classes.
        has_two = np.isin(values, [values.min(), values.max()]).all()
        self.model_ = self._train(
            X, y, values, "number", self.output or ("standardize" if has_two else None)
        )
        return self

    def predict(self, X: Table) -> NDArray[np.float64]:
        return self._answers(X)[:, 0]
