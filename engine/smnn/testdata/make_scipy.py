"""Writes scipy.json: SciPy's triangulations of random points, and coordinates in them."""

import hashlib
import json

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import Delaunay

QUERIES = 12


def uniform(seed: int, count: int, width: int) -> NDArray[np.float64]:
    """Returns SplitMix64's numbers in [0, 1), as exact.Random does."""
    z = np.uint64(seed) + np.arange(1, count * width + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ z >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.asarray((z ^ z >> np.uint64(31)) >> np.uint64(11), dtype=np.float64).reshape(count, width) / 2**53


def case(count: int, width: int) -> dict[str, object]:
    triangulation = Delaunay(uniform(1, count, width))
    text = "".join(" ".join(map(str, s)) + "\n" for s in sorted(np.sort(triangulation.simplices).tolist()))
    coordinates = []
    for x in 0.25 + uniform(2, QUERIES, width) / 2:
        simplex = int(triangulation.find_simplex(x))
        assert simplex >= 0
        transform = triangulation.transform[simplex]
        values = (transform[:width] @ (x - transform[width])).tolist()
        coordinates.append(
            dict(zip(triangulation.simplices[simplex].tolist(), [*values, 1 - sum(values)], strict=True))
        )
    digest = hashlib.sha256(text.encode()).hexdigest()
    return {
        "points": count,
        "width": width,
        "simplices": triangulation.nsimplex,
        "sha256": digest,
        "coordinates": coordinates,
    }


if __name__ == "__main__":
    with open("scipy.json", "w") as file:
        json.dump([case(*shape) for shape in [(3000, 2), (1000, 3), (500, 4), (250, 5), (120, 6)]], file)
