"""Neural networks on tables: train them, predict with them, and write them as C or ONNX.

    model = netc.Classifier().fit(frame, labels)            # scikit-learn's interface
    model = netc.train("outputs { claims | poisson }", frame)   # any program

Each name is imported when it is first used, so that only those who need NumPy or scikit-learn
wait for them.
"""

import importlib
from typing import TYPE_CHECKING

_MODULES = {
    "Classifier": "_estimators",
    "Error": "_library",
    "Field": "_model",
    "Model": "_model",
    "NetcWarning": "_library",
    "Regressor": "_estimators",
    "Report": "_report",
    "__version__": "_library",
    "cv": "_training",
    "load": "_model",
    "train": "_training",
    "tune": "_training",
}

if TYPE_CHECKING:
    from ._estimators import Classifier as Classifier
    from ._estimators import Regressor as Regressor
    from ._library import Error as Error
    from ._library import NetcWarning as NetcWarning
    from ._library import __version__ as __version__
    from ._model import Field as Field
    from ._model import Model as Model
    from ._model import load as load
    from ._report import Report as Report
    from ._training import cv as cv
    from ._training import train as train
    from ._training import tune as tune
else:
    __all__ = list(_MODULES)

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'netc' has no attribute {name!r}")
        value = globals()[name] = getattr(importlib.import_module(f"netc.{_MODULES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *_MODULES})
