"""Checks parameters, and writes them as the engine's settings. Each error names its parameter."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np

from topolearn._engine import Json

# A name, a range ("5..34"), a pattern ("CD*") or a position from 0; or several.
Columns = str | int | Sequence[str | int]
# One number, or a start and an end.
Schedule = float | tuple[float, float]
Seed = int | np.random.RandomState | np.random.Generator | None

_MOST = 2**31 - 1
_MOST_THREADS = 4096
# In the engine's settings 0 asks for the default, and this for none.
_NONE = -1
# This has the engine choose a number of groups.
_AUTO = -1


def refused(name: str, value: object, wanted: str) -> ValueError:
    return ValueError(f"{name} is {value!r}: give {wanted}")


def whole(name: str, value: object, least: int = 1, most: int = _MOST) -> int:
    """Returns 0, the engine's default, for None."""
    if value is None:
        return 0
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise refused(name, value, f"a whole number from {least} to {most}")
    return int(value)


def number(name: str, value: object, *, above_zero: bool = False) -> float:
    """Returns 0, the engine's default, for None."""
    if value is None:
        return 0
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf or (above_zero and float(value) == 0):
        raise refused(name, value, "a number above 0" if above_zero else "a number, 0 or more")
    return float(value)


def word(name: str, value: object, *choices: str) -> str:
    """Without choices, the engine judges the word."""
    if value is None:
        return ""
    if not isinstance(value, str) or (choices and value not in choices):
        raise refused(name, value, " or ".join(map(repr, choices)) or "a string")
    return value


def mapping(name: str, value: object) -> Mapping[Any, Any]:
    if value is not None and not isinstance(value, Mapping):
        raise refused(name, value, "a dict")
    return value or {}


def several(value: object) -> list[Any]:
    """Returns a list of the values, or of the one value."""
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str | Mapping) else [value]


def sizes(name: str, value: object) -> list[int] | None:
    return [whole(name, size) for size in several(value)] or None


def columns(name: str, value: object) -> list[str] | None:
    chosen = [one if isinstance(one, str) else f"pos:{whole(name, one, least=0) + 1}" for one in several(value)]
    return chosen or None


def epochs(name: str, value: object) -> int:
    return 0 if value is None else whole(name, value, least=0) or _NONE


def groups(name: str, value: object) -> int:
    """Takes a number of clusters or segments, or "auto"."""
    return _AUTO if isinstance(value, str) and word(name, value, "auto") else whole(name, value)


def tolerance(value: object) -> float:
    return 0 if value is None else number("tol", value) or _NONE


def schedule(name: str, value: object) -> Json | None:
    ends = [number(name, end) for end in several(value)]
    if len(ends) > 2:
        raise refused(name, value, "a number, or a start and an end")
    return {"start": ends[0], "end": ends[-1]} if ends else None


def point(name: str, value: object) -> list[float]:
    coordinates = several(value)
    if not coordinates or not all(isinstance(one, Real) and math.isfinite(one) for one in coordinates):
        raise refused(name, value, "a point of the grid, as (row, column)")
    return [float(one) for one in coordinates]


def path(value: str | os.PathLike[str]) -> str:
    """JSON holds only Unicode, so any other name would reach the engine as that of a different file."""
    text = os.fspath(value)
    if text.encode(errors="replace").decode() != text:
        raise refused("path", value, "a name in UTF-8")
    return text


def seed(value: Seed) -> int:
    """None is the seed 0, as on the command line, so that a fit can be repeated."""
    if isinstance(value, np.random.RandomState):
        return int(value.randint(_MOST))
    if isinstance(value, np.random.Generator):
        return int(value.integers(_MOST))
    return whole("random_state", value, least=0, most=2**64 - 1)


def threads(n_jobs: object) -> int:
    """Returns 0 for every core."""
    if n_jobs is None:
        # joblib shares the cores among its workers by this variable.
        limit = os.environ.get("OMP_NUM_THREADS", "")
        return int(limit) if limit.isdecimal() else 0
    if not isinstance(n_jobs, Integral) or int(n_jobs) == 0:
        raise refused("n_jobs", n_jobs, "a number of threads, or -1 for every core")
    count = int(n_jobs)
    if count > _MOST_THREADS:
        raise refused("n_jobs", n_jobs, f"up to {_MOST_THREADS} threads")
    if count == -1:
        return 0
    return count if count > 0 else max(1, (os.cpu_count() or 1) + 1 + count)


def ends_of(saved: Json | None) -> tuple[float, float] | None:
    """Undoes `schedule`."""
    return None if saved is None else (saved["start"], saved["end"])
