"""What k-means and the SOM add to a map."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClusterMixin

from topolearn._engine import Json
from topolearn._map import Map
from topolearn._roles import Values
from topolearn._rows import Data


@dataclass(repr=False, eq=False, kw_only=True)
class Clusterer(ClusterMixin, Map):  # type: ignore[misc]
    """
    Parameters
    ----------
    forget : float
        The share, from 0 to 1, by which each earlier row counts less after a `partial_fit`.

    Attributes
    ----------
    labels_ : array
        The cluster of each row of the last fit or `partial_fit`, and -1 for a row that was left out.
    inertia_ : float
        The sum of the squares of those rows' distances from their winners, in scaled space.
    """

    forget: float = 0.0

    def fit(self, X: Data, y: Values = None, sample_weight: Values = None) -> Self:
        """Trains the map. y is ignored, unless it names a column of X: that then labels the units and is no feature."""
        self._keep_placement(*self._fit(X, y if isinstance(y, str) else None, sample_weight))
        return self

    def partial_fit(self, X: Data, y: Values = None, sample_weight: Values = None) -> Self:
        """Learns from further rows. The preparation and the clusters' numbers stay those of the first call."""
        if not self.__sklearn_is_fitted__():
            return self.fit(X, y, sample_weight)
        self._keep_placement(*self._update(X, y if isinstance(y, str) else None, sample_weight, self.forget))
        return self

    def fit_predict(self, X: Data, y: Values = None, sample_weight: Values = None) -> NDArray[np.int32]:
        return self.fit(X, y, sample_weight).labels_

    def predict(self, X: Data) -> NDArray[np.int32]:
        """Returns each row's segment if the map has any, and else its unit. A row that has no values gets -1."""
        return self._clusters(self._ask("place", X)["units"])

    def score(self, X: Data, y: Values = None, sample_weight: Values = None) -> float:
        """Returns the opposite of the rows' inertia."""
        return -float(self._ask("place", X, sample_weight=sample_weight)["inertia"])

    def _clusters(self, units: NDArray[np.int32]) -> NDArray[Any]:
        return units if self._segments is None else np.where(units < 0, units, self._segments[units])

    def _keep_placement(self, placement: Json, rows: int) -> None:
        units = placement["units"]
        if len(units) < rows:
            # The last row held totals.
            units = np.append(units, np.int32(-1))
        self.labels_: NDArray[np.int32] = self._clusters(units)
        self.inertia_ = float(placement["inertia"])
