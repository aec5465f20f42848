"""Sets the Python package beside the program and scikit-learn, and fails if it misses a target. It needs Linux.

Usage: python_package.py TOPOLEARN
"""

import gc
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
import sklearn.cluster
from numpy.typing import NDArray

import topolearn

CLUSTERS = 100
# One fit varies by about as much as its target allows, so the medians need many.
ROUNDS = 15


def blobs(rows: int, offset: float = 0) -> NDArray[np.float32]:
    random = np.random.default_rng(0)
    centres = random.normal(offset, 2, (CLUSTERS, 50)).astype(np.float32)
    values = random.standard_normal((rows, 50), np.float32)
    values += centres[random.integers(CLUSTERS, size=rows)]
    return values


def memory(field: str) -> int:
    """Returns this process's VmRSS, or its peak VmHWM, in bytes."""
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def fit_once(path: Path) -> tuple[float, float, str]:
    """Returns the seconds of a fresh process's large fit, its further memory over the array's, and its checksum."""
    X = np.load(path)
    topolearn.KMeans(2).fit(X[:10])
    before = memory("VmRSS")
    began = time.perf_counter()
    model = topolearn.KMeans(CLUSTERS, device="cpu").fit(X)
    seconds = time.perf_counter() - began
    return seconds, (memory("VmHWM") - before) / X.nbytes, model.checksum_


def large_fit(program: str, offset: float) -> tuple[float, float]:
    """Returns the fit's median time over the program's, and its most memory over the array's."""
    ours, theirs, sizes = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows.npy")
        np.save(path, blobs(1_000_000, offset))
        flags = ["--units", str(CLUSTERS), "--scale", "none", "--device", "cpu", "--json", "-o", f"{folder}/model.topo"]
        for _ in range(ROUNDS):
            printed = subprocess.run([program, "train", "kmeans", str(path), *flags], check=True, capture_output=True)
            trained = json.loads(printed.stdout)
            with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as worker:
                seconds, size, checksum = worker.submit(fit_once, path).result()
            if checksum != trained["model"]:
                sys.exit("the package and the program trained different models")
            ours.append(seconds)
            theirs.append(trained["fit_seconds"])
            sizes.append(size)
    print(f"  package {statistics.median(ours):.3f} s, program {statistics.median(theirs):.3f} s")
    return statistics.median(ours) / statistics.median(theirs), max(sizes)


def seconds_of(call: Callable[[], object]) -> float:
    began = time.perf_counter()
    call()
    return time.perf_counter() - began


def one_row() -> float:
    """Returns the median time to predict a row, over scikit-learn's."""
    X = blobs(10_000)
    ours = topolearn.KMeans(CLUSTERS).fit(X)
    theirs = sklearn.cluster.KMeans(CLUSTERS, init=ours.cluster_centers_.astype(np.float32), max_iter=1).fit(X)
    if not (ours.predict(X[:100]) == theirs.predict(X[:100])).all():
        sys.exit("the package and scikit-learn predict different clusters")
    row = X[:1]
    own, peer = [], []
    for _ in range(ROUNDS):
        own += [seconds_of(lambda: ours.predict(row)) for _ in range(500)]
        peer += [seconds_of(lambda: theirs.predict(row)) for _ in range(500)]
    print(f"  package {statistics.median(own) * 1e6:.0f} µs, scikit-learn {statistics.median(peer) * 1e6:.0f} µs")
    return statistics.median(own) / statistics.median(peer)


def growth() -> float:
    """Returns the megabytes that a thousand fits and predictions add to a process that has warmed up."""
    large = blobs(200_000)
    X = large[:500]
    frame = pd.DataFrame(X[:60, :5], columns=list("abcde")).assign(town=["Leeds", "York"] * 30)
    y = X[:60, 0] > 0

    def fit_and_predict(rounds: int) -> int:
        for _ in range(rounds):
            topolearn.KMeans(50, max_iter=3).fit(X).transform(X)
            topolearn.SMNNClassifier(scale="standard", epochs=1, locality=0.1).fit(frame, y).predict_proba(frame)
        gc.collect()
        # A large fit ends by handing Go's garbage back to the system, which leaves only what is still held.
        topolearn.KMeans(1).fit(large)
        return memory("VmRSS")

    before = fit_and_predict(300)
    return (fit_and_predict(1000) - before) / 1e6


def main() -> None:
    figures = {"growth over a thousand fits, MB": (growth(), 2.0), "one row, over scikit-learn": (one_row(), 1.0)}
    # Rows far from the origin are centred in a copy, and those round it are used in place.
    for name, offset in {"round the origin": 0, "far from it": 100}.items():
        seconds, size = large_fit(sys.argv[1], offset)
        figures[f"1M x 50 {name}: time, over the program's"] = (seconds, 1.1)
        figures[f"1M x 50 {name}: further memory, over the array's"] = (size, 1.2)
    for name, (figure, most) in figures.items():
        print(f"{name}: {figure:.2f} (at most {most})")
    if not all(figure <= most for figure, most in figures.values()):
        sys.exit("a target was missed")


if __name__ == "__main__":
    main()
