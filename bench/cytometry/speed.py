"""Times topolearn beside flowsom, from raw FCS files to the table of samples by segments.

Each side reads made-up files, compensates them, applies logicle, trains a 10x10 map and cuts it
into segments. Topolearn's time is that of two whole processes. The peer's leaves out its imports
and the compiling of its code. A side's time counts only if its segments match the true populations.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

import flowio
import numpy as np
from sides import Array, Labels, Topolearn, flowsom_segments, logicle, read_events
from sklearn.metrics import adjusted_rand_score

FILES = 10
MARKERS = 20
POPULATIONS = 12
TOP, WIDTH, DECADES = 262144, 1, 4.5
LEAST_AGREEMENT = 0.9
LEAST_RATIO = 5


def write_samples(folder: Path, cells: int) -> tuple[list[Path], Labels]:
    """Return files that each have their own spillover and their own mix, and every cell's population."""
    random = np.random.default_rng(1)
    brightness = 10 ** random.uniform(3, 4.7, (POPULATIONS, MARKERS)) * (random.random((POPULATIONS, MARKERS)) < 0.35)
    usual_shares = 0.7 ** np.arange(POPULATIONS)
    detectors = [f"FL{k}-A" for k in range(MARKERS)]
    apart = np.abs(np.subtract.outer(np.arange(MARKERS), np.arange(MARKERS)))
    paths, populations = [], []
    for sample in range(FILES):
        population = random.choice(POPULATIONS, cells // FILES, p=random.dirichlet(100 * usual_shares))
        dyes = brightness[population] * random.lognormal(0, 0.45, (len(population), MARKERS))
        spillover = np.where(apart == 0, 1, random.uniform(0, 0.6, apart.shape) * 0.4**apart)
        light = dyes @ spillover
        # The noise of counting photons is what spreads compensated values below 0.
        measured = random.normal(light, np.sqrt(60**2 + 4 * light))
        scatter = random.normal(80000, 15000, (len(population), 2))
        events = np.column_stack([np.arange(len(population)), scatter, measured])
        paths.append(folder / f"sample-{sample}.fcs")
        with paths[-1].open("wb") as file:
            flowio.create_fcs(
                file,
                events.ravel().tolist(),
                ["Time", "FSC-A", "SSC-A", *detectors],
                opt_channel_names=["", "", "", *(f"CD{k + 1}" for k in range(MARKERS))],
                metadata_dict={"spillover": ",".join(map(str, [MARKERS, *detectors, *spillover.ravel()]))},
            )
        populations.append(population)
    return paths, np.concatenate(populations)


class Stopwatch:
    """Counts the seconds that pass, and those of the CPU in this process and its children."""

    def __init__(self) -> None:
        self.start = self.now()

    @staticmethod
    def now() -> Array:
        used = os.times()
        return np.array([time.perf_counter(), used.user + used.system + used.children_user + used.children_system])

    def read(self) -> Array:
        return self.now() - self.start


def time_topolearn(ours: Topolearn, paths: list[Path]) -> Array:
    watch = Stopwatch()
    preparation = ["--columns", "CD*", "--compensate", "--transform", f"logicle:{TOP}:{WIDTH}:{DECADES}:CD*"]
    ours.train("som", paths, *preparation, "--grid", "10x10", "--segments", POPULATIONS, "--linkage", "average")
    table = ours.table("profile", paths, "--group", "file", "--wide", "--device", "cpu")
    seconds = watch.read()
    if len(table) != FILES:
        raise SystemExit(f"the table has {len(table)} samples")
    return seconds


def time_flowsom(paths: list[Path], batch: bool) -> tuple[Array, Array, Labels]:
    """Return the seconds in all, those before the map, and the segments."""
    # This has numba compile the package's loops.
    flowsom_segments(np.random.default_rng(0).random((2000, MARKERS)), POPULATIONS, 1, batch)
    watch = Stopwatch()
    samples = [logicle(read_events(path, compensate=True)[0][:, -MARKERS:], TOP, WIDTH, DECADES) for path in paths]
    preparing = watch.read()
    segments = flowsom_segments(np.concatenate(samples), POPULATIONS, 1, batch)
    return watch.read(), preparing, segments


def report(side: str, seconds: Array, populations: Labels, segments: Labels) -> None:
    agreement = adjusted_rand_score(populations, segments)
    print(f"{side:10} {seconds[0]:6.2f} s, {seconds[1]:6.2f} s of CPU, agreement {agreement:.3f}", flush=True)
    if not agreement >= LEAST_AGREEMENT:
        raise SystemExit(f"that is under {LEAST_AGREEMENT}, so the time does not count")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topolearn", type=Path)
    parser.add_argument("--cells", type=int, default=1_000_000)
    parser.add_argument("--batch", action="store_true", help="time flowsom's batch estimator, not its default")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        paths, populations = write_samples(Path(folder), args.cells)
        ours = Topolearn(args.topolearn, Path(folder))
        seconds = time_topolearn(ours, paths)
        report("topolearn", seconds, populations, ours.segments(paths))
        theirs, preparing, segments = time_flowsom(paths, args.batch)
        report("flowsom", theirs, populations, segments)
    ratio, ratio_of_cpu = theirs / seconds
    print(f"FlowIO and FlowUtils take {preparing[0] / theirs[0]:.0%} of flowsom's time")
    print(f"topolearn is {ratio:.1f} times as fast, and {ratio_of_cpu:.1f} times by the CPU's seconds")
    if not ratio >= LEAST_RATIO:
        raise SystemExit(f"that is under {LEAST_RATIO}")


if __name__ == "__main__":
    main()
