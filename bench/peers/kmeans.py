"""Trains a peer's k-means for bench/compare, and prints its times as a line of JSON.

usage: kmeans.py PEER [ROWS.npy START EPOCHS OUTPUT]

START is a .npy file with a prototype a row, or a number of units for the peer's own
start. OUTPUT gets the prototypes, as bare float32 values. With only a PEER, each line
of the input is a JSON list of those four, so that many fits share one import.
"""

import functools
import json
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]


@dataclass
class Fitted:
    prototypes: Matrix
    epochs: int
    # Returns each training row's unit.
    labels: Callable[[], Any]


# A fit takes the rows, the number of units, their start if there is one, and the epochs.
Fit = Callable[[Matrix, int, Matrix | None, int], Fitted]


def fit_estimator(estimator: Any, rows: Matrix, units: int, start: Matrix | None, epochs: int) -> Any:
    init = "k-means++" if start is None else start
    return estimator(units, init=init, n_init=1, max_iter=epochs, tol=0, copy_x=False, random_state=0).fit(rows)


def scikit_learn(algorithm: str) -> tuple[Fit, str]:
    import sklearn
    from sklearn.cluster import KMeans

    sklearn.set_config(assume_finite=True)

    def fit(rows: Matrix, units: int, start: Matrix | None, epochs: int) -> Fitted:
        model = fit_estimator(functools.partial(KMeans, algorithm=algorithm), rows, units, start, epochs)
        return Fitted(model.cluster_centers_, model.n_iter_, lambda: model.labels_)

    return fit, version("scikit-learn")


def intelex() -> tuple[Fit, str]:
    import sklearn
    from sklearnex.cluster import KMeans

    sklearn.set_config(assume_finite=True)

    def fit(rows: Matrix, units: int, start: Matrix | None, epochs: int) -> Fitted:
        model = fit_estimator(KMeans, rows, units, start, epochs)
        if not hasattr(model, "_onedal_estimator"):
            sys.exit("scikit-learn-intelex fell back to scikit-learn's own code.")
        return Fitted(model.cluster_centers_, model.n_iter_, lambda: model.labels_)

    return fit, version("scikit-learn-intelex")


def faiss_kmeans() -> tuple[Fit, str]:
    import faiss

    kernels = faiss.SIMDConfig.get_level_name()
    if kernels == "NONE":
        sys.exit("This faiss uses no vector kernels: install faiss-cpu from PyPI.")

    def fit(rows: Matrix, units: int, start: Matrix | None, epochs: int) -> Fitted:
        # By default faiss would train on 256 rows a unit, and warn of fewer than 39.
        model = faiss.Kmeans(rows.shape[1], units, niter=epochs, max_points_per_centroid=len(rows))
        model.cp.min_points_per_centroid = 1
        model.cp.check_input_data_for_NaNs = False
        model.train(rows, init_centroids=start)
        return Fitted(model.centroids, len(model.iteration_stats), lambda: model.assign(rows))

    return fit, f"{faiss.__version__} {kernels}"


def super_kmeans(quantizer: str) -> tuple[Fit, str]:
    from superkmeans import SuperKMeans

    def fit(rows: Matrix, units: int, start: Matrix | None, epochs: int) -> Fitted:
        if start is not None:
            sys.exit("SuperKMeans takes no start: give a number of units.")
        # By default it would train on three tenths of the rows.
        model = SuperKMeans(
            units,
            rows.shape[1],
            hierarchical=False,
            quantizer=quantizer,
            full_precision_final_centroids=True,
            iters=epochs,
            sampling_fraction=1.0,
            max_points_per_cluster=len(rows),
        )
        prototypes = model.train(rows)
        return Fitted(prototypes, len(model.iteration_stats), lambda: model.assign_training_points(rows, prototypes))

    return fit, version("superkmeans")


# Each peer imports only its own library, so that its peak memory is its own.
PEERS: dict[str, Callable[[], tuple[Fit, str]]] = {
    "scikit-learn": functools.partial(scikit_learn, "lloyd"),
    "scikit-learn with Elkan": functools.partial(scikit_learn, "elkan"),
    "scikit-learn-intelex": intelex,
    "faiss": faiss_kmeans,
    "SuperKMeans": functools.partial(super_kmeans, "f32"),
    "SuperKMeans with RaBitQ": functools.partial(super_kmeans, "rabitq"),
}


def time_job(fit: Fit, rows_file: str, start_or_units: str, epochs: str, output: str) -> dict[str, float]:
    began = time.perf_counter()
    rows = np.load(rows_file)
    start = None if start_or_units.isdigit() else np.load(start_or_units)
    units = int(start_or_units) if start is None else len(start)
    loaded = time.perf_counter()
    model = fit(rows, units, start, int(epochs))
    fitted = time.perf_counter()
    model.labels()
    labelled = time.perf_counter()
    model.prototypes.astype("<f4").tofile(output)
    return {"fit_seconds": fitted - loaded, "job_seconds": labelled - began, "epochs": int(model.epochs)}


def main(peer: str, *job: str) -> None:
    fit, release = PEERS[peer]()
    for arguments in [job] if job else map(json.loads, sys.stdin):
        print(json.dumps({"version": release, **time_job(fit, *arguments)}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
