"""Turns the engine's notices and errors into Python's, with the names of Python's parameters."""

import inspect
import logging
import re
import warnings
from collections.abc import Mapping
from pathlib import Path
from types import FrameType
from typing import Any

logger = logging.getLogger("topolearn")


class TopolearnWarning(UserWarning):
    """Says that rows or columns were left out, or that something looks wrong."""


# The engine writes an option as `Type.Field`: see internal/option. Any other is its field's name in snake case.
_PARAMETERS = {
    "Options.Label": "y",
    "Options.LabelsFile": "y",
    "Options.Target": "a regressor's y",
    "Options.Weights": "sample_weight",
    "Options.ID": "id_column",
    "Options.Separator": "the columns' types",
    "Preparation.Weights": "column_weights",
    "Preparation.Components": "pca",
    "Config.WinnerInClass": 'winner="class"',
    "Config.ClassWeights": "class_weight",
    "Config.Segments": "n_segments",
    "ReasonOptions.Samples": "n_samples",
}
_OPTION = re.compile(r"`([A-Z]\w*\.(\w+))`(?: (auto|none|keep|drop|mean|refuse|yes|no|NA)\b)?")
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_COMMON_WORDS = {
    "train an SMNN with `Options.Target`": "use SMNNRegressor",
    "a column of classes goes to `Options.Label`": "classes need a classifier",
    # The engine counts columns from 1, and Python from 0.
    r'no column "pos:\d+": give a position from 1 to (\d+)': r"no such column among the \1: give a position from 0",
    "the file has": "X has",
    "make some with the segment command": "fit it with `Config.Segments`",
}


def worded(message: str, words: Mapping[str, str]) -> str:
    for pattern, replacement in (*_COMMON_WORDS.items(), *words.items()):
        message = _replaced(pattern, replacement, message)
    return _OPTION.sub(_parameter, message)


def _replaced(pattern: str, replacement: str, message: str) -> str:
    """Leaves alone what stands in quotes, which is the user's own text."""
    return re.sub(
        f"(?P<ours>{pattern})|{_QUOTED}",
        lambda found: re.sub(pattern, replacement, found[0]) if found["ours"] else found[0],
        message,
    )


def _parameter(found: re.Match[str]) -> str:
    option, field, value = found.groups()
    name = _PARAMETERS.get(option) or re.sub(r"(?<=[a-z])(?=[A-Z])", "_", field).lower()
    return f'{name}="{value}"' if value else name


def tell(notice: str, words: Mapping[str, str]) -> None:
    """Warns of what may surprise, and logs the rest."""
    message = worded(notice, words)
    if message.startswith("warning: ") or "left out" in message:
        warn(message.removeprefix("warning: "))
    else:
        logger.info("%s", message)


def warn(message: str) -> None:
    """Gives a warning that points at the first caller outside this package."""
    folder = Path(__file__).parent
    level = 1
    frame: FrameType | None = inspect.currentframe()
    while frame is not None and Path(frame.f_code.co_filename).parent == folder:
        frame = frame.f_back
        level += 1
    warnings.warn(message, TopolearnWarning, stacklevel=level)


def exception(error: Mapping[str, Any], words: Mapping[str, str]) -> Exception:
    message = worded(error["message"], words)
    if error["kind"] == "input":
        return ValueError(message)
    if error["kind"] == "file":
        return OSError(error["errno"], message) if "errno" in error else OSError(message)
    return RuntimeError(f"a fault in topolearn itself: {message}")
