"""Sets topolearn's segments and flowsom's beside the gates of FlowSOM's own sample, by the adjusted Rand index.

usage: gates.py TOPOLEARN FOLDER

FOLDER holds 68983.fcs, and gates.txt.gz with each cell's population or NA. Every cell is
trained on, and those with a population are scored.
"""

import gzip
import sys
import tempfile
from pathlib import Path

import numpy as np
from sides import Topolearn, flowsom_segments, logicle, read_events
from sklearn.metrics import adjusted_rand_score

MARKERS = ["CD8", "TCRyd", "TCRb", "NK1/1", "CD4", "CD19", "CD3"]
SEGMENTS = 8
SEEDS = range(1, 11)
FLOOR = 0.93


def main(program: Path, data: Path) -> None:
    path = data / "68983.fcs"
    gates = np.array(gzip.decompress((data / "gates.txt.gz").read_bytes()).decode().splitlines())
    gated = gates != "NA"
    events, names = read_events(path, compensate=True)
    # This is the scale that FlowSOM applies unless told otherwise.
    events = logicle(events[:, [names.index(marker) for marker in MARKERS]], 262144, 0.5, 4.5)
    markers = ",".join(MARKERS)
    scores: dict[str, list[float]] = {"topolearn": [], "flowsom": []}
    with tempfile.TemporaryDirectory() as folder:
        ours = Topolearn(program, Path(folder))
        for seed in SEEDS:
            flags = ["--columns", markers, "--compensate", "--transform", f"logicle:{markers}", "--seed", seed]
            ours.train("som", [path], *flags, "--grid", "10x10", "--segments", SEGMENTS, "--linkage", "average")
            found = {"topolearn": ours.segments([path]), "flowsom": flowsom_segments(events, SEGMENTS, seed)}
            for side, segments in found.items():
                scores[side].append(adjusted_rand_score(gates[gated], segments[gated]))
    for side, each in scores.items():
        print(f"{side:10} mean {np.mean(each):.3f}, from {min(each):.3f} to {max(each):.3f} over {len(each)} seeds")
    if not np.mean(scores["topolearn"]) >= FLOOR:
        raise SystemExit(f"topolearn is under {FLOOR}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
