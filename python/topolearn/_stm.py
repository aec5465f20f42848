from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self

from topolearn import _labels
from topolearn import _settings as settings
from topolearn._engine import Json
from topolearn._grid_map import GridMap, Point
from topolearn._roles import Values, series_of
from topolearn._rows import Data
from topolearn._supervised import Classifier, Regressor


@dataclass(repr=False, eq=False, kw_only=True)
class SupervisedMap(GridMap):
    """
    Parameters
    ----------
    anchor_sigma : float
        The radius of an anchor's pull, in grid units. A smaller one keeps classes apart.
    n_segments : int or "auto"
        Group the units into so many segments, for `profile` and `predict_frame`.
    forget : float
        The share, from 0 to 1, by which each earlier row counts less after a `partial_fit`.
    """

    anchor_sigma: float | None = None
    n_segments: int | Literal["auto"] | None = None
    forget: float = 0.0

    _kind: ClassVar[str] = "stm"

    def _config(self) -> Json:
        return super()._config() | {
            "anchor_sigma": settings.number("anchor_sigma", self.anchor_sigma, above_zero=True),
            "segments": settings.groups("n_segments", self.n_segments),
        }

    def _parameters_of(self, saved: Json) -> Json:
        own = {"anchor_sigma": saved.get("anchor_sigma"), "n_segments": saved.get("segments")}
        return super()._parameters_of(saved) | own


@dataclass(repr=False, eq=False, kw_only=True)
class STM(SupervisedMap, Classifier):
    """A supervised topological map: a SOM with each class pinned to a place.

    Parameters
    ----------
    anchors : dict
        A point of the grid for each class. By default, like classes are laid out near each other.
    winner : "all" or "class"
        Where a training row may win. "class" gives purer regions.
    refine : int
        GLVQ epochs on a second copy of the prototypes, which then gives the labels; 5 is plenty.
    """

    anchors: Mapping[Any, Point] | None = None
    winner: str = "all"
    refine: int = 0

    def partial_fit(self, X: Data, y: Values, classes: Values = None, sample_weight: Values = None) -> Self:
        """Learns from further rows. The first call lays out the grid, so it needs rows of every class."""
        if self.__sklearn_is_fitted__():
            self._update(X, y, sample_weight, self.forget)
            return self
        absent = set(settings.several(classes)) - set(series_of(X, y, "y")) if y is not None else None
        if absent:
            raise ValueError(f"y lacks the classes {sorted(map(str, absent))}: give the first call rows of every class")
        return self.fit(X, y, sample_weight)

    def _config(self) -> Json:
        anchors = settings.mapping("anchors", self.anchors)
        return super()._config() | {
            "anchors": {_labels.spelled(label): settings.point("anchors", at) for label, at in anchors.items()} or None,
            "winner_in_class": settings.word("winner", self.winner, "all", "class") == "class",
            "refine": settings.whole("refine", self.refine, least=0),
        }

    def _parameters_of(self, saved: Json) -> Json:
        return super()._parameters_of(saved) | {
            "anchors": saved.get("anchors"),
            "winner": "class" if saved.get("winner_in_class") else "all",
            "refine": saved.get("refine", 0),
        }


@dataclass(repr=False, eq=False, kw_only=True)
class STMRegressor(SupervisedMap, Regressor):
    """A supervised topological map along which a number rises. Each unit predicts it."""

    _words: ClassVar[Mapping[str, str]] = {'X: ".*" does not vary': "y has one sample or does not vary"}

    def partial_fit(self, X: Data, y: Values, sample_weight: Values = None) -> Self:
        """Learns from further rows."""
        if not self.__sklearn_is_fitted__():
            return self.fit(X, y, sample_weight)
        self._update(X, y, sample_weight, self.forget)
        return self
