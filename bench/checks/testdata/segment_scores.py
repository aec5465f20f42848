"""Print the scores that the check of segments expects. Usage: segment_scores.py TABLE.csv"""

import sys

import numpy as np
import sklearn
from sklearn.metrics import adjusted_rand_score, pairwise_distances_argmin, silhouette_score

table = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
rows, labels = table[:, :-1], table[:, -1]
for metric in ("euclidean", "cosine", "manhattan"):
    # The prototypes are the first 12 rows, and unit k is in segment k % 5.
    segments = pairwise_distances_argmin(rows, rows[:12], metric=metric) % 5
    silhouette = silhouette_score(rows, segments, metric=metric)
    print(sklearn.__version__, metric, silhouette, adjusted_rand_score(labels, segments))
