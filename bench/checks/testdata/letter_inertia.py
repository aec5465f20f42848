"""Print the inertia that the k-means check expects. Usage: letter_inertia.py letter.csv"""

import sys

import numpy as np
import sklearn
from sklearn.cluster import KMeans

rows = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1, usecols=range(16))
rows = (rows - rows.mean(axis=0)) / rows.std(axis=0)
fitted = KMeans(26, init=rows[:26], n_init=1, tol=0, max_iter=1000, algorithm="lloyd").fit(rows)
print(f"scikit-learn {sklearn.__version__}: inertia {fitted.inertia_} in {fitted.n_iter_} rounds")
