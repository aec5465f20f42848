"""What the SOM and the STM add to a map."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import TransformerMixin

from topolearn import _labels
from topolearn import _settings as settings
from topolearn._engine import Json
from topolearn._frames import Frame
from topolearn._map import Map
from topolearn._rows import Data

Point = Sequence[float]

_AXES = ["grid_row", "grid_col", "grid_layer"]


@dataclass(repr=False, eq=False)
class GridMap(TransformerMixin, Map):  # type: ignore[misc]
    """
    Parameters
    ----------
    grid : (rows, columns), (rows, columns, layers), or one number for a line
        By default there are about 5·√rows units.
    lattice : "square" or "hex"
    torus : bool
        Join opposite edges.
    kernel : "gaussian" or "bubble"
    sigma : float or (start, end)
        The neighbourhood's radius, in grid units.
    epochs : int
        The passes over the rows; 20 by default.
    linkage : "kmeans", "average" or "ward"
        How units are joined into segments.
    connected : bool
        Keep each segment in one piece on the grid.
    """

    grid: int | Sequence[int] | None = None
    _: KW_ONLY
    lattice: str = "square"
    torus: bool = False
    kernel: str = "gaussian"
    sigma: settings.Schedule | None = None
    epochs: int | None = None
    linkage: str | None = None
    connected: bool = False

    def transform(self, X: Data) -> NDArray[np.float64]:
        """Returns the place on the grid of each row's winner."""
        places = np.column_stack([column["values"] for column in self._ask("predict", X, {"fields": _AXES})])
        return np.where(places < 0, np.nan, places)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[Any]:
        self._check_fitted()
        return np.array(_AXES[: 3 if self.settings_["grid"].get("layers", 1) > 1 else 2], object)

    def generate(
        self,
        at: Point | Sequence[Point] | None = None,
        *,
        labels: Any = None,
        n_samples: int | None = None,
        path: tuple[Any, Any] | None = None,
        steps: int = 10,
        smoothing: float | None = None,
        random_state: settings.Seed = None,
    ) -> Frame:
        """Makes a row of new data for each point `at`, each of the classes in `labels`, `n_samples` random points,
        or `steps` along a `path` between two points or classes.

        Points may lie between units. `smoothing` is the radius within which prototypes blend; 0 takes the nearest.
        """
        if sum(given is not None for given in (at, labels, n_samples, path)) != 1:
            raise ValueError("give one of at, labels, n_samples and path")
        points = settings.several(at)
        if points and np.isscalar(points[0]):
            points = [at]
        places: list[Json] = [{"point": settings.point("at", point)} for point in points]
        options: Json = {
            "at": places + [{"class": _labels.spelled(label)} for label in settings.several(labels)],
            "samples": settings.whole("n_samples", n_samples),
            "seed": settings.seed(random_state),
            "smoothing": None if smoothing is None else settings.number("smoothing", smoothing),
        }
        if path is not None:
            ends = [_place(end) for end in settings.several(path)]
            if len(ends) != 2:
                raise settings.refused("path", path, "its two ends")
            options |= {"from": ends[0], "to": ends[1], "steps": settings.whole("steps", steps, least=2)}
        return self._frame(self._ask("generate", None, options))

    def _config(self) -> Json:
        sizes = settings.sizes("grid", self.grid) or [0, 0]
        if len(sizes) > 3:
            raise settings.refused("grid", self.grid, "one to three sizes")
        rows, columns, *layers = sizes if len(sizes) > 1 else [1, *sizes]
        grid = {
            "rows": rows,
            "columns": columns,
            "layers": layers[0] if layers and layers[0] > 1 else 0,
            "hex": settings.word("lattice", self.lattice, "square", "hex") == "hex",
            "torus": bool(self.torus),
        }
        return super()._config() | {
            "grid": grid,
            "kernel": settings.word("kernel", self.kernel),
            "sigma": settings.schedule("sigma", self.sigma),
            "epochs": settings.epochs("epochs", self.epochs),
            "linkage": settings.word("linkage", self.linkage),
            "connected": bool(self.connected),
        }

    def _parameters_of(self, saved: Json) -> Json:
        grid = saved["grid"]
        return super()._parameters_of(saved) | {
            "grid": tuple(grid[axis] for axis in ("rows", "columns", "layers") if axis in grid),
            "lattice": "hex" if grid.get("hex") else "square",
            "torus": grid.get("torus", False),
            "kernel": saved["kernel"],
            "sigma": settings.ends_of(saved.get("sigma")),
            "epochs": max(0, saved["epochs"]),
            "linkage": saved.get("linkage"),
            "connected": saved.get("connected", False),
        }


def _place(end: object) -> Json:
    return {"class": _labels.spelled(end)} if np.isscalar(end) else {"point": settings.point("path", end)}
