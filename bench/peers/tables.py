"""Prints the accuracy of three scikit-learn classifiers, for the table in docs/smnn.md.

usage: tables.py TABLE.csv...

Rows 3, 7, 11 and so on are held out, and the columns are standardised on the rest.
Each table has a header, and its class in the last column.
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC


def accuracies(path: Path) -> list[float]:
    cells = np.loadtxt(path, dtype=str, delimiter=",", skiprows=1)
    rows, labels = cells[:, :-1].astype(float), cells[:, -1]
    held = np.arange(len(rows)) % 4 == 3
    peers = [KNeighborsClassifier(5), SVC(C=10), RandomForestClassifier(random_state=0)]
    return [
        make_pipeline(StandardScaler(), peer).fit(rows[~held], labels[~held]).score(rows[held], labels[held])
        for peer in peers
    ]


def main(paths: list[Path]) -> None:
    scores = {path.name: accuracies(path) for path in paths}
    scores["mean"] = list(np.mean(list(scores.values()), axis=0))
    print("| Table | 5-NN | RBF SVM | Random forest |\n| --- | --- | --- | --- |")
    for name, row in scores.items():
        print(f"| {name} | " + " | ".join(f"{100 * score:.2f}" for score in row) + " |")


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
