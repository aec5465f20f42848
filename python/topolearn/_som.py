from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Literal

from topolearn import _settings as settings
from topolearn._clusterer import Clusterer
from topolearn._engine import Json
from topolearn._grid_map import GridMap


@dataclass(repr=False, eq=False, kw_only=True)
class SOM(GridMap, Clusterer):
    """A self-organising map: like rows land near each other on a grid.

    Parameters
    ----------
    n_clusters : int or "auto"
        Group the units into so many segments, which `predict` and `labels_` then give in place of units.
    """

    n_clusters: int | Literal["auto"] | None = None

    _kind: ClassVar[str] = "som"
    _words: ClassVar[Mapping[str, str]] = {"`Config.Segments`": "n_clusters"}

    def _config(self) -> Json:
        return super()._config() | {"segments": settings.groups("n_clusters", self.n_clusters)}

    def _parameters_of(self, saved: Json) -> Json:
        return super()._parameters_of(saved) | {"n_clusters": saved.get("segments")}
