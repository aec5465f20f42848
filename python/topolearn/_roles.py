"""Joins labels, targets and weights to the rows of a request."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import column_or_1d

from topolearn import _messages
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


def series_of(X: Data, values: Values, parameter: str) -> Any:
    """Returns the values as a pandas series."""
    if isinstance(values, str):
        if values not in list(getattr(X, "columns", [])):
            raise ValueError(f"{parameter} is {values!r}, which is not a column of X: give a column's name or values")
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
    return Role("target", "y", series, {"numbers": _numbers(series, "y")}, isinstance(y, str))


def weights_role(X: Data, length: int, weights: Values) -> Role:
    if isinstance(weights, int | float):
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
        if len(role.series) != rows.length:
            raise ValueError(f"X has {rows.length} rows but {role.parameter} has {len(role.series)}: give one for each")
        if rows.matrix is not None:
            _attach_to_matrix(role, request)
            continue
        columns = request["rows"]["columns"]
        name = role.series.name if isinstance(role.series.name, str) and role.series.name else role.option
        if role.is_in_rows or _is_in_rows_too(role, name, columns):
            taken.append(name)
        else:
            # The reader finds a column whatever its letter case.
            while name.casefold() in (column["name"].casefold() for column in columns):
                name += "_"
            columns.append({**role.column, "name": name})
        request["read"][role.option] = "name:" + name
    return taken


def _attach_to_matrix(role: Role, request: Json) -> None:
    if role.option == "weights":
        request["rows"]["weights"] = role.column["numbers"]
        return
    request["rows"]["labels"] = role.column
    if role.option == "target":
        request["read"]["target"] = "target"


def _is_in_rows_too(role: Role, name: str, columns: list[Json]) -> bool:
    """Tells a y that is also a column of X, from which a model would only learn to copy it."""
    namesake = next((column for column in columns if column["name"] == name), None)
    if role.parameter != "y" or namesake is None:
        return False
    own = column_of(role.series)
    if own.keys() != namesake.keys() - {"name"} or own.get("texts") != namesake.get("texts"):
        return False
    values = "numbers" if "numbers" in own else "codes"
    if not np.array_equal(own[values], namesake[values], equal_nan=True):
        return False
    _messages.warn(f"column {name!r} of X is y itself, so it is left out of the features")
    return True
