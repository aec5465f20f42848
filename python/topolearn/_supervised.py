"""What classifiers and regressors add to an estimator.

List these last among a class's bases. An earlier base's defaults win, and these have only those of Estimator.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, RegressorMixin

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

    def _with_values(self, X: Data, y: Values, sample_weight: Values) -> tuple[Data, Values, Values]:
        """Puts its column in the place of each name, since scikit-learn's scores take only values."""
        if isinstance(y, str):
            y = _roles.series_of(X, y, "y")
        if isinstance(sample_weight, str):
            sample_weight = _roles.series_of(X, sample_weight, "sample_weight")
        return X, y, sample_weight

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
        """Returns the accuracy."""
        return float(super().score(*self._with_values(X, y, sample_weight)))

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
        """Returns R²."""
        return float(super().score(*self._with_values(X, y, sample_weight)))

    def _y_role(self, X: Data, y: Values) -> Role:
        return _roles.target_role(X, y)
