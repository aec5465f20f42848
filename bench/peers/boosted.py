"""Times `boosted`, the mean of five LightGBM models that each stop early on a fold of their own.

usage: boosted.py TABLE.csv THREADS

The table's last column is `class`, or `target` for a number. Rows 3, 7, 11 and so on are
held out. It prints, as JSON, the seconds of fit and predict, and the answers for those
rows. Reading the table is not timed.
"""

import json
import sys
import time
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.model_selection import KFold, StratifiedKFold

FOLDS = 5
RATE = 0.05
MOST_TREES = 2000
PATIENCE = 50


def objective(classes: int) -> dict[str, str | int]:
    if classes > 2:
        return {"objective": "multiclass", "num_class": classes}
    return {"objective": "binary" if classes else "l2"}


def fit_and_predict(
    rows: pd.DataFrame, truth: NDArray[np.float64], asked: pd.DataFrame, classes: int, threads: int
) -> NDArray[np.float64]:
    """Returns a row for each one asked: its number, or its probability of each class."""
    settings = {**objective(classes), "learning_rate": RATE, "num_threads": threads, "seed": 0, "verbose": -1}
    # Otherwise LightGBM chooses its layout by a timed trial, and its answers vary from run to run.
    settings |= {"deterministic": True, "force_col_wise": True}
    folds = (StratifiedKFold if classes else KFold)(FOLDS, shuffle=True, random_state=0)
    answers = []
    for kept, held in folds.split(rows, truth):
        train = lightgbm.Dataset(rows.iloc[kept], truth[kept])
        check = train.create_valid(rows.iloc[held], truth[held])
        stop = lightgbm.early_stopping(PATIENCE, verbose=False)
        trees = lightgbm.train(settings, train, MOST_TREES, [check], callbacks=[stop])
        answers.append(trees.predict(asked, num_threads=threads))
    mean: NDArray[np.float64] = np.mean(answers, axis=0).reshape(len(asked), -1)
    return np.hstack([1 - mean, mean]) if classes == 2 else mean


def main(path: Path, threads: int) -> None:
    table = pd.read_csv(path, dtype={"class": str}, keep_default_na=False, na_values=["", "NA"])
    truth = table.pop(table.columns[-1])
    classes = []
    if truth.name == "class":
        classes = sorted(truth.unique())
        truth = truth.map(classes.index)
    rows = table.astype({name: "category" for name in table if not pd.api.types.is_numeric_dtype(table[name])})
    # LightGBM refuses some characters in names.
    rows.columns = [f"x{j}" for j in range(rows.shape[1])]
    held = np.arange(len(rows)) % 4 == 3
    start = time.perf_counter()
    answers = fit_and_predict(rows[~held], truth.to_numpy(float)[~held], rows[held], len(classes), threads)
    seconds = time.perf_counter() - start
    print(json.dumps({"seconds": seconds, "classes": classes, "answers": answers.tolist()}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
