"""Times SciPy's Delaunay triangulation (Qhull), and prints its seconds and a fingerprint.

usage: delaunay.py POINTS.npy

The fingerprint is the sum, over the simplices, of the product of one more than
each vertex's number, modulo 2^52: the same in any order of either.
"""

import sys
import time

import numpy as np
from scipy.spatial import Delaunay


def main(path: str) -> None:
    points = np.load(path)
    start = time.perf_counter()
    simplices = Delaunay(points).simplices
    seconds = time.perf_counter() - start
    print(seconds, int((simplices.astype(np.uint64) + np.uint64(1)).prod(axis=1).sum()) % 2**52)


if __name__ == "__main__":
    main(sys.argv[1])
