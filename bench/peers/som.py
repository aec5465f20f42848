"""Trains a peer's square SOM for bench/compare, and prints its time as JSON.

Each peer imports only its own library, so that its peak memory is its own.
"""

import argparse
import json
import time
from collections.abc import Callable
from importlib.metadata import version

import numpy as np
from numpy.typing import NDArray

# Rows, or a grid of prototypes.
Array = NDArray[np.float32]
Fit = Callable[[], Array]

# torchsom learns in mini-batches. A unit moves about this share of the way to each batch's weighted mean.
TORCHSOM_STEP = 0.3
TORCHSOM_BATCH = 1000


def somoclu(rows: Array, start: Array, call: argparse.Namespace) -> Fit:
    from somoclu import Somoclu

    first, last = call.sigma
    # Its radius would reach radiusN only in the epoch after the last.
    beyond = last * (last / first) ** (1 / max(1, call.epochs - 1))

    def fit() -> Array:
        # It skips no work outside its cut-off, so the whole Gaussian costs no more.
        model = Somoclu(len(start), len(start), initialcodebook=start.ravel(), compactsupport=False, std_coeff=1)
        model.train(rows, call.epochs, radius0=first, radiusN=beyond, radiuscooling="exponential")
        return np.asarray(model.codebook)

    return fit


def torchsom(rows: Array, start: Array, call: argparse.Namespace) -> Fit:
    import torch
    from torchsom.core import SOM

    side = len(start)
    sigmas = np.geomspace(call.sigma[0], call.sigma[1], call.epochs)
    # It multiplies the rate by a unit's mean neighbourhood weight, so the rates divide that out.
    offsets = np.arange(side) - side // 2
    mean_weights = [(np.exp(-(offsets**2) / (2 * sigma**2)).sum() / side) ** 2 for sigma in sigmas]
    rates = TORCHSOM_STEP / np.array(mean_weights)

    def fit() -> Array:
        model = SOM(side, side, rows.shape[1], call.epochs, TORCHSOM_BATCH, search_backend="faiss", device="cpu")
        model.weights.data = torch.from_numpy(start)
        model.sigma_schedule = sigmas.tolist()
        model.lr_schedule = rates.tolist()
        model.fit(torch.from_numpy(rows), verbose=False)
        return np.asarray(model.weights.data)

    return fit


def minisom(rows: Array, start: Array, call: argparse.Namespace) -> Fit:
    from minisom import MiniSom

    def geometric(first: float, last: float) -> Callable[[float, int, int], float]:
        return lambda _, epoch, epochs: float(first * (last / first) ** (epoch / max(1, epochs - 1)))

    def fit() -> Array:
        model = MiniSom(len(start), len(start), rows.shape[1], decay_function=geometric(*call.rate), random_seed=1)
        # MiniSom has no public way to take a start or a radius's schedule.
        model._weights = start
        model._sigma_decay_function = geometric(*call.sigma)
        # Its grid's type is that of the neighbourhood, and float32 is the faster.
        model._xx = model._xx.astype(np.float32)
        model._yy = model._yy.astype(np.float32)
        model.train(rows, call.epochs, random_order=True, use_epochs=True)
        return np.asarray(model.get_weights())

    return fit


PEERS = {"Somoclu": somoclu, "torchsom": torchsom, "MiniSom": minisom}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument("rows", help="a float32 .npy file")
    parser.add_argument("start", help="the same, with a prototype a row")
    parser.add_argument("epochs", type=int)
    parser.add_argument("output", help="where to write the prototypes, as bare float32 values")
    parser.add_argument("--sigma", type=float, nargs=2, required=True)
    parser.add_argument("--rate", type=float, nargs=2, help="MiniSom's first and last")
    call = parser.parse_args()
    start = np.load(call.start)
    side = round(len(start) ** 0.5)
    fit = PEERS[call.peer](np.load(call.rows), start.reshape(side, side, -1), call)
    began = time.perf_counter()
    prototypes = fit()
    seconds = time.perf_counter() - began
    prototypes.astype("<f4").tofile(call.output)
    print(json.dumps({"fit_seconds": seconds, "epochs": call.epochs, "version": version(call.peer)}))


if __name__ == "__main__":
    main()
