"""Topological maps and simplicial map neural networks, as scikit-learn estimators.

The mathematics is in the Go engine, which is loaded when a model is first fitted or used.
"""

from topolearn._kmeans import KMeans
from topolearn._load import load
from topolearn._lvq import LVQ
from topolearn._messages import TopolearnWarning
from topolearn._pictures import Picture, Report
from topolearn._smnn import SMNNClassifier, SMNNRegressor
from topolearn._som import SOM
from topolearn._stm import STM, STMRegressor

__all__ = [
    "LVQ",
    "SOM",
    "STM",
    "KMeans",
    "Picture",
    "Report",
    "SMNNClassifier",
    "SMNNRegressor",
    "STMRegressor",
    "TopolearnWarning",
    "load",
]
