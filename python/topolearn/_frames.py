"""Makes frames of the engine's tables."""

import importlib
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from topolearn._engine import Json

# A pandas or a Polars frame.
Frame = Any


def decoded(codes: NDArray[np.int32], values: NDArray[Any]) -> NDArray[Any]:
    """Returns the value of each code, and None for -1."""
    if codes.min(initial=0) < 0:
        values = np.append(values.astype(object), np.array([None]))
    return values[codes]


def frame_of(table: list[Json], labels: NDArray[Any], polars: bool, index: Any = None) -> Frame:
    """`labels` has the value of each of the model's classes."""
    columns = {column["name"]: _values(column, labels) for column in table}
    if polars:
        return _polars_frame(columns)
    for name, values in columns.items():
        if values.dtype == np.int32:
            whole = values.astype(np.int64)
            columns[name] = pd.arrays.IntegerArray(whole, whole < 0) if (whole < 0).any() else whole
    return pd.DataFrame(columns, index=index)


def _values(column: Json, labels: NDArray[Any]) -> Any:
    if column.get("classes"):
        values = decoded(column["values"], labels)
        # In a frame, int32 stands for the engine's whole numbers, among which -1 is a gap.
        return values.astype(np.int64) if values.dtype == np.int32 else values
    if "texts" in column:
        return decoded(column["values"], np.array(column["texts"], object))
    return column["values"]


def _polars_frame(columns: dict[str, Any]) -> Frame:
    # A model that was fitted on a Polars frame may be unpickled before Polars is imported.
    polars = importlib.import_module("polars")
    series = []
    for name, values in columns.items():
        if values.dtype == object:
            series.append(polars.Series(name, values.tolist(), strict=False))
        elif values.dtype == np.int32:
            series.append(polars.Series(name, values, polars.Int64).replace(-1, None))
        else:
            series.append(polars.Series(name, values, nan_to_null=True))
    return polars.DataFrame(series)
