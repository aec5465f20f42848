"""The epochs of bench/card in PyTorch: chunked, compiled, in tf32 and in bf16.

Takes its settings as JSON, reads its arrays from their folder, and prints each
precision's seconds an epoch, and the floor that the card's speed sets.
"""

import json
import math
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

# The most scores that a chunk may hold, rows x units.
CHUNK_SCORES = 1 << 28
# How far a precision's error may lie from topolearn's for its time to count.
TOLERANCE = 0.02
PRECISIONS = {"tf32": torch.float32, "bf16": torch.bfloat16}


class Workload:
    """Arrays on the device, and the least bytes and operations of an epoch."""

    bytes: int
    operations = 0

    def __init__(self, settings: dict[str, Any]) -> None:
        self.settings = settings
        self.ours = self.load("ours", "float64").float()

    def load(self, name: str, dtype: str) -> Tensor:
        values = np.fromfile(Path(self.settings["folder"], name), dtype)
        return torch.from_numpy(values).to(self.settings["device"])

    def trainer(self, dtype: torch.dtype) -> Callable[[], Tensor]:
        """Prepares the data, and returns what trains from the start."""
        raise NotImplementedError

    def error(self, parameters: Tensor) -> float:
        raise NotImplementedError


@torch.compile(dynamic=False)
def nearest(rows: Tensor, prototypes: Tensor, half_norms: Tensor) -> Tensor:
    return (half_norms - rows @ prototypes.T).argmin(1)


@torch.compile(dynamic=False)
def add_rows(sums: Tensor, counts: Tensor, rows: Tensor, winners: Tensor) -> None:
    sums.index_add_(0, winners, rows.float())
    counts.index_add_(0, winners, torch.ones_like(winners, dtype=counts.dtype))


def spread(blur: Tensor, values: Tensor) -> Tensor:
    side = len(blur)
    along_rows = blur @ values.view(side, side, -1)
    return (blur @ along_rows.view(side, -1)).view(side * side, -1)


class Map(Workload):
    def __init__(self, settings: dict[str, Any]) -> None:
        super().__init__(settings)
        columns, offset = settings["columns"], settings["offset"]
        stored = self.load("rows", "uint8" if offset else "float32")
        self.rows = (stored.float() - offset).view(-1, columns)
        self.start = self.load("start", "float32").view(-1, columns)
        axes = self.load("axes", "float64").float().view(settings["epochs"], -1)
        places = torch.arange(axes.shape[1], device=axes.device)
        self.blurs = axes[:, (places[:, None] - places).abs()]
        self.bytes = stored.nbytes
        self.operations = 2 * len(self.rows) * self.start.numel()

    def trainer(self, dtype: torch.dtype) -> Callable[[], Tensor]:
        # Chunks of one size are compiled once.
        count = math.ceil(len(self.rows) * len(self.start) / CHUNK_SCORES)
        while len(self.rows) % count:
            count += 1
        chunks = self.rows.to(dtype).chunk(count)

        def train() -> Tensor:
            prototypes = self.start
            for blur in self.blurs:
                sums = torch.zeros_like(prototypes)
                counts = prototypes.new_zeros(len(prototypes))
                narrow, half_norms = (
                    prototypes.to(dtype),
                    prototypes.square().sum(1) / 2,
                )
                for chunk in chunks:
                    add_rows(sums, counts, chunk, nearest(chunk, narrow, half_norms))
                weights = spread(blur, counts[:, None])
                prototypes = torch.where(weights > 1e-30, spread(blur, sums) / weights, prototypes)
            return prototypes

        return train

    def error(self, parameters: Tensor) -> float:
        distances = torch.cdist(self.rows[:10_000], parameters.view_as(self.start))
        return float(distances.min(1).values.square().mean())


def logits(weights: Tensor, vertices: Tensor, values: Tensor) -> Tensor:
    return (weights[vertices] * values[..., None]).sum(1)


@torch.compile(dynamic=False)
def descend(weights: Tensor, vertices: Tensor, values: Tensor, labels: Tensor, steps: Tensor) -> tuple[Tensor, Tensor]:
    """Returns the weights after one batch, and its loss."""
    logs = logits(weights, vertices, values).log_softmax(1)
    own = labels[:, None] == torch.arange(weights.shape[1], device=labels.device)
    terms = values[..., None] * (logs.exp() - own.float())[:, None]
    gradient = torch.zeros_like(weights).index_add(0, vertices.flatten(), terms.flatten(0, 1))
    return weights - steps[:, None] * gradient, -(logs * own).sum()


class Network(Workload):
    def __init__(self, settings: dict[str, Any]) -> None:
        super().__init__(settings)
        self.labels = self.load("labels", "int32")
        self.vertices = self.load("vertices", "int32").view(len(self.labels), -1)
        values = self.load("values", "float64")
        self.values = values.float().view_as(self.vertices)
        self.zeros = torch.zeros_like(self.ours).view(-1, settings["classes"])
        self.bytes = self.labels.nbytes + self.vertices.nbytes + values.nbytes

    def trainer(self, dtype: torch.dtype) -> Callable[[], Tensor]:
        count, rate = self.settings["batches"], self.settings["rate"]
        batches = []
        for vertices, values, labels in zip(
            self.vertices.chunk(count),
            self.values.chunk(count),
            self.labels.chunk(count),
            strict=True,
        ):
            masses = values.new_zeros(len(self.zeros)).index_add(0, vertices.flatten(), values.flatten())
            batches.append(
                (
                    vertices,
                    values.to(dtype),
                    labels,
                    rate / (rate * masses / 2).clamp(min=1),
                )
            )

        def train() -> Tensor:
            weights = self.zeros
            for _ in range(self.settings["epochs"]):
                for batch in batches:
                    weights, _ = descend(weights, *batch)
            return weights

        return train

    def error(self, parameters: Tensor) -> float:
        sample = slice(10_000)
        scores = logits(parameters.view_as(self.zeros), self.vertices[sample], self.values[sample])
        return float(torch.nn.functional.cross_entropy(scores, self.labels[sample].long()))


def seconds(work: Callable[[], Tensor]) -> float:
    """Times a second run. Reading a value waits for the card."""
    work().flatten()[0].item()
    began = time.perf_counter()
    work().flatten()[0].item()
    return time.perf_counter() - began


def floor(workload: Workload, device: str) -> float:
    side, copied = (8192, 1 << 29) if device == "cuda" else (64, 1 << 16)
    square = torch.randn(side, side, device=device, dtype=torch.float16)
    block = torch.empty(copied, device=device, dtype=torch.uint8)
    operations_a_second = 2 * side**3 / seconds(lambda: square @ square)
    bytes_a_second = 2 * copied / seconds(block.clone)
    return max(workload.operations / operations_a_second, workload.bytes / bytes_a_second)


def main(settings: dict[str, Any]) -> None:
    torch.set_float32_matmul_precision("high")
    workload = Map(settings) if settings["kind"] == "map" else Network(settings)
    ours = workload.error(workload.ours)
    times = {}
    for name, dtype in PRECISIONS.items():
        train = workload.trainer(dtype)
        if abs(workload.error(train()) - ours) <= TOLERANCE * ours:
            times[name] = seconds(train) / settings["epochs"]
    print(json.dumps({"seconds": times, "floor": floor(workload, settings["device"])}))


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
