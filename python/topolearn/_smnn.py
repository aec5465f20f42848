from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from topolearn import _labels
from topolearn import _settings as settings
from topolearn._engine import Json
from topolearn._estimator import Estimator
from topolearn._frames import Frame
from topolearn._rows import Data
from topolearn._supervised import Classifier, Regressor

_SUPPORTS = ("auto", "all", "medoids", "random", "net", "boundary")


@dataclass(repr=False, eq=False, kw_only=True)
class Network(Estimator):
    """
    Parameters
    ----------
    method : "local", "paper" or "fixed"
        "local" is the most accurate, and "paper" is as published.
    support : "auto", "all", "medoids", "random", "net" or "boundary"
        The training rows that become vertices.
    support_size : int or float
        For "medoids" and "random", a count or a share of the rows. For "net", the spacing in scaled space.
    locality : float
        The price of a far vertex. A larger one takes fewer.
    radius : float
        The size of the paper's sphere.
    epochs, batch_size : int
    learning_rate : float or (start, end)
        Any of these asks for training by steps, which a learnt space does not need.
    """

    categorical: settings.Columns = "auto"
    method: str = "local"
    support: str = "auto"
    support_size: int | float | None = None
    locality: float | None = None
    radius: float | None = None
    epochs: int | None = None
    batch_size: int | None = None
    learning_rate: settings.Schedule | None = None

    def explain(self, X: Data, *, n_samples: int | None = None) -> Frame:
        """Returns each column's effect on each row's number, or on the probability of its predicted class.

        The effects are Shapley values, and add up with the last column, `base`, to that answer.
        `n_samples` is the most predictions to spend on a row.
        """
        return self._frame(self._ask("explain", X, {"samples": settings.whole("n_samples", n_samples)}), X)

    def voters(self, X: Data) -> Frame:
        """Returns the training rows behind each answer, with their weights in it. Both kinds of row count from 0."""
        return self._frame(self._ask("voters", X), X, by_row=False)

    def _fit_options(self, names: list[str]) -> Json:
        return {"smnn": self._config()}

    def _config(self) -> Json:
        return super()._config() | {
            "method": settings.word("method", self.method),
            "support": self._support(),
            "locality": None if self.locality is None else settings.number("locality", self.locality),
            "radius": settings.number("radius", self.radius, above_zero=True),
            "epochs": settings.epochs("epochs", self.epochs),
            "batch_size": settings.whole("batch_size", self.batch_size),
            "rate": settings.schedule("learning_rate", self.learning_rate),
        }

    def _support(self) -> Json:
        rule = settings.word("support", self.support, *_SUPPORTS)
        size = self.support_size
        if size is None and rule != "net":
            return {"rule": rule}
        if size is None or rule not in ("medoids", "random", "net"):
            raise ValueError('support_size goes with a support of "medoids" or "random", and "net" needs it')
        if rule == "net":
            return {"rule": rule, "epsilon": settings.number("support_size", size, above_zero=True)}
        if isinstance(size, float) and 0 < size <= 1:
            return {"rule": rule, "share": size}
        return {"rule": rule, "count": settings.whole("support_size", size)}

    def _parameters_of(self, saved: Json) -> Json:
        support = saved["support"]
        return super()._parameters_of(saved) | {
            "method": saved["method"],
            "support": support["rule"] if support["rule"] in _SUPPORTS else "auto",
            "support_size": support.get("count") or support.get("share") or support.get("epsilon"),
            "locality": saved.get("locality"),
            "radius": saved.get("radius"),
            "epochs": saved["epochs"] if saved["epochs"] > 0 else None,
            "batch_size": saved.get("batch_size"),
            "learning_rate": settings.ends_of(saved.get("rate")),
        }


@dataclass(repr=False, eq=False, kw_only=True)
class SMNNClassifier(Network, Classifier):
    """A simplicial map neural network for classes. Every answer is a weighted vote of a few training rows.

    The model holds those rows, so share its file or its pickle only as you would them.
    """

    _words: ClassVar[Mapping[str, str]] = {"X: every row has the label": "y has one class, which is"}

    def predict_proba(self, X: Data) -> NDArray[np.float64]:
        """Returns the probability of each of `classes_`, and NaN for a row that has no values."""
        self._check_fitted()
        table = self._ask("predict", X, {"fields": ["p_" + name for name in self._classes]})
        return np.column_stack([table[at]["values"] for at in _labels.sorting_order(self._labels)])


@dataclass(repr=False, eq=False, kw_only=True)
class SMNNRegressor(Network, Regressor):
    """A simplicial map neural network for a number. Every answer is a blend of a few training rows.

    The model holds those rows, so share its file or its pickle only as you would them.
    """

    def predict_interval(self, X: Data, coverage: float = 0.9) -> NDArray[np.float64]:
        """Returns each row's low and high bound, between which that share of new rows should lie."""
        decision = {"coverage": settings.number("coverage", coverage, above_zero=True)}
        table = self._ask("predict", X, {"fields": ["low", "high"], "decision": decision})
        return np.column_stack([column["values"] for column in table])
