"""Joins labels, targets and weights to the rows of a request."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import column_or_1d

from topolearn._engine import Json
from topolearn._rows import Data, Rows, column_of, is_polars

# A list, an array or a series with a value for each row, or the name of a column of X.
Values = Any


@dataclass
class Role:
    """A column that is not a feature."""

    # The field of the engine's read.Options: label, target or weights.
    option: str
    parameter: str
    series: Any
    column: Json
    # Whether the user named a column of X.
    is_in_rows: bool

    def check_length(self, rows: int) -> None:
        if len(self.series) != rows:
            raise ValueError(f"X has {rows} rows but {self.parameter} has {len(self.series)}: give one for each")


def series_of(X: Data, values: Values, parameter: str) -> Any:
    """Returns the values as a pandas series."""
    if isinstance(values, str):
        if values not in list(getattr(X, "columns", [])):
            raise ValueError(f"{parameter} is {values!r}, which is not a column of X: give a column's name or values")
        if list(X.columns).count(values) > 1:
            raise ValueError(f"{parameter} is {values!r}, which names several columns of X: rename all but one")
        values = X[values]
    if is_polars(values, "Series"):
        numbers = values.dtype.is_numeric() and values.null_count() == 0
        return pd.Series(values.to_numpy() if numbers else values.to_list(), name=values.name or None)
    if isinstance(values, pd.Series):
        return values
    array = np.asarray(values)
    if array.dtype.kind == "U" and isinstance(values, list | tuple):
        # NumPy would turn NaN into the text "nan".
        array = np.asarray(values, object)
    if parameter != "y" and array.ndim != 1:
        raise ValueError(f"{parameter} has the shape {array.shape}: give one number for each row")
    return pd.Series(column_or_1d(array, warn=True))


def _numbers(series: Any, parameter: str) -> Any:
    try:
        numbers = series.to_numpy(np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{parameter} must hold numbers: {error}") from None
    if np.isinf(numbers).any():
        raise ValueError(f"Input {parameter} contains infinity: give finite numbers")
    return numbers


def check_some(series: Any) -> None:
    if len(series) > 0 and series.isna().all():
        raise ValueError("Input y contains NaN or None in every row: give some rows a value")


def target_role(X: Data, y: Values) -> Role:
    series = series_of(X, y, "y")
    check_some(series)
    # The engine's reader takes amounts such as "$1,200", and the marks for a gap.
    has_text = series.dtype.kind == "O" and any(isinstance(cell, str) for cell in series)
    column = column_of(series) if has_text else {"numbers": _numbers(series, "y")}
    return Role("target", "y", series, column, isinstance(y, str))


def weights_role(X: Data, length: int, weights: Values) -> Role:
    if isinstance(weights, Real):
        weights = np.full(length, weights)
    series = series_of(X, weights, "sample_weight")
    numbers = _numbers(series, "sample_weight")
    if not (numbers >= 0).all():
        raise ValueError("sample_weight has a negative or missing number: give each row one that is 0 or more")
    if not numbers.any():
        raise ValueError("sample_weight is zero for every row: give some rows a weight")
    return Role("weights", "sample_weight", series, {"numbers": numbers}, isinstance(weights, str))


def attach(roles: list[Role], rows: Rows, request: Json) -> list[str]:
    """Adds the roles to a request that has the rows. It returns the names of the columns of X that they took."""
    taken = []
    for role in roles:
        role.check_length(rows.length)
        if rows.matrix is not None:
            _attach_to_matrix(role, request)
            continue
        columns = request["rows"]["columns"]
        at = _position_in(rows, role)
        if at is None:
            name = _free_name(role, columns)
            columns.append({**role.column, "name": name})
        else:
            name = columns[at]["name"]
            columns[at] = {**role.column, "name": name}
            taken.append(name)
        request["read"][role.option] = "name:" + name
    return taken


def _free_name(role: Role, columns: list[Json]) -> str:
    name: str = role.series.name if isinstance(role.series.name, str) and role.series.name else role.option
    # The reader finds a column whatever its letter case.
    used = {column["name"].casefold() for column in columns}
    while name.casefold() in used:
        name += "_"
    return name


def _attach_to_matrix(role: Role, request: Json) -> None:
    if role.option == "weights":
        request["rows"]["weights"] = role.column["numbers"]
        return
    request["rows"]["labels"] = role.column
    if role.option == "target":
        request["read"]["target"] = "target"


def _position_in(rows: Rows, role: Role) -> int | None:
    """Finds the column that the user named, or one that is y itself, from which a model would only learn to copy."""
    label = str(role.series.name)
    if rows.labels is None or label not in rows.labels:
        return None
    at = rows.labels.index(label)
    if role.is_in_rows or (role.parameter == "y" and _are_equal(column_of(role.series), rows.columns[at])):
        return at
    return None


def _are_equal(column: Json, other: Json) -> bool:
    if column.get("texts") != other.get("texts"):
        return False
    values = "numbers" if "numbers" in column else "codes"
    return np.array_equal(column[values], other[values], equal_nan=True)
