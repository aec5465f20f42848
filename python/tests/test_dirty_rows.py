"""Real tables get right answers, and bad input gets an error in Python's terms."""

import logging
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone

import topolearn
from topolearn import LVQ, SOM, STM, KMeans, SMNNClassifier, SMNNRegressor, TopolearnWarning


def test_what_is_left_out_is_warned_of_and_the_rest_is_logged(customers: Any, caplog: pytest.LogCaptureFixture) -> None:
    with pytest.warns(TopolearnWarning) as warned, caplog.at_level(logging.INFO, "topolearn"):
        model = KMeans(2).fit(customers)
    said = "\n".join(str(one.message) for one in warned)
    assert '"customer_id" is an id' in said
    assert 'categorical="auto" trains on' in said
    assert warned[0].filename == __file__
    assert 'unless you give missing="drop"' in caplog.text
    centres = pd.DataFrame(model.cluster_centers_, columns=customers.columns)
    assert list(centres.dropna(axis=1).columns) == ["spend", "visits", "discount", "member"]


def test_later_columns_match_by_name_or_else_by_position(customers: Any) -> None:
    X, y = customers.drop(columns="outcome"), customers["outcome"]
    model = SMNNClassifier().fit(X[:80], y[:80])
    want = model.predict_proba(X[80:])
    assert model.score(X[80:], y[80:]) > 0.9
    shuffled = X[80:].iloc[:, ::-1].drop(columns="name").assign(extra=1)
    for rows in (shuffled, X[80:].to_numpy(), X[80:].to_numpy().tolist()):
        assert (model.predict_proba(rows) == want).all()
    with pytest.raises(ValueError, match='there is no column "spend"'):
        model.predict(X.drop(columns="spend"))
    with pytest.warns(TopolearnWarning, match='"Paris", which the model has not seen'):
        model.predict(X.assign(town="Paris"))


def test_years_are_names_too(blobs: Any) -> None:
    X = pd.DataFrame(blobs[0], columns=[2020, 2021, 2022])
    model = KMeans(3).fit(X)
    assert model.predict(X[[2022, 2020, 2021]]).tolist() == model.labels_.tolist()


@pytest.mark.parametrize(("trained", "later"), [([0, 1, 2], [2, 0, 1]), ([2, 0, 1], [0, 1, 2]), ([1, 2], [0, 1, 2])])
def test_default_labels_match_in_any_order(trained: list[int], later: list[int], blobs: Any) -> None:
    X = pd.DataFrame(blobs[0])
    model = KMeans(3).fit(X[trained])
    assert model.predict(X[later]).tolist() == model.labels_.tolist()
    assert model.predict(X[trained].to_numpy()).tolist() == model.labels_.tolist()


def test_a_frame_as_an_array_may_hold_dates(customers: Any) -> None:
    X = customers[["spend", "visits", "joined"]].dropna()
    for rows in (X.to_numpy(), X.to_records(index=False)):
        assert KMeans(1).fit(rows).cluster_centers_[0] == pytest.approx([*X.iloc[:, :2].mean(), np.nan], nan_ok=True)


@pytest.mark.parametrize("estimator", [KMeans(), SOM(metric="manhattan"), STM(missing="drop"), SMNNClassifier()])
@pytest.mark.parametrize("columns", [["spend", "visits"], ["spend", "visits", "town"]])
def test_a_row_gets_the_same_answer_alone(estimator: Any, columns: list[str], customers: Any) -> None:
    X = customers[columns]
    model = clone(estimator).set_params(categorical="auto").fit(X, customers["outcome"])
    new = X[:9].replace({"York": "Paris"})
    if "town" not in columns:
        new = np.vstack([new.to_numpy(float, na_value=np.nan), [np.nan, np.nan]])
    rows = [new[i : i + 1] for i in range(len(new))]
    assert [model.predict(row)[0] for row in rows] == model.predict(new).tolist()
    alone = [model.predict_frame(row)["percentile"].iloc[0] for row in rows]
    assert alone == pytest.approx(model.predict_frame(new)["percentile"].tolist(), nan_ok=True)


def test_y_is_never_its_own_feature(customers: Any) -> None:
    with pytest.warns(TopolearnWarning, match="is y itself"):
        model = SMNNRegressor().fit(customers, customers["spend"])
    assert "spend" not in model.explain(customers[:1]).columns
    # Next month's spend has the same name as this month's.
    assert "spend" in SMNNRegressor().fit(customers, customers["spend"].shift(-1)).explain(customers[:1]).columns


def test_y_is_not_its_own_feature_under_a_default_label(blobs: Any) -> None:
    X = pd.DataFrame(np.column_stack(blobs))
    with pytest.warns(TopolearnWarning, match="is y itself"):
        model = SMNNClassifier().fit(X, X[3])
    assert list(model.explain(X[:1]).columns) == ["x1", "x2", "x3", "base"]
    assert model.score(X, X[3]) == 1


def test_a_named_column_of_categories_gives_its_own_labels(blobs: Any) -> None:
    X = pd.DataFrame(blobs[0], columns=list("abc")).assign(grade=pd.Categorical(blobs[1] * 1.0))
    assert LVQ().fit(X, "grade").predict(X).tolist() == blobs[1].tolist()


def test_rows_that_are_left_out_keep_their_places() -> None:
    X = pd.DataFrame({"shop": [*"abcde", "Total"], "x": [10, 11, None, 50, 51, 122], "y": [30, 31, None, 70, 71, 202]})
    with pytest.warns(TopolearnWarning) as warned:
        model = KMeans(2, init=pd.DataFrame({"x": [0, 60], "y": [0, 60]})).fit(X)
    assert any('totals="no"' in str(one.message) for one in warned)
    assert model.labels_.tolist() == [0, 0, -1, 1, 1, -1]
    assert model.predict(X).tolist() == [0, 0, -1, 1, 1, 1]
    assert model.predict_frame(X)["unit"].isna().tolist() == [False, False, True, False, False, False]


def test_a_row_with_no_values_has_no_class(blobs: Any) -> None:
    X, groups = blobs
    y = [None if i < 9 else group for i, group in enumerate(groups)]
    model = STM().fit(X, y)
    with pytest.warns(TopolearnWarning, match="first row 1"):
        assert model.predict([X[0], [np.nan] * 3]).tolist() == [0, None]


def test_every_column_of_an_array_is_a_feature() -> None:
    X = np.column_stack([np.arange(40), np.ones(40)])
    assert KMeans(1).fit(X).cluster_centers_.tolist() == [[19.5, 1]]


def test_masked_cells_are_gaps() -> None:
    X = np.ma.masked_equal([[1, 1], [3, -999], [5, 3]], -999)
    assert KMeans(1).fit(X).cluster_centers_.tolist() == [[3, 2]]


@pytest.mark.parametrize("library", [pd, pl])
def test_large_ids_keep_their_digits(library: Any, blobs: Any) -> None:
    ids = [2**60 + i for i in range(90)]
    X = library.DataFrame({"id": ids, "a": blobs[0][:, 0], "b": blobs[0][:, 1], "tags": [[i] for i in range(90)]})
    voters = SMNNClassifier().fit(X, blobs[1]).voters(X)
    assert list(voters["id"]) == [str(ids[row]) for row in voters["training_row"]]


def test_a_categorical_column_of_numbers_is_categories(blobs: Any) -> None:
    X = pd.DataFrame({"ward": pd.Categorical(blobs[1] * 10), "size": blobs[0][:, 0]})
    assert set(SOM(categorical="auto").fit(X).units()["ward"]) == {"0", "10", "20"}


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (KMeans(0), "n_clusters is 0"),
        (SOM(linkage="ward"), "ask for some with n_clusters"),
        (KMeans(init="best"), "init is 'best'"),
        (KMeans(2, init=[[1, 2]]), "init has 2 columns but X has 3"),
        (KMeans(2, init=[[1, 2, 3]]), "change n_clusters"),
        (KMeans(tol=float("nan")), "tol is nan"),
        (KMeans(n_jobs=0), "n_jobs is 0"),
        (KMeans(random_state=-1), "random_state is -1"),
        (KMeans(device="tpu"), "unknown device"),
        (KMeans(metric="taxi"), "unknown metric"),
        (KMeans(missing="guess"), 'missing is "guess"'),
        (KMeans(ignore="nothing"), "ignore: "),
        (KMeans(ignore=3), "no such column among the 3: give a position from 0"),
        (KMeans(pca=9), "pca"),
        (SOM((2, 2, 2, 2)), "grid is"),
        (SOM(sigma=(3, -2)), "sigma is"),
        (STM(anchors={0: []}), "anchors is"),
        (LVQ(1), "give n_units=3 or more"),
        (LVQ(rule="lvq9"), "unknown rule"),
        (SMNNClassifier(support="net"), "support_size"),
        (SMNNClassifier(class_weight={7: 2}), "class_weight"),
    ],
)
def test_an_error_names_the_parameter(estimator: Any, message: str, blobs: Any) -> None:
    with pytest.raises(ValueError, match=message) as raised:
        estimator.fit(*blobs)
    assert "`" not in str(raised.value)
    assert not hasattr(estimator, "n_features_in_")


def test_an_error_names_the_cell(customers: Any) -> None:
    customers.loc[9, "spend"] = np.inf
    with pytest.raises(ValueError, match=r'X, row 9, column 2 \("spend"\)'):
        KMeans().fit(customers)


def test_a_regressor_refuses_classes(customers: Any) -> None:
    with pytest.raises(ValueError, match="classes need a classifier"):
        SMNNRegressor().fit(customers, "outcome")


def test_an_error_leaves_the_users_words_alone() -> None:
    with pytest.raises(ValueError, match='"over 5 units"'):
        KMeans(1).fit(pd.DataFrame({"over 5 units": [1, np.inf]}))


def test_files_fail_as_files_do(blobs: Any, tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError):
        topolearn.load(tmp_path / "absent.topo")
    with pytest.raises(OSError, match="absent"):
        KMeans().fit(blobs[0]).save(tmp_path / "absent" / "model.topo")
    with pytest.raises(ValueError, match="a name in UTF-8"):
        KMeans().fit(blobs[0]).save(tmp_path / "caf\udce9.topo")
    (tmp_path / "notes.txt").write_text("not a model")
    with pytest.raises(ValueError, match=r"notes\.txt"):
        topolearn.load(tmp_path / "notes.txt")
