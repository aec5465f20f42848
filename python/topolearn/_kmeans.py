from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray
from sklearn.base import TransformerMixin

from topolearn import _settings as settings
from topolearn._clusterer import Clusterer
from topolearn._engine import Json
from topolearn._rows import Data


@dataclass(repr=False, eq=False)
class KMeans(TransformerMixin, Clusterer):  # type: ignore[misc]
    """k-means, with the parameters and attributes of scikit-learn's. It does not scale unless asked.

    Parameters
    ----------
    n_clusters : int or "auto"
    max_iter : int
        The most passes over the rows.
    copy_x, algorithm
        Are accepted for scikit-learn's sake. X is never changed, and every search finds the same winners.
    """

    n_clusters: int | Literal["auto"] = 8
    _: KW_ONLY
    init: str | Data = "k-means++"
    n_init: int | Literal["auto"] = "auto"
    max_iter: int = 300
    tol: float | None = 1e-4
    scale: str = "none"
    copy_x: bool = True
    algorithm: str = "lloyd"

    _kind: ClassVar[str] = "kmeans"
    _words: ClassVar[Mapping[str, str]] = {
        "some units stay": "some clusters stay",
        r"(\d+) units\b": r"\1 clusters",
        r"change the map's size": "change n_clusters",
        "`Config.Epochs`": "max_iter",
    }

    def transform(self, X: Data) -> NDArray[np.float64]:
        """Returns each row's distance to every cluster's centre."""
        distances: NDArray[np.float64] = self._ask("distances", X)
        return distances

    def get_feature_names_out(self, input_features: object = None) -> NDArray[Any]:
        self._check_fitted()
        return np.array([f"kmeans{unit}" for unit in range(self.settings_["units"])], object)

    def _fit_options(self, names: list[str]) -> Json:
        # scikit-learn only warns of too few distinct rows, and a replacement must not stop where it went on.
        return super()._fit_options(names) | {"allowEmptyUnits": True}

    def _config(self) -> Json:
        settings.word("algorithm", self.algorithm, "lloyd", "elkan")
        return super()._config() | {
            "units": settings.groups("n_clusters", self.n_clusters),
            "epochs": settings.epochs("max_iter", self.max_iter),
        }

    def _parameters_of(self, saved: Json) -> Json:
        return super()._parameters_of(saved) | {"n_clusters": saved["units"], "max_iter": max(0, saved["epochs"])}
