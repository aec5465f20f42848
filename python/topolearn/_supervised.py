"""What classifiers and regressors add to an estimator.

List these last among a class's bases. An earlier base's defaults win, and these have only those of Estimator.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.metrics import accuracy_score, r2_score

from topolearn import _engine, _frames, _labels, _messages, _roles
from topolearn import _settings as settings
from topolearn._engine import Json
from topolearn._estimator import Estimator
from topolearn._roles import Role, Values
from topolearn._rows import Data


class Supervised(Estimator):
    def fit(self, X: Data, y: Values, sample_weight: Values = None) -> Self:
        """Trains the model. y and sample_weight may name columns of X. None or NaN in y marks an unlabelled row."""
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        self._fit(X, y, sample_weight)
        return self

    def _truths(self, X: Data, y: Values) -> Json:
        """Returns y as the engine reads it: its marks for a gap, and its other spellings of a class, are known."""
        if y is None:
            raise ValueError("y is None: give the true values, or the name of their column in X")
        column: Json = self._ask("truths", X, y=y)[0]
        return column

    def _weights_of(self, X: Data, sample_weight: Values, scored: NDArray[np.bool_]) -> Any:
        """Returns the weights of the rows that are scored, or None."""
        if not scored.any():
            raise ValueError("no row has both a value of y and an answer, so there is nothing to score")
        if sample_weight is None:
            return None
        role = _roles.weights_role(X, len(scored), sample_weight)
        role.check_length(len(scored))
        return role.column["numbers"][scored]

    def _warn_of_unanswered(self, unanswered: NDArray[np.bool_], answer: str) -> None:
        if unanswered.any():
            _messages.warn(
                f"{unanswered.sum()} of the rows, first row {unanswered.argmax()}, "
                f"lack the values that the model needs, so their answer is {answer}"
            )


@dataclass(repr=False, eq=False, kw_only=True)
class Classifier(ClassifierMixin, Supervised):  # type: ignore[misc]
    """
    Parameters
    ----------
    class_weight : dict or "balanced"
        Multiplies the weights of the rows of some classes, or gives every class the same total weight.
    """

    class_weight: Mapping[Any, float] | Literal["balanced"] | None = None

    def predict(self, X: Data) -> NDArray[Any]:
        """Returns each row's class, and None for a row that has no values."""
        codes = self._field("label", X)
        self._warn_of_unanswered(codes < 0, "None")
        return _frames.decoded(codes, self._labels)

    def score(self, X: Data, y: Values, sample_weight: Values = None) -> float:
        """Returns the accuracy. As in `evaluate`, a row that lacks a label or an answer is left out."""
        column = self._truths(X, y)
        codes = self._field("label", X)
        self._warn_of_unanswered(codes < 0, "not scored")
        scored = (column["values"] >= 0) & (codes >= 0)
        weights = self._weights_of(X, sample_weight, scored)
        # No answer has the code -1, so a class that the model lacks counts as wrong.
        true_codes = pd.Index(self._classes).get_indexer(column["texts"])[column["values"][scored]]
        return float(accuracy_score(true_codes, codes[scored], sample_weight=weights))

    def _config(self) -> Json:
        if isinstance(self.class_weight, str):
            settings.word("class_weight", self.class_weight, "balanced")
            return super()._config() | {"balanced": True}
        given = settings.mapping("class_weight", self.class_weight)
        weights = {_labels.spelled(label): settings.number("class_weight", weight) for label, weight in given.items()}
        return super()._config() | {"class_weights": weights or None}

    def _parameters_of(self, saved: Json) -> Json:
        weights = "balanced" if saved.get("balanced") else saved.get("class_weights")
        return super()._parameters_of(saved) | {"class_weight": weights}

    def _adopt(self, model: _engine.Model, description: Json, labels: NDArray[Any]) -> None:
        super()._adopt(model, description, labels)
        self.classes_: NDArray[Any] = labels[_labels.sorting_order(labels)]


class Regressor(RegressorMixin, Supervised):  # type: ignore[misc]
    def predict(self, X: Data) -> NDArray[np.float64]:
        """Returns each row's number, and NaN for a row that has no values."""
        numbers = self._field("prediction", X)
        self._warn_of_unanswered(np.isnan(numbers), "NaN")
        return numbers

    def score(self, X: Data, y: Values, sample_weight: Values = None) -> float:
        """Returns R². As in `evaluate`, a row that lacks a target or an answer is left out."""
        targets = self._truths(X, y)["values"]
        numbers = self._field("prediction", X)
        self._warn_of_unanswered(np.isnan(numbers), "not scored")
        scored = ~np.isnan(targets) & ~np.isnan(numbers)
        weights = self._weights_of(X, sample_weight, scored)
        return float(r2_score(targets[scored], numbers[scored], sample_weight=weights))

    def _y_role(self, X: Data, y: Values) -> Role:
        return _roles.target_role(X, y)
