"""Write minisom.json: one batch and one online epoch of MiniSom on a small table.

Run it from this folder. ORDER is the order in which topolearn's default seed
visits twelve rows in its first epoch; the Go test checks that it still is.
"""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from minisom import MiniSom

ORDER = [1, 0, 7, 2, 11, 3, 5, 6, 4, 10, 9, 8]
GRID_ROWS, GRID_COLUMNS, FEATURES = 3, 4, 2
SIGMA, RATE = 1.25, 0.375

random = np.random.default_rng(1)
rows = random.uniform(0, 4, (len(ORDER), FEATURES)).round(2)
start = random.uniform(0, 4, (GRID_ROWS * GRID_COLUMNS, FEATURES)).round(2)


def started(rate: float) -> Any:
    """Return a map at the start, with a constant rate and radius."""
    som = MiniSom(GRID_ROWS, GRID_COLUMNS, FEATURES, sigma=SIGMA, learning_rate=rate)
    som._learning_rate_decay_function = som._sigma_decay_function = lambda value, *_: value
    som._weights = start.reshape(GRID_ROWS, GRID_COLUMNS, FEATURES).copy()
    return som


batch, online = started(1), started(RATE)
batch.train_batch_offline(rows, 1)
online.train(rows[ORDER], len(ORDER))
result = {
    "minisom": version("minisom"),
    "sigma": SIGMA,
    "rate": RATE,
    "order": ORDER,
    "rows": rows.tolist(),
    "start": start.tolist(),
    "batch": batch.get_weights().ravel().tolist(),
    "online": online.get_weights().ravel().tolist(),
}
lines = ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in result.items())
Path("minisom.json").write_text("{\n" + lines + "\n}\n")
