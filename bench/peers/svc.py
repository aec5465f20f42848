"""Times scikit-learn's RBF SVC with C=10, and prints its seconds and its accuracy.

usage: svc.py FOLDER COMPONENTS

FOLDER holds train.npy and test.npy, each with the class in its last column. The
columns are standardised, or with COMPONENTS above 0 projected. That is not timed.
"""

import sys
import time
from pathlib import Path

import numpy as np
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC


def main(folder: Path, components: int) -> None:
    train, test = np.load(folder / "train.npy"), np.load(folder / "test.npy")
    prepare = PCA(components, random_state=0) if components else StandardScaler()
    rows = np.ascontiguousarray(prepare.fit_transform(train[:, :-1]))
    asked = np.ascontiguousarray(prepare.transform(test[:, :-1]))
    start = time.perf_counter()
    predicted = SVC(C=10, cache_size=2000).fit(rows, train[:, -1]).predict(asked)
    print(time.perf_counter() - start, np.mean(predicted == test[:, -1]))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
