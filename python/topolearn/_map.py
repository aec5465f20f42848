"""What k-means, SOM, STM and LVQ share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from topolearn import _engine, _labels, _messages
from topolearn import _settings as settings
from topolearn._engine import Json
from topolearn._estimator import Estimator
from topolearn._frames import Frame
from topolearn._roles import Values
from topolearn._rows import Data, made_up_names, rows_of

_STARTS = {"auto": "", "pca": "pca", "random": "random", "k-means++": "kmeans++"}


@dataclass(repr=False, eq=False, kw_only=True)
class Map(Estimator):
    """
    Parameters
    ----------
    metric : "euclidean", "cosine" or "manhattan"
    init : "auto", "pca", "random", "k-means++", or rows
        Where the prototypes start. Rows give one for each unit.
    n_init : int or "auto"
        Train so many times, and keep the least inertia.
    tol : float
        Stop when the squared moves sum to this share of the variance.
    batch_size : int
    learning_rate : float or (start, end)
        Either asks for online steps, in place of the far faster batch steps.
    layers : dict
        Groups of columns that each count alike, however many they are: {"genes": ["g*"]}.
        A value may also be {"columns": [...], "weight": 2}.
    encoder : list of int
        The widths of a network's layers, such as [512, 128, 16]. It is trained with the map, which is of its codes.
    jitter : float
        Multiplies the random changes to the rows that train an encoder.

    Attributes
    ----------
    assessment_ : dict or None
        If "auto" chose a number of groups: that number `k`, a `verdict` in words, and the scores of the `candidates`.
    """

    metric: str = "euclidean"
    init: str | Data = "auto"
    n_init: int | Literal["auto"] = 1
    tol: float | None = None
    batch_size: int | None = None
    learning_rate: settings.Schedule | None = None
    layers: Mapping[str, Any] | None = None
    encoder: Sequence[int] | None = None
    jitter: float | None = None

    _kind: ClassVar[str]
    _centers: NDArray[np.float64] | None = field(init=False)

    @property
    def cluster_centers_(self) -> NDArray[np.float64]:
        """Each unit's prototype, in the columns and units of X. Categories and columns that were left out are NaN."""
        self._check_fitted()
        if self._centers is None:
            # They are fetched when asked for, since those of wide sparse rows are large.
            prototypes = self._ask("prototypes", None)
            self._centers = np.where(self._center_sources >= 0, prototypes[:, self._center_sources], np.nan)
        return self._centers

    def units(self) -> Frame:
        """Describes each unit: its place, its training rows and its prototype, categories too."""
        return self._frame(self._ask("units", None))

    def explain(self, X: Data) -> Frame:
        """Returns each column's share of each row's distance from its winner."""
        return self._frame(self._ask("explain", X), X)

    def profile(
        self, X: Data, y: Values = None, *, by: Literal["unit", "segment"] | None = None, group: str | None = None
    ) -> Frame:
        """Describes the rows of each segment or unit, by all the columns of X. `group` parts them by a column first."""
        self._check_fitted()
        by_segment = self._segments is not None if by is None else settings.word("by", by, "unit", "segment") != "unit"
        options = {"bySegment": by_segment, "within": settings.word("group", group)}
        return self._frame(self._ask("profile", X, options, y=y), X, by_row=False)

    def _config(self) -> Json:
        start = settings.word("init", self.init, *_STARTS) if isinstance(self.init, str) else "auto"
        # As in scikit-learn, "auto" makes up for a random start with several.
        restarts = (10 if start == "random" else None) if self.n_init == "auto" else self.n_init
        return super()._config() | {
            "kind": self._kind,
            "metric": settings.word("metric", self.metric),
            "start": _STARTS[start],
            "restarts": settings.whole("n_init", restarts),
            "tolerance": settings.tolerance(self.tol),
            "batch_size": settings.whole("batch_size", self.batch_size),
            "rate": settings.schedule("learning_rate", self.learning_rate),
            "encoder": settings.sizes("encoder", self.encoder),
            "jitter": None if self.jitter is None else settings.number("jitter", self.jitter),
        }

    def _preparation(self) -> Json:
        layers = []
        for name, given in settings.mapping("layers", self.layers).items():
            layer = given if isinstance(given, Mapping) else {"columns": given}
            layers.append({**layer, "name": str(name), "columns": settings.columns("layers", layer.get("columns"))})
        return super()._preparation() | {"layers": layers or None}

    def _fit(self, X: Data, y: Values, sample_weight: Values) -> tuple[Any, int]:
        result, rows = super()._fit(X, y, sample_weight)
        self.assessment_: dict[str, Any] | None = None
        if "assessment" in result:
            self.assessment_ = result["assessment"] | {"verdict": result["verdict"]}
            if not result["assessment"]["clear_groups"]:
                _messages.warn(result["verdict"])
        return result, rows

    def _fit_options(self, names: list[str]) -> Json:
        options: Json = {"map": self._config()}
        if isinstance(self.init, str):
            return options
        if self.init is None or callable(self.init):
            raise settings.refused("init", self.init, f"one of {list(_STARTS)}, or a row for each unit")
        start = rows_of(self.init, "init")
        if start.names is None and start.width != len(names):
            raise ValueError(f"init has {start.width} columns but X has {len(names)}: give it the same ones")
        options["start"] = start.named(start.names or names).request("init")
        return options

    def _parameters_of(self, saved: Json) -> Json:
        layers = {
            one["name"]: {"columns": one["columns"], "weight": one["weight"]}
            for one in saved["preparation"].get("layers", [])
        }
        return super()._parameters_of(saved) | {
            "metric": saved["metric"],
            "init": next((name for name, start in _STARTS.items() if start == saved["start"]), "auto"),
            "n_init": saved["restarts"],
            "tol": max(0, saved["tolerance"]),
            "batch_size": saved.get("batch_size"),
            "learning_rate": settings.ends_of(saved.get("rate")),
            "layers": layers or None,
            "encoder": saved.get("encoder"),
            "jitter": saved.get("jitter"),
        }

    def _adopt(self, model: _engine.Model, description: Json, labels: NDArray[Any]) -> None:
        super()._adopt(model, description, labels)
        columns = description["schema"]["columns"]
        numeric = {column["name"]: k for k, column in enumerate(columns) if "categories" not in column}
        # The engine makes up a name for a column whose own is empty.
        names = zip(self._training_columns.names, made_up_names(self.n_features_in_), strict=True)
        self._center_sources = np.array([numeric.get(name or made_up, -1) for name, made_up in names])
        self._centers = None
        table = _engine.call({"do": "units", "options": {"fields": ["segment"]}}, model, brief=True).result
        # Each unit's segment, if the map has any.
        self._segments: NDArray[np.int32] | None = table[0]["values"] if table else None

    def _update(self, X: Data, y: Values, sample_weight: Values, forget: float) -> tuple[Any, int]:
        """Learns from further rows, and returns what `_fit` does."""
        request = {"do": "update", "options": {"forget": settings.number("forget", forget)}}
        length, roles = self._add_rows(request, X, y, sample_weight)
        reply = self._call(request, self._model, verbose=bool(self.verbose))
        description = reply.made().describe()
        known = [*_labels.labels_in(roles), *self._labels]
        self._adopt(reply.made(), description, _labels.labels_for(description["classes"] or [], known))
        return reply.result, length
