"""Frames follow the rules of files, and both front ends share their models."""

import io
import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
from sklearn.base import clone

import topolearn
from topolearn import LVQ, SOM, STM, KMeans, SMNNClassifier, SMNNRegressor, STMRegressor

SAME_SETTINGS = [
    (KMeans(3, random_state=4, ignore="outcome"), None, "kmeans --units 3 --scale none --seed 4 --ignore outcome"),
    (
        SOM((4, 3), lattice="hex", n_clusters=3, categorical="auto", sigma=(2, 0.5), epochs=5),
        None,
        "som --grid 4x3 --lattice hex --segments 3 --categorical auto --sigma 2:0.5 --epochs 5",
    ),
    (
        SOM(6, layers={"money": ["spend", "discount"]}, transforms=[{"function": "log1p", "columns": "visits"}]),
        "outcome",
        "som --grid 6 --layer money=spend,discount --transform log1p:visits --label outcome",
    ),
    (
        STM(refine=2, missing="drop", winner="class"),
        "outcome",
        "stm --label outcome --refine 2 --missing drop --winner class",
    ),
    (STMRegressor(column_weights={"visits": 2}), "spend", "stm --target spend --column-weights visits=2"),
    (
        LVQ(4, scale="robust", missing_values=[0]),
        "outcome",
        "lvq --label outcome --units 4 --scale robust --missing-values 0",
    ),
    (SOM(metric="manhattan", n_clusters=2, linkage="ward"), None, "som --metric manhattan --segments 2 --linkage ward"),
    (KMeans("auto", scale="auto"), None, "kmeans --units auto"),
    (STM(class_weight={"leaves": 3}), "outcome", "stm --label outcome --class-weights leaves=3"),
    (KMeans(2, scale="auto", encoder=[8, 2], max_iter=2), None, "kmeans --units 2 --encoder 8,2 --epochs 2"),
    (SMNNClassifier(class_weight="balanced"), "outcome", "smnn --label outcome --class-weights balanced"),
    (SMNNRegressor(support="medoids", support_size=0.5), "spend", "smnn --target spend --support medoids:50%"),
]


@pytest.fixture
def file(customers: Any, tmp_path: Path) -> Path:
    customers.to_csv(tmp_path / "customers.csv", index=False)
    return tmp_path / "customers.csv"


@pytest.mark.parametrize(("estimator", "y", "flags"), SAME_SETTINGS, ids=[flags for _, _, flags in SAME_SETTINGS])
def test_a_frame_gives_the_command_lines_model(
    estimator: Any, y: str | None, flags: str, customers: Any, file: Path, command: Any
) -> None:
    theirs, ours = file.with_name("theirs.topo"), file.with_name("ours.topo")
    checksum = json.loads(command("train", *flags.split(), file, "-o", theirs, "--json"))["model"]
    assert clone(estimator).fit(pl.read_csv(file, try_parse_dates=True), y).checksum_ == checksum
    model = clone(estimator).fit(customers, y)
    assert model.checksum_ == checksum
    model.save(ours)
    assert ours.read_bytes() == theirs.read_bytes()

    loaded = topolearn.load(theirs)
    assert type(loaded) is type(model)
    answers = loaded.predict_frame(customers)
    printed = pd.read_csv(io.StringIO(command("predict", theirs, file))).drop(columns=["row", "id"])
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(answers.to_csv(index=False))), printed, check_dtype=False)
    assert loaded.predict(customers).tolist() == model.predict(customers).tolist()
    # Its parameters are ones that it can be trained with again.
    assert clone(loaded).fit(customers, y).n_features_in_ == model.n_features_in_


def test_weights_are_those_of_a_column(customers: Any, file: Path, command: Any) -> None:
    customers["times"] = np.arange(len(customers)) % 4
    customers.to_csv(file, index=False)
    trained = command("train", "som", file, "--weights", "times", "-o", file.with_name("model.topo"), "--json")
    assert SOM().fit(customers, sample_weight="times").checksum_ == json.loads(trained)["model"]
    apart = SOM().fit(customers.drop(columns="times"), sample_weight=customers["times"])
    assert apart.checksum_ == json.loads(trained)["model"]
    printed = command("eval", file.with_name("model.topo"), file, "--json")
    assert topolearn.load(file.with_name("model.topo")).evaluate(customers) == json.loads(printed)


def test_a_series_stands_for_the_last_column(customers: Any) -> None:
    X, y = customers.drop(columns="outcome"), customers["outcome"]
    assert SMNNClassifier().fit(X, y).checksum_ == SMNNClassifier().fit(customers, "outcome").checksum_


@pytest.mark.parametrize("kind", [SMNNClassifier, STM])
def test_scores_are_the_command_lines(kind: type, customers: Any, file: Path, command: Any) -> None:
    model = kind().fit(customers[:80], "outcome")
    model.save(file.with_name("model.topo"))
    printed = json.loads(command("eval", file.with_name("model.topo"), file, "--json"))
    assert model.evaluate(customers) == printed
    assert model.evaluate(customers.drop(columns="outcome"), customers["outcome"].tolist()) == printed


def test_a_sparse_matrix_gives_the_model_of_its_file(tmp_path: Path, command: Any) -> None:
    X = scipy.sparse.random(60, 3000, density=0.02, format="csr", random_state=0)
    scipy.sparse.save_npz(tmp_path / "rows.npz", X)
    flags = ["--units", 3, "--metric", "cosine", "--scale", "none", "--json", "-o", tmp_path / "model.topo"]
    checksum = json.loads(command("train", "kmeans", tmp_path / "rows.npz", *flags))["model"]
    for layout in (X, X.tocsc(), scipy.sparse.coo_array(X)):
        model = KMeans(3, metric="cosine").fit(layout)
        assert model.checksum_ == checksum
    assert model.predict(X.toarray()).tolist() == model.labels_.tolist()


def test_loaded_classes_are_numbers_again(blobs: Any, tmp_path: Path) -> None:
    LVQ().fit(*blobs).save(tmp_path / "model.topo")
    assert topolearn.load(tmp_path / "model.topo").score(*blobs) == 1
    assert np.issubdtype(topolearn.load(tmp_path / "model.topo").predict(blobs[0]).dtype, np.integer)
