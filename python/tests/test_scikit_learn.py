"""The estimators keep scikit-learn's conventions."""

import pickle
import re
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn.cluster
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from topolearn import LVQ, SOM, STM, KMeans, SMNNClassifier, SMNNRegressor, STMRegressor, TopolearnWarning

KINDS = [KMeans, SOM, STM, LVQ, SMNNClassifier, SMNNRegressor, STMRegressor]
SHUFFLED_WEIGHTS = dict.fromkeys(
    ["check_sample_weight_equivalence_on_dense_data", "check_sample_weight_equivalence_on_sparse_data"],
    "The check also shuffles the rows, so the random start draws other ones. scikit-learn's KMeans fails it too.",
)
RESERVED_UNITS = {
    "check_class_weight_classifiers": "Every class has units of its own, and one that wins no row of the heavy "
    "class keeps its label, so no weight gives that class 87% of the answers."
}
EXPECTED_FAILURES: dict[type, dict[str, str]] = {
    KMeans: SHUFFLED_WEIGHTS,
    STM: SHUFFLED_WEIGHTS | RESERVED_UNITS,
    STMRegressor: SHUFFLED_WEIGHTS,
    LVQ: RESERVED_UNITS,
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_check_estimator_passes(kind: type) -> None:
    expected = EXPECTED_FAILURES.get(kind, {})
    results = check_estimator(kind(), expected_failed_checks=expected, on_fail=None)
    assert {one["check_name"]: one["exception"] for one in results if one["status"] == "failed"} == {}
    assert {one["check_name"] for one in results if one["status"] == "xfail"} == set(expected)
    assert sum(one["status"] == "passed" for one in results) > 50


@pytest.mark.parametrize("kind", KINDS)
def test_a_pipeline_is_searched_by_two_workers_as_by_one(kind: type, blobs: Any) -> None:
    pipeline = make_pipeline(StandardScaler(), kind())
    step = pipeline.steps[-1][0]
    alone = cross_val_score(pipeline, *blobs, cv=3, error_score="raise")
    search = GridSearchCV(pipeline, {f"{step}__random_state": [0, 1]}, cv=3, n_jobs=2, error_score="raise").fit(*blobs)
    assert search.cv_results_["mean_test_score"][0] == pytest.approx(alone.mean())
    if kind not in (KMeans, SOM):
        assert alone.min() > 0.9


@pytest.mark.parametrize("weights", [None, np.arange(60) % 5 / 2])
def test_kmeans_gives_scikit_learns_answers_from_the_same_start(weights: Any, blobs: Any) -> None:
    X = blobs[0] * [1, 100, 0.01]
    ours, theirs = (
        kind(4, init=X[:4], tol=0).fit(X[:60], sample_weight=weights) for kind in (KMeans, sklearn.cluster.KMeans)
    )
    assert ours.labels_.tolist() == theirs.labels_.tolist()
    assert ours.predict(X[60:]).tolist() == theirs.predict(X[60:]).tolist()
    assert ours.cluster_centers_ == pytest.approx(theirs.cluster_centers_, rel=1e-4, abs=1e-5)
    assert ours.inertia_ == pytest.approx(theirs.inertia_, rel=1e-5)
    assert ours.score(X[60:]) == pytest.approx(theirs.score(X[60:]), rel=1e-5)
    assert ours.transform(X[60:]) == pytest.approx(theirs.transform(X[60:]), rel=1e-4)
    assert set(theirs.get_params()) <= set(ours.get_params())


@pytest.mark.parametrize("init", ["k-means++", "random"])
@pytest.mark.parametrize("rows", [3, 3000])
def test_kmeans_only_warns_of_too_few_distinct_rows(init: str, rows: int) -> None:
    X = np.resize([1.0, 5.0, 9.0], (rows, 1))
    with pytest.warns(TopolearnWarning, match="3 distinct points for 20 clusters"):
        model = KMeans(20, init=init).fit(X)
    assert model.cluster_centers_.shape == (20, 1)
    assert (model.cluster_centers_[model.labels_] == X).all()


@pytest.mark.parametrize("kind", [KMeans, SOM])
def test_auto_finds_the_groups_or_says_that_there_are_none(kind: type, blobs: Any) -> None:
    model = kind(n_clusters="auto").fit(blobs[0])
    assert model.assessment_["k"] == 3
    assert len(set(zip(model.labels_, blobs[1], strict=True))) == 3
    with pytest.warns(TopolearnWarning, match="no clear groups"):
        model.fit(np.random.default_rng(0).normal(size=(200, 3)))


def test_set_output_gives_frames(blobs: Any) -> None:
    X = pd.DataFrame(blobs[0], columns=["a", "b", "c"], index=range(100, 190))
    distances = KMeans(2).set_output(transform="pandas").fit_transform(X)
    assert list(distances.columns) == ["kmeans0", "kmeans1"]
    assert distances.index.equals(X.index)
    som = SOM((3, 4)).set_output(transform="polars").fit(X)
    places = som.transform(X)
    assert isinstance(places, pl.DataFrame)
    assert (places["grid_row"] * 4 + places["grid_col"]).to_list() == som.labels_.tolist()
    assert som.feature_names_in_.tolist() == ["a", "b", "c"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.uint8])
def test_a_model_keeps_no_part_of_its_training_array(kind: type, dtype: type, blobs: Any) -> None:
    rows = (blobs[0] * 10 + 50 if dtype is np.uint8 else blobs[0] - blobs[0].mean(axis=0)).astype(dtype)
    X = rows.copy()
    model = kind(scale="none").fit(X, blobs[1])
    assert (X == rows).all()
    before = model.predict_frame(rows)
    X[:] = 0
    assert model.predict_frame(rows).equals(before)
    assert pickle.loads(pickle.dumps(model)).predict_frame(rows).equals(before)


def test_a_fit_repeats_itself_unless_the_seed_differs(blobs: Any) -> None:
    model = KMeans(9).fit(blobs[0])
    assert clone(model).set_params(n_jobs=1).fit(blobs[0]).checksum_ == model.checksum_
    assert (KMeans(9, random_state=np.random.RandomState(1)).fit(blobs[0]).labels_ != model.labels_).any()


def test_partial_fit_gives_the_means_of_all_the_rows() -> None:
    model = KMeans(2, init=[[0], [10]]).partial_fit([[0], [2], [10]]).partial_fit([[4], [14]])
    assert model.cluster_centers_.ravel() == pytest.approx([2, 12])
    assert model.labels_.tolist() == [0, 1]
    assert model.inertia_ == pytest.approx(8)
    assert model.set_params(forget=1).partial_fit([[3], [20]]).cluster_centers_.ravel() == pytest.approx([3, 20])


def test_an_stm_learns_further_rows_of_the_classes_that_it_began_with(blobs: Any) -> None:
    X, y = blobs
    model = STM().partial_fit(X[:30], y[:30], classes=[0, 1, 2]).partial_fit(X[30:60:3], y[30:60:3])
    assert model.classes_.tolist() == [0, 1, 2]
    assert model.units()["hits"].sum() == 40
    assert model.score(X[60:], y[60:]) > 0.9
    with pytest.raises(ValueError, match=r"y lacks the classes \['3'\]"):
        STM().partial_fit(X, y, classes=[0, 1, 2, 3])


@pytest.mark.parametrize(
    "labels", [["10", "9", "b"], [10, 9, -1], [1.0, 3.0, 2.0], [" a", "b ", "NA"], [True, False, True]]
)
def test_labels_come_back_as_they_were_given(labels: list[Any], blobs: Any) -> None:
    X, groups = blobs
    y = np.array(labels)[groups]
    model = SMNNClassifier().fit(X, y)
    assert model.classes_.tolist() == sorted(set(labels))
    assert model.predict(X).tolist() == y.tolist()
    assert model.classes_[model.predict_proba(X).argmax(axis=1)].tolist() == y.tolist()


@pytest.mark.parametrize("kind", KINDS)
def test_help_describes_every_parameter(kind: Any) -> None:
    described = {name for line in re.findall(r"(?m)^\w[\w, ]*", kind.__doc__) for name in re.split("[, ]+", line)}
    assert set(kind().get_params()) <= described
