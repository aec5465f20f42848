"""Explanations, profiles, generated rows and pictures."""

import html
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pytest

from topolearn import SOM, STM, KMeans, SMNNClassifier, SMNNRegressor


def test_a_map_divides_the_squared_distance_among_the_columns() -> None:
    model = KMeans(1).fit(pd.DataFrame({"a": [-1, 1], "b": [-1, 1]}))
    shares = model.explain(pd.DataFrame({"a": [3], "b": [4]}, index=["new"]))
    assert shares.loc["new"].to_dict() == pytest.approx({"a": 9 / 25, "b": 16 / 25})


def test_effects_add_up_to_the_answer(customers: Any) -> None:
    model = SMNNClassifier().fit(customers[:100], "outcome")
    new = customers[100:105]
    effects = model.explain(new)
    assert effects.index.equals(new.index)
    assert effects.sum(axis=1).tolist() == pytest.approx(model.predict_proba(new).max(axis=1))
    assert effects.drop(columns="base").abs().mean().idxmax() == "spend"


def test_voters_are_training_rows(customers: Any) -> None:
    voters = SMNNClassifier().fit(customers[:100], "outcome").voters(customers[100:])
    assert voters.groupby("row")["coordinate"].sum().tolist() == pytest.approx([1] * 20)
    assert voters["label"].tolist() == customers["outcome"][voters["training_row"]].tolist()


def test_an_interval_widens_with_its_coverage(blobs: Any) -> None:
    X, groups = blobs
    model = SMNNRegressor().fit(X[:60, :2], X[:60, 2] + groups[:60])
    narrow, wide = (model.predict_interval(X[60:, :2], coverage) for coverage in (0.5, 0.9))
    assert (np.diff([wide[:, 0], narrow[:, 0], model.predict(X[60:, :2]), narrow[:, 1], wide[:, 1]], axis=0) > 0).all()


def test_a_profile_has_each_segments_means(customers: Any) -> None:
    model = SOM(n_clusters=3, columns=["spend", "discount"]).fit(customers)
    profile = model.profile(customers)
    groups = customers.groupby(model.labels_)
    assert profile["summary"].str.contains("spend|discount").all()
    assert profile["rows"].tolist() == groups.size().tolist()
    assert profile["visits"].tolist() == pytest.approx(groups["visits"].mean().tolist())
    assert profile["outcome"].tolist() == groups["outcome"].agg(lambda cells: cells.mode()[0]).tolist()


def test_a_profile_counts_weights_and_keeps_a_group_called_unit() -> None:
    X = pd.DataFrame({"dose": [1.0, 5.0, 2.0, 4.0], "unit": ["icu", "icu", "ward", "ward"], "times": [3, 1, 1, 1]})
    profile = KMeans(1).fit(X, sample_weight="times").profile(X, group="unit")
    assert profile[["unit", "map_unit", "dose"]].to_numpy().tolist() == [["icu", 0, 2], ["ward", 0, 3]]


def test_a_point_of_the_grid_generates_its_prototype(blobs: Any) -> None:
    model = STM((4, 5)).fit(*blobs)
    assert model.generate([(1, 2)], smoothing=0).to_numpy()[0] == pytest.approx(model.cluster_centers_[7])
    path = model.generate(path=((0, 0), (3, 4)), steps=5)
    assert path.iloc[[0, -1]].to_numpy() == pytest.approx(model.generate([(0, 0), (3, 4)]).to_numpy())
    assert model.generate(n_samples=7).shape == (7, 3)
    assert model.generate((1, 2)).equals(model.generate([(1, 2)]))
    assert model.predict(model.generate(labels=[2, 0])).tolist() == [2, 0]
    assert model.predict(model.generate(path=(1, 2), steps=2)).tolist() == [1, 2]
    with pytest.raises(ValueError, match="give one of at, labels"):
        model.generate()


def test_polars_rows_get_polars_answers() -> None:
    X = pl.DataFrame({"a": [1, 2, None, 8, 9] * 2, "town": ["York", "York", None, "Hull", "Hull"] * 2})
    model = SOM(2, categorical="auto", scale="standard").fit(X)
    answers = model.predict_frame(X)
    assert answers["unit"].to_list() == [None if unit < 0 else unit for unit in model.labels_]
    assert answers["distance"].null_count() == 2
    assert model.units().sort("a")["town"].to_list() == ["York", "Hull"]
    assert model.embed(X)["a"].mean() == pytest.approx(0, abs=1e-6)


def test_pictures_and_reports_show_in_a_notebook(blobs: Any, tmp_path: Path) -> None:
    X = pd.DataFrame(blobs[0], columns=['a"><b>', "b", "c"])
    model = STM().fit(X, blobs[1])
    picture = model.plot(X, blobs[1], kind="confusion")
    picture.save(tmp_path / "confusion.png")
    assert (tmp_path / "confusion.png").read_bytes() == picture._repr_png_()
    assert picture.data.startswith(b"\x89PNG")
    assert "<svg" in str(model.plot(color="b", format="svg")._repr_svg_())
    assert "depth" in str(model.plot(X.assign(depth=blobs[1]), color="depth", format="svg")._repr_svg_())
    with pytest.raises(ValueError, match="the picture is png"):
        picture.save(tmp_path / "confusion.svg")
    report = model.report(X)
    framed = report._repr_html_().split('srcdoc="')[1].split('"')[0]
    assert html.unescape(framed).replace("about:srcdoc", "") == report.html
    assert report.html.lower().startswith("<!doctype html>")
