"""Trains scikit-learn's k-means on sparse rows for bench/sparse, and prints its time as JSON.

usage: sparse_kmeans.py FOLDER VALUES_PER_ROW EPOCHS ALGORITHM TYPE

FOLDER has start.npy, and the rows as bare arrays in the files indices and values.
The file prototypes there gets the result, as bare float32 values.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import sklearn
from scipy.sparse import csr_matrix
from sklearn.cluster import KMeans


def main() -> None:
    folder = Path(sys.argv[1])
    algorithm, number_type = sys.argv[4:]
    start = np.load(folder / "start.npy").astype(number_type)
    values = np.fromfile(folder / "values", "<f4").astype(number_type)
    starts = np.arange(0, len(values) + 1, int(sys.argv[2]), dtype=np.int32)
    rows = csr_matrix((values, np.fromfile(folder / "indices", "<i4"), starts), (len(starts) - 1, start.shape[1]))
    sklearn.set_config(assume_finite=True)
    epochs = int(sys.argv[3])
    model = KMeans(len(start), init=start, n_init=1, max_iter=epochs, tol=0, copy_x=False, algorithm=algorithm)
    began = time.perf_counter()
    model.fit(rows)
    seconds = time.perf_counter() - began
    model.cluster_centers_.astype("<f4").tofile(folder / "prototypes")
    print(json.dumps({"fit_seconds": seconds, "epochs": model.n_iter_}))


if __name__ == "__main__":
    main()
