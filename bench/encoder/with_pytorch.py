"""Trains topolearn's deep STM in PyTorch, and prints its seconds and its anchor accuracy.

The arguments are MNIST's folder and the number of threads. A trained map's settings come on standard input.
"""

import gzip
import json
import math
import sys
import time
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

SIDE = 28
PIXELS = SIDE * SIDE
# These are the constants of engine/stm/encoder_*.go.
SHIFT, TILT = 0.06, 0.12
DECODER_WEIGHT, REPULSION = 1.5, 0.9
USUAL_INPUTS, MOST_HASTE = 512, 5
WARMING_SHARE, WEIGHT_DECAY = 0.05, 0.1
CONSCIENCE, REMEMBERED_WINS = 4.0, 20


def read(folder: Path, part: str) -> tuple[Tensor, Tensor]:
    """Return images as rows of bytes, and their digits."""

    def values(name: str, header: int) -> Tensor:
        contents = gzip.decompress((folder / f"{part}-{name}-ubyte.gz").read_bytes())
        return torch.from_numpy(np.frombuffer(contents, np.uint8, offset=header).copy())

    return values("images-idx3", 16).view(-1, PIXELS), values("labels-idx1", 8).long()


def perceptron(widths: list[int]) -> Any:
    """Return dense layers with rectifiers between them."""
    layers: list[Any] = []
    for inputs, outputs in pairwise(widths):
        layers += [nn.Linear(inputs, outputs), nn.ReLU(inplace=True)]
    return nn.Sequential(*layers[:-1])


def jittered(rows: Tensor) -> Tensor:
    """Shift and tilt each image a little."""
    count = len(rows)
    # The image spans -1 to 1, so its side is 2.
    maps = torch.eye(2, 3) + (2 * torch.rand(count, 2, 3) - 1) * torch.tensor([TILT, TILT, 2 * SHIFT])
    places = functional.affine_grid(maps, [count, 1, SIDE, SIDE], align_corners=False)
    images = functional.grid_sample(rows.view(count, 1, SIDE, SIDE), places, padding_mode="border", align_corners=False)
    return images.view(count, PIXELS)


class DeepMap:
    """An autoencoder with an STM on its codes."""

    def __init__(self, settings: dict[str, Any], images: Tensor, digits: Tensor) -> None:
        self.settings = settings
        self.gain = 1 / float(images[:4096].float().square().mean().sqrt())
        self.encoder = perceptron([PIXELS, *settings["encoder"]])
        self.decoder = perceptron([*reversed(settings["encoder"]), PIXELS])
        grid = settings["grid"]
        units = torch.cartesian_prod(torch.arange(grid["rows"]), torch.arange(grid["columns"])).float()
        self.apart = torch.cdist(units, units).square()
        anchors = torch.tensor([settings["anchors"][str(digit)] for digit in range(10)]).float()
        from_anchor = torch.cdist(anchors, units).square()
        self.regions = from_anchor.argmin(0)
        self.psi = torch.exp((from_anchor.amin(0) - from_anchor) / (2 * settings["anchor_sigma"] ** 2))
        self.barred = torch.where(self.psi < 0.5, math.inf, 0)
        self.wins = torch.ones(len(units))
        firsts = torch.stack([(digits == digit).nonzero()[unit, 0] for unit, digit in enumerate(self.regions)])
        self.prototypes = self.encode(images[firsts]).requires_grad_()

    def encode(self, images: Tensor) -> Tensor:
        """Return some images' codes."""
        with torch.no_grad():
            return torch.cat([self.encoder(part * self.gain) for part in images.split(1024)])

    def operator(self, squared: Tensor, digits: Tensor, sigma: float) -> Tensor:
        """Return h, which sums to 1 for each row."""
        self.wins = 1 + math.exp(-len(digits) / (REMEMBERED_WINS * len(self.wins))) * (self.wins - 1)
        winners = (squared + CONSCIENCE * self.wins.log() + self.barred[digits]).argmin(1)
        self.wins += torch.bincount(winners, minlength=len(self.wins))
        h = torch.exp(self.apart[winners] / (-2 * sigma**2)) * self.psi[digits]
        return h / h.sum(1, keepdim=True)

    def loss(self, images: Tensor, digits: Tensor, sigma: float) -> Any:
        """Return a batch's loss."""
        rows = images * self.gain
        codes = self.encoder(jittered(rows))
        outputs = self.decoder(codes)
        misses = functional.mse_loss(torch.where(images == 0, outputs.relu(), outputs), rows, reduction="sum")
        norms = codes.square().sum(1, keepdim=True) + self.prototypes.square().sum(1)
        squared = torch.addmm(norms, codes, self.prototypes.T, alpha=-2)
        h = self.operator(squared.detach(), digits, sigma)
        crowding = torch.logsumexp(squared / -2, 1).sum()
        return DECODER_WEIGHT / PIXELS * misses + (h * squared).sum() / 2 + REPULSION * crowding

    def train(self, images: Tensor, digits: Tensor) -> None:
        """Run all the epochs."""
        size, radii = self.settings["batch_size"], self.settings["sigma"]
        groups: list[dict[str, Any]] = [{"params": [self.prototypes], "weight_decay": 0, "haste": MOST_HASTE}]
        for layer in [*self.encoder[::2], *self.decoder[::2]]:
            haste = min(MOST_HASTE, math.sqrt(USUAL_INPUTS / layer.in_features))
            groups.append({"params": layer.parameters(), "weight_decay": WEIGHT_DECAY, "haste": haste})
        solver = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
        batches = [rows for _ in range(self.settings["epochs"]) for rows in torch.randperm(len(images)).split(size)]
        for step, rows in enumerate(batches):
            done = step / len(batches)
            rate = self.settings["rate"]["start"] * (1 - done) * min(1, (step + 1) / len(batches) / WARMING_SHARE)
            for group in solver.param_groups:
                group["lr"] = group["haste"] * rate
            solver.zero_grad()
            self.loss(images[rows], digits[rows], radii["start"] * (radii["end"] / radii["start"]) ** done).backward()
            solver.step()

    def place(self, images: Tensor) -> Tensor:
        """Return the digit of the region where each image lands."""
        return self.regions[torch.cdist(self.encode(images), self.prototypes.detach()).argmin(1)]


def main(folder: Path, threads: int) -> None:
    torch.set_num_threads(threads)
    # Subnormal numbers would slow PyTorch down.
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    settings = json.load(sys.stdin)
    images, digits = read(folder, "train")
    # The first solver imports much of PyTorch, which is not training.
    torch.optim.AdamW([torch.zeros(1, requires_grad=True)], fused=True)
    began = time.perf_counter()
    model = DeepMap(settings, images, digits)
    model.train(images, digits)
    model.place(images)
    seconds = time.perf_counter() - began
    images, digits = read(folder, "t10k")
    print(json.dumps({"seconds": seconds, "accuracy": float((model.place(images) == digits).float().mean())}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
