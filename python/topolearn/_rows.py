"""Lays out arrays, sparse matrices and frames for the engine, whose reader then judges their columns."""

from __future__ import annotations

import sys
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse
from numpy.typing import NDArray
from sklearn.utils import check_array

from topolearn._engine import Json

# An array, a list of rows, a SciPy sparse matrix, or a pandas or Polars frame.
Data = Any

_MATRIX_TYPES = [np.float64, np.float32, np.uint8]
# Larger whole numbers, which are most likely ids, lose digits as float64.
_LARGEST_EXACT = 2**53


@dataclass
class Rows:
    """Either a matrix or a frame's columns."""

    length: int
    width: int
    matrix: Any = None
    columns: list[Json] = field(default_factory=list)
    # A frame's column labels, as text.
    labels: list[str] | None = None
    # The same, unless they are only pandas's default of 0, 1, 2 and so on.
    names: list[str] | None = None

    def named(self, names: list[str]) -> Rows:
        """Returns the same rows as columns, which take the names in order."""
        columns = self.columns
        if self.matrix is not None:
            dense = self.matrix.toarray() if scipy.sparse.issparse(self.matrix) else self.matrix
            columns = [{"numbers": values} for values in np.ascontiguousarray(dense.T, np.float64)]
        columns = [{**column, "name": name} for column, name in zip(columns, names, strict=True)]
        return replace(self, matrix=None, columns=columns)

    def request(self, name: str = "X") -> Json:
        if self.matrix is None:
            return {"name": name, "columns": list(self.columns)}
        if scipy.sparse.issparse(self.matrix):
            return {"name": name, "sparse": _sparse_rows(self.matrix)}
        return {"name": name, "matrix": self.matrix}


def _sparse_rows(matrix: Any) -> Json:
    count = matrix.indptr[-1]
    return {
        "starts": matrix.indptr.astype(np.int64),
        "indices": matrix.indices[:count].astype(np.int32, copy=False),
        "values": matrix.data[:count].astype(np.float32 if matrix.dtype == np.uint8 else matrix.dtype, copy=False),
        "columns": matrix.shape[1],
    }


def is_polars(value: object, kind: str) -> bool:
    """Tells a Polars DataFrame or Series without importing Polars."""
    return isinstance(value, getattr(sys.modules.get("polars"), kind, ()))


def made_up_names(count: int) -> list[str]:
    """Returns the names that the engine gives to columns which have none."""
    return [f"x{j + 1}" for j in range(count)]


def rows_of(X: Data, name: str = "X") -> Rows:
    if type(X) is np.ndarray and X.ndim == 2 and X.size > 0 and X.dtype in _MATRIX_TYPES:
        return Rows(X.shape[0], X.shape[1], matrix=X)
    if isinstance(X, pd.DataFrame):
        return _frame_rows(X, [series for _, series in X.items()], name)
    if is_polars(X, "DataFrame"):
        return _frame_rows(X, X.get_columns(), name)
    if is_polars(X, "LazyFrame"):
        raise ValueError(f"{name} is a LazyFrame: give {name}.collect()")
    if isinstance(X, np.ndarray) and X.dtype.names is not None and X.ndim == 1:
        return rows_of(pd.DataFrame(X), name)
    if not scipy.sparse.issparse(X):
        X = _as_array(X, name)
        if X.dtype == object:
            return replace(rows_of(pd.DataFrame(X), name), labels=None)
    matrix = check_array(X, accept_sparse="csr", dtype=_MATRIX_TYPES, ensure_all_finite=False, input_name=name)
    return Rows(matrix.shape[0], matrix.shape[1], matrix=matrix)


def _as_array(X: Data, name: str) -> NDArray[Any]:
    """Returns an array of numbers if it can, and one of objects if there is text or a date."""
    if isinstance(X, np.ma.MaskedArray):
        X = np.where(np.ma.getmaskarray(X), np.nan, X.data)
    array = np.asarray(X)
    if array.dtype.kind not in "OUS":
        return array
    # NumPy turns the numbers and gaps of a list into text, if there is any text beside them.
    cells = array.astype(str).astype(object) if array.dtype.kind == "S" else np.asarray(X, object)
    if cells.ndim != 2:
        raise ValueError(f"{name} has the shape {cells.shape}: give a table, such as frame.iloc[[0]] for one row")
    try:
        return np.where(pd.isna(cells), np.nan, cells).astype(np.float64)
    except ValueError:
        return cells
    except TypeError:
        # scikit-learn's conventions ask for this error if a cell is a dict.
        if any(isinstance(cell, dict) for cell in cells.flat):
            raise
        return cells


def _frame_rows(frame: Any, series: list[Any], name: str) -> Rows:
    length, width = frame.shape
    if length == 0 or width == 0:
        raise ValueError(f"{name} has {length} rows and {width} columns: give at least one of each")
    labels = [str(label) for label in frame.columns]
    # Labels such as years are names too, so that a later frame may have them in another order.
    names = labels if list(frame.columns) != list(range(width)) else None
    rows = Rows(length, width, columns=[column_of(one) for one in series], labels=labels, names=names)
    return rows.named(names or made_up_names(width))


def column_of(series: Any) -> Json:
    """Lays out a pandas or Polars series as numbers or as text."""
    if is_polars(series, "Series"):
        return _polars_column(series)
    if series.dtype.kind in "fiu":
        numbers = series.to_numpy(np.float64, na_value=np.nan)
        if series.dtype.kind == "f" or not _loses_digits(numbers):
            return {"numbers": numbers}
    return _text_column(series, nominal=isinstance(series.dtype, pd.CategoricalDtype))


def _polars_column(series: Any) -> Json:
    polars = sys.modules["polars"]
    if series.dtype.is_numeric():
        numbers = series.cast(polars.Float64).to_numpy()
        if not series.dtype.is_integer() or not _loses_digits(numbers):
            return {"numbers": numbers}
    nominal = isinstance(series.dtype, polars.Categorical | polars.Enum)
    return _text_column(pd.Series(series.to_list(), dtype=object), nominal=nominal)


def _loses_digits(numbers: NDArray[np.float64]) -> bool:
    return bool((np.abs(numbers) >= _LARGEST_EXACT).any())


def _text_column(series: Any, nominal: bool) -> Json:
    try:
        codes, values = pd.factorize(series)
    except TypeError:
        # Lists and records cannot be hashed.
        codes, values = pd.factorize(series.map(str, na_action="ignore"))
    return {"codes": codes.astype(np.int32), "texts": [str(value) for value in values], "nominal": nominal}
