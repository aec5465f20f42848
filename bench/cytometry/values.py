"""Checks the values that topolearn reads, compensates and puts on the logicle scale, against FlowIO and FlowUtils.

usage: values.py TOPOLEARN FILE...
"""

import sys
import tempfile
from pathlib import Path

import flowio
import numpy as np
from sides import Array, Topolearn, logicle, read_events

# Events are held as float32 where their file has no more digits than that.
ROUNDING = 2.0**-23
SCALES = [(262144, 0.5, 4.5), (10000, 1.25, 4)]


def prepared(ours: Topolearn, path: Path, channels: int, *flags: str) -> Array:
    """Return every channel as a model with those flags sees it."""
    ours.train("kmeans", [path], "--units", 1, "--scale", "none", "--columns", f"pos:1..pos:{channels}", *flags)
    return np.array([list(line.values())[-channels:] for line in ours.table("transform", [path])], float)


def error(got: Array, want: Array, least_size: float) -> float:
    """Return the largest difference, as a share of the value or of the least size."""
    return float(np.max(np.abs(got - want) / np.maximum(np.abs(want), least_size)))


def errors_of(ours: Topolearn, path: Path) -> dict[str, float]:
    events, names = read_events(path, compensate=False)
    errors = {"values": error(prepared(ours, path, len(names)), events, 1e-30)}
    keywords = flowio.FlowData(path, only_text=True, nextdata_offset=0).text
    matrix = (keywords.get("spillover") or keywords.get("spill") or "0").split(",")
    flags = []
    # Some instruments list the channels and give no numbers.
    if len(matrix) > 1 + int(matrix[0]):
        flags = ["--compensate"]
        events, _ = read_events(path, compensate=True)
        errors["compensated"] = error(prepared(ours, path, len(names), *flags), events, 1e-6)
    for top, width, decades in SCALES:
        got = prepared(ours, path, len(names), *flags, "--transform", f"logicle:{top}:{width}:{decades}:*")
        errors[f"logicle {width}"] = error(got, logicle(events, top, width, decades), 1)
    return errors


def main(program: Path, paths: list[Path]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for path in paths:
            errors = errors_of(Topolearn(program, Path(folder)), path)
            print(f"{path.name}:", ", ".join(f"{name} {size:.1e}" for name, size in errors.items()))
            if not all(size <= ROUNDING for size in errors.values()):
                raise SystemExit(f"that is more than rounding, {ROUNDING:.1e}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])
