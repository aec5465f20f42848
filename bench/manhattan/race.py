"""Times a batch SOM with Manhattan distance on MNIST, beside MiniSom and R kohonen. `make bench-manhattan` runs it.

It fails unless topolearn's winners are those of SciPy's cdist, every side's map is about as good,
and the target is met.
"""

import argparse
import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from minisom import MiniSom
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

Array = NDArray[np.float64]

ROWS, SIDE, EPOCHS, RUNS = 10_000, 10, 10, 3
LEAST_RATIO = 20
# The sides' neighbourhoods shrink by different steps.
AGREEMENT = 0.05


def run(*words: object) -> str:
    return subprocess.run([str(word) for word in words], check=True, stdout=subprocess.PIPE, text=True).stdout


def time_ours(program: str, folder: Path) -> tuple[float, Array]:
    model = folder / "model.topo"
    train = [program, "train", "som", folder / "rows.npy", "--init", folder / "start.npy", "--metric", "manhattan"]
    train += ["--grid", f"{SIDE}x{SIDE}", "--kernel", "bubble", "--sigma", "3:0", "--epochs", EPOCHS]
    train += ["--scale", "none", "--device", "cpu", "--json", "-o", model]
    seconds = min(json.loads(run(*train))["fit_seconds"] for _ in range(RUNS))
    run(program, "export", model, "prototypes", "-o", folder / "prototypes.npy")
    run(program, "predict", model, folder / "rows.npy", "-o", folder / "winners.csv")
    return seconds, np.load(folder / "prototypes.npy").astype(float)


def time_minisom(rows: Array, start: Array) -> tuple[float, Array]:
    model = MiniSom(
        SIDE,
        SIDE,
        rows.shape[1],
        sigma=3,
        learning_rate=1,
        decay_function=lambda rate, _epoch, _epochs: rate,
        neighborhood_function="bubble",
        activation_distance="manhattan",
    )
    # MiniSom has no public way to take a start or a radius's schedule. It is the faster in float32.
    model._weights = start.reshape(SIDE, SIDE, -1).astype(np.float32)
    # Its bubble leaves out its edge, so at a radius under 1 only the winner moves, as in the others' last epochs.
    model._sigma_decay_function = lambda sigma, epoch, epochs: sigma * (1 - epoch / epochs)
    narrow = rows.astype(np.float32)
    began = time.perf_counter()
    model.train_batch_offline(narrow, EPOCHS)
    return time.perf_counter() - began, model.get_weights().reshape(start.shape).astype(float)


def time_kohonen(rscript: str, folder: Path, rows: Array, start: Array) -> tuple[float, Array]:
    rows.tofile(folder / "rows.f64")
    start.tofile(folder / "start.f64")
    script = Path(__file__).with_name("kohonen.R")
    seconds = float(run(rscript, script, folder, rows.shape[1], SIDE, EPOCHS, os.cpu_count()))
    return seconds, np.fromfile(folder / "prototypes.f64").reshape(start.shape)


def race(call: argparse.Namespace, folder: Path) -> list[str]:
    """Return what was missed."""
    with gzip.open(call.data / "mnist" / "train-images-idx3-ubyte.gz") as file:
        rows = np.frombuffer(file.read(), np.uint8, offset=16).reshape(-1, 784)[:ROWS].astype(float)
    start = rows[: SIDE * SIDE]
    np.save(folder / "rows.npy", rows.astype(np.float32))
    np.save(folder / "start.npy", start)

    seconds, prototypes = time_ours(call.program, folder)
    distances = cdist(rows, prototypes, "cityblock")
    differing = int((pd.read_csv(folder / "winners.csv")["unit"] != distances.argmin(axis=1)).sum())
    if differing:
        return [f"{differing} winners are not SciPy's"]
    error = distances.min(axis=1).mean()
    print(f"topolearn {seconds:7.3f} s  error {error:.0f}  all {ROWS} winners are SciPy's")

    misses = []
    peers = {"MiniSom": time_minisom(rows, start), "kohonen": time_kohonen(call.rscript, folder, rows, start)}
    for name, (their_seconds, theirs) in peers.items():
        their_error = cdist(rows, theirs, "cityblock").min(axis=1).mean()
        if not abs(their_error / error - 1) <= AGREEMENT:
            misses.append(f"{name}'s map has the error {their_error:.0f}, so its time is not comparable")
            continue
        ratio = their_seconds / seconds
        print(f"{name:9} {their_seconds:7.3f} s  error {their_error:.0f}  {ratio:.1f}x")
        if not ratio >= LEAST_RATIO:
            misses.append(f"topolearn is {ratio:.1f} times as fast as {name}, and the target is {LEAST_RATIO}")
    return misses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="topolearn")
    parser.add_argument("--rscript", default="Rscript", help="an Rscript that has kohonen")
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds mnist")
    with tempfile.TemporaryDirectory() as folder:
        misses = race(parser.parse_args(), Path(folder))
    if misses:
        sys.exit("\n".join(misses))


if __name__ == "__main__":
    main()
