"""What every estimator has: the parameters for reading and preparing rows, and the methods of any model."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

from topolearn import _engine, _frames, _labels, _messages, _roles
from topolearn import _settings as settings
from topolearn._columns import TrainingColumns
from topolearn._docstrings import inherit_sections
from topolearn._engine import Json
from topolearn._frames import Frame
from topolearn._labels import labels_in
from topolearn._pictures import Picture, Report
from topolearn._roles import Role, Values
from topolearn._rows import Data, Rows, is_polars, made_up_names, rows_of

# A prediction for no more rows than this is too short to need interrupting.
_BRIEF_ROWS = 16


@dataclass(repr=False, eq=False, kw_only=True)
class Estimator(BaseEstimator):  # type: ignore[misc]
    """
    Parameters
    ----------
    scale : "auto", "standard", "minmax", "robust" or "none"
        How columns are brought to one size.
    pca : int
        Keep only so many principal components of the scaled columns.
    transforms : list of dict
        Draw in long tails, as in [{"function": "log1p", "columns": ["spend"]}]. "asinh" also takes a "cofactor",
        and "logicle" is for cytometry.
    column_weights : dict
        Make scaled columns count more or less.
    columns, ignore : columns
        Use only these, or leave these out. Give names, positions from 0, ranges ("a..d") or patterns ("CD*").
    categorical : columns, "auto" or "none"
        The columns that name categories. "auto" takes each column of text whose values repeat.
    id_column : column
        The column that names the rows. By default it is an id that does not repeat.
    missing : "keep", "mean", "drop" or "refuse"
        The rule for a row with a gap.
    missing_values : list
        Further marks for a gap, such as "unknown" or -999.
    totals : "auto", "yes" or "no"
        Whether a frame ends in a row of totals, which is left out of training.
    image_shape : tuple
        The height and width of the image that each row holds.
    exact_labels, merge_labels : bool
        Keep labels apart that differ only in letter case or outer spaces, or merge even short codes.
    random_state : int, RandomState or Generator
        None is the seed 0, so a fit gives the same model every time.
    n_jobs : int
        The number of threads, which never changes the model. None is OMP_NUM_THREADS, or else every core.
    device : "auto", "cpu" or "cuda"
        A card needs the wheel that `make wheel` builds on Linux.
    verbose : bool
        Show progress on standard error.

    Attributes
    ----------
    checksum_ : str
        Identifies the model. It is the one that `topolearn info` shows.
    settings_ : dict
        The engine's settings, with every default resolved.
    """

    scale: str = "auto"
    pca: int | None = None
    transforms: Sequence[Mapping[str, Any]] | None = None
    column_weights: Mapping[Any, float] | None = None
    columns: settings.Columns | None = None
    ignore: settings.Columns | None = None
    categorical: settings.Columns = "none"
    id_column: str | int | None = None
    missing: str = "keep"
    missing_values: Sequence[str | float] | str | float | None = None
    totals: str = "auto"
    image_shape: Sequence[int] | None = None
    exact_labels: bool = False
    merge_labels: bool = False
    random_state: settings.Seed = None
    n_jobs: int | None = None
    device: str = "auto"
    verbose: bool | int = False

    # Patterns in the engine's messages, and this estimator's words for them.
    _words: ClassVar[Mapping[str, str]] = {}

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        inherit_sections(cls)

    def predict_frame(self, X: Data) -> Frame:
        """Returns all that the model says of each row, in the fields of the command line's predict."""
        return self._frame(self._ask("predict", X), X)

    def embed(self, X: Data) -> Frame:
        """Returns the rows in the space where the model measures distance."""
        return self._frame(self._ask("features", X), X)

    def evaluate(self, X: Data, y: Values = None) -> dict[str, Any]:
        """Returns the scores of the command line's eval, with a map's drift."""
        scores: dict[str, Any] = self._ask("evaluate", X, y=y)
        return scores

    def plot(
        self,
        X: Data = None,
        y: Values = None,
        *,
        kind: str | None = None,
        color: str | None = None,
        format: Literal["png", "svg", "pdf"] = "png",
    ) -> Picture:
        """Draws the model. `kind` is as for the command line's plot, and `color` names a column to paint on a map."""
        options = {
            "kind": settings.word("kind", kind),
            "color": settings.word("color", color),
            "format": settings.word("format", format, "png", "svg", "pdf"),
        }
        return Picture(self._ask("plot", X, options, y=y).tobytes(), format)

    def report(self, X: Data = None, y: Values = None, *, redact: bool = False) -> Report:
        """Returns a page for exploring the model. Unless redacted, it holds rows: share it only as you would them."""
        return Report(self._ask("report", X, {"redact": bool(redact)}, y=y).tobytes().decode())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the file that `topolearn.load` and the command line read."""
        self._ask("save", None, {"path": settings.path(path)})

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.allow_nan = self.missing != "refuse"
        return tags

    def _y_role(self, X: Data, y: Values) -> Role:
        """Reads y as this estimator takes it."""
        return _labels.label_role(X, y)

    def _fit_options(self, names: list[str]) -> Json:
        """Returns the options of the library's fit, for columns of those names."""
        raise NotImplementedError

    def _config(self) -> Json:
        """Returns the engine's stm.Config or smnn.Config."""
        return {"preparation": self._preparation(), "seed": settings.seed(self.random_state)}

    def _parameters_of(self, saved: Json) -> Json:
        """Returns the parameters that the settings of a saved model stand for."""
        preparation = saved["preparation"]
        weights = {name: one["factor"] for one in preparation.get("weights", []) for name in one["columns"]}
        return {
            "scale": preparation["scale"] or "auto",
            "pca": preparation.get("components"),
            "transforms": preparation.get("transforms"),
            "column_weights": weights or None,
            "random_state": saved["seed"],
        }

    def _preparation(self) -> Json:
        transforms = [settings.mapping("transforms", one) for one in settings.several(self.transforms)]
        weights = settings.mapping("column_weights", self.column_weights)
        return {
            "scale": settings.word("scale", self.scale) or "none",
            "components": settings.whole("pca", self.pca),
            "transforms": [{**one, "columns": settings.columns("transforms", one.get("columns"))} for one in transforms]
            or None,
            "weights": [
                {
                    "columns": settings.columns("column_weights", name),
                    "factor": settings.number("column_weights", value),
                }
                for name, value in weights.items()
            ]
            or None,
        }

    def _reading(self) -> Json:
        return {
            "columns": settings.columns("columns", self.columns),
            "ignore": settings.columns("ignore", self.ignore),
            "categorical": settings.columns("categorical", self.categorical),
            "id": (settings.columns("id_column", self.id_column) or [""])[0],
            "missing": settings.word("missing", self.missing),
            "missingValues": [_labels.spelled(mark) for mark in settings.several(self.missing_values)] or None,
            "totals": settings.word("totals", self.totals),
            "imageShape": settings.sizes("image_shape", self.image_shape),
            "exactLabels": bool(self.exact_labels),
            "mergeLabels": bool(self.merge_labels),
        }

    def _roles(self, X: Data, rows: Rows, y: Values, sample_weight: Values) -> list[Role]:
        roles = [] if y is None else [self._y_role(X, y)]
        if sample_weight is not None:
            roles.append(_roles.weights_role(X, rows.length, sample_weight))
        return roles

    def _fit(self, X: Data, y: Values, sample_weight: Values) -> tuple[Any, int]:
        """Returns the library's result, and the number of rows."""
        rows = rows_of(X)
        roles = self._roles(X, rows, y, sample_weight)
        request = {"do": "fit", "rows": rows.request(), "read": self._reading()}
        taken = _roles.attach(roles, rows, request)
        # Only a column that was given by name is no longer expected in X.
        given_by_name = [one for one in (y, sample_weight) if isinstance(one, str)]
        for name in taken:
            if name not in given_by_name:
                _messages.warn(f"column {name!r} of X is y itself, so it is left out of the features")
        names = [name for name in rows.names or made_up_names(rows.width) if name not in given_by_name]
        request["options"] = self._fit_options(names)
        reply = self._call(request, None, verbose=bool(self.verbose))
        description = reply.made().describe()
        takes_matrix = rows.matrix is not None or names == column_names(description)
        self._remember(TrainingColumns(names, rows.names is not None, rows.labels is not None, takes_matrix))
        self._polars = is_polars(X, "DataFrame")
        self._adopt(reply.made(), description, _labels.labels_for(description["classes"] or [], labels_in(roles)))
        return reply.result, rows.length

    def _remember(self, columns: TrainingColumns) -> None:
        self._training_columns = columns
        self.n_features_in_ = len(columns.names)
        if columns.named:
            self.feature_names_in_ = np.array(columns.names, object)
        else:
            self.__dict__.pop("feature_names_in_", None)

    def _adopt(self, model: _engine.Model, description: Json, labels: NDArray[Any]) -> None:
        """Sets the attributes of a fitted estimator. `labels` has the value of each of the model's classes."""
        self._model = model
        self._classes: list[str] = description["classes"] or []
        self._labels = labels
        self.checksum_: str = description["checksum"]
        self.settings_: dict[str, Any] = description["settings"]
        self.n_iter_: int = description["epochs"]

    def _call(self, request: Json, model: _engine.Model | None, **how: bool) -> _engine.Reply:
        request["device"] = settings.word("device", self.device)
        request["threads"] = settings.threads(self.n_jobs)
        return _engine.call(request, model, words=self._words, **how)

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} instance is not fitted yet: call fit first")

    def _add_rows(self, request: Json, X: Data, y: Values, sample_weight: Values) -> tuple[int, list[Role]]:
        """Adds rows for the fitted model to a request. It returns their number and their roles."""
        rows = self._training_columns.match(rows_of(X), type(self).__name__)
        roles = self._roles(X, rows, y, sample_weight)
        request |= {"rows": rows.request(), "read": {"totals": self.totals}}
        _roles.attach(roles, rows, request)
        return rows.length, roles

    def _ask(
        self, operation: str, X: Data, options: Json | None = None, *, y: Values = None, sample_weight: Values = None
    ) -> Any:
        """Returns the result of an operation on the fitted model. X is None for one that needs no rows."""
        self._check_fitted()
        request: Json = {"do": operation, "options": options or {}}
        brief = False
        if X is not None:
            length, _ = self._add_rows(request, X, y, sample_weight)
            brief = length <= _BRIEF_ROWS and operation in ("predict", "place", "distances")
        return self._call(request, self._model, brief=brief).result

    def _field(self, name: str, X: Data) -> NDArray[Any]:
        """Returns one field of the predictions."""
        values: NDArray[Any] = self._ask("predict", X, {"fields": [name]})[0]["values"]
        return values

    def _frame(self, table: list[Json], X: Data = None, *, by_row: bool = True) -> Frame:
        """Returns a frame of the library that X is from, or else the training rows. `by_row` keeps X's index."""
        is_pandas = isinstance(X, pd.DataFrame)
        polars = is_polars(X, "DataFrame") or (self._polars and not is_pandas)
        return _frames.frame_of(table, self._labels, polars, X.index if is_pandas and by_row else None)


def column_names(description: Json) -> list[str]:
    return [column["name"] for column in description["schema"]["columns"]]
