"""Trains one peer's k-means or SOM for bench/compare, and prints its time as JSON.

Each peer imports only its own library, so that its peak memory is its own.
"""

import argparse
import json
import time
from collections.abc import Callable
from importlib.metadata import version

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
# A fit returns the prototypes and the number of epochs that it ran.
Fit = Callable[[], tuple[Matrix, int]]


def scikit_learn(rows: Matrix, start: Matrix, call: argparse.Namespace) -> tuple[Fit, str]:
    from sklearn.cluster import KMeans

    def fit() -> tuple[Matrix, int]:
        model = KMeans(len(start), init=start, n_init=1, max_iter=call.epochs, tol=0, algorithm=call.mode, copy_x=False)
        model.fit(rows)
        return model.cluster_centers_, model.n_iter_

    return fit, version("scikit-learn")


def faiss_kmeans(rows: Matrix, start: Matrix, call: argparse.Namespace) -> tuple[Fit, str]:
    import faiss

    def fit() -> tuple[Matrix, int]:
        # By default faiss would train on 256 rows a centre.
        model = faiss.Kmeans(rows.shape[1], len(start), niter=call.epochs, max_points_per_centroid=len(rows))
        model.cp.check_input_data_for_NaNs = False
        model.train(rows, init_centroids=start)
        return model.centroids, len(model.iteration_stats)

    return fit, f"{faiss.__version__} {faiss.get_compile_options()}".strip()


def minisom(rows: Matrix, start: Matrix, call: argparse.Namespace) -> tuple[Fit, str]:
    from minisom import MiniSom

    def geometric(first: float, last: float) -> Callable[[float, int, int], float]:
        return lambda _, epoch, epochs: float(first * (last / first) ** (epoch / max(1, epochs - 1)))

    def fit() -> tuple[Matrix, int]:
        side = round(len(start) ** 0.5)
        # The batch step blends by the rate, so only a rate of 1 is the plain mean.
        rate = geometric(1, 1) if call.mode == "batch" else geometric(*call.rate)
        model = MiniSom(side, side, rows.shape[1], decay_function=rate, random_seed=1)
        # MiniSom has no public way to take a start or a radius's schedule.
        model._weights = start.reshape(side, side, -1).copy()
        model._sigma_decay_function = geometric(*call.sigma)
        # Its grid's type is that of the neighbourhood, and float32 is the faster.
        model._xx, model._yy = model._xx.astype(np.float32), model._yy.astype(np.float32)
        if call.mode == "batch":
            model.train_batch_offline(rows, call.epochs)
        else:
            model.train(rows, call.epochs, random_order=True, use_epochs=True)
        return model.get_weights().reshape(start.shape), call.epochs

    return fit, version("minisom")


PEERS = {"scikit-learn": scikit_learn, "faiss": faiss_kmeans, "MiniSom": minisom}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument("mode", help="lloyd or elkan; batch or online")
    parser.add_argument("rows", help="a float32 .npy file")
    parser.add_argument("start", help="the same, with a prototype a row")
    parser.add_argument("output", help="where to write the prototypes, as bare float32 values")
    parser.add_argument("epochs", type=int)
    parser.add_argument("--sigma", type=float, nargs=2)
    parser.add_argument("--rate", type=float, nargs=2)
    call = parser.parse_args()
    fit, release = PEERS[call.peer](np.load(call.rows), np.load(call.start), call)
    began = time.perf_counter()
    prototypes, epochs = fit()
    seconds = time.perf_counter() - began
    prototypes.astype("<f4").tofile(call.output)
    print(json.dumps({"fit_seconds": seconds, "epochs": epochs, "version": release}))


if __name__ == "__main__":
    main()
