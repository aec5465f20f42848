"""The two sides of the cytometry comparisons: the topolearn program, and FlowIO, FlowUtils and flowsom."""

import csv
import io
import subprocess
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import flowio
import flowutils
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Labels = NDArray[Any]


class Topolearn:
    """Runs the program, and keeps its model in a folder."""

    def __init__(self, program: Path, folder: Path) -> None:
        self.program = program.resolve()
        self.model = folder / "cells.topo"

    def run(self, *args: object) -> str:
        done = subprocess.run([self.program, *map(str, args)], capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise SystemExit(done.stderr)
        return done.stdout

    def train(self, kind: str, files: Sequence[Path], *flags: object) -> None:
        self.run("train", kind, *files, *flags, "--device", "cpu", "-o", self.model)

    def table(self, command: str, files: Sequence[Path], *flags: object) -> list[dict[str, str]]:
        return list(csv.DictReader(io.StringIO(self.run(command, self.model, *files, *flags))))

    def segments(self, files: Sequence[Path]) -> Labels:
        return np.array([line["segment"] for line in self.table("predict", files)])


def read_events(path: Path, compensate: bool) -> tuple[Array, list[str]]:
    """Return a file's events on a linear scale, and each channel's marker or else its detector."""
    file = flowio.FlowData(path, ignore_offset_error=True, nextdata_offset=0)
    events = file.as_array()
    if compensate:
        matrix, detectors = flowutils.compensate.get_spill(file.text.get("spillover") or file.text["spill"])
        events = flowutils.compensate.compensate(events, matrix, [file.pnn_labels.index(name) for name in detectors])
    names = [marker.strip() or detector for marker, detector in zip(file.pns_labels, file.pnn_labels, strict=True)]
    return events, names


def logicle(events: Array, top: float, width: float, decades: float) -> Array:
    """Put every column on the one scale."""
    columns = list(range(events.shape[1]))
    return np.asarray(flowutils.transforms.logicle(events, columns, t=top, w=width, m=decades, a=0))


def flowsom_segments(events: Array, segments: int, seed: int, batch: bool = False) -> Labels:
    """Return each cell's metacluster on the package's default map, of 10x10 units."""
    # These take seconds to load, which the check of values is spared.
    import anndata
    import flowsom
    from loguru import logger

    logger.disable("flowsom")
    warnings.simplefilter("ignore", FutureWarning)
    model = flowsom.models.BatchFlowSOMEstimator if batch else flowsom.models.FlowSOMEstimator
    cells = anndata.AnnData(events.astype(np.float32))
    return np.asarray(flowsom.FlowSOM(cells, n_clusters=segments, model=model, seed=seed).metacluster_labels)
