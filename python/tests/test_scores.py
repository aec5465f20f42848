"""`score` reads y as `fit` does, and counts the rows that `evaluate` counts."""

from typing import Any

import numpy as np
import pandas as pd
import pytest

from topolearn import LVQ, STM, SMNNClassifier, SMNNRegressor, STMRegressor, TopolearnWarning


def test_a_score_takes_the_name_of_a_column(customers: Any) -> None:
    for model, y in ((STM(), "outcome"), (SMNNRegressor(), "member")):
        assert model.fit(customers, y).score(customers, y) == model.score(customers, customers[y])


@pytest.mark.parametrize("kind", [LVQ, SMNNClassifier])
@pytest.mark.parametrize("layout", [np.array, pd.DataFrame])
def test_accuracy_is_of_the_rows_with_a_label_and_an_answer(kind: type, layout: Any, blobs: Any) -> None:
    X, groups = blobs
    model = kind().fit(layout(X), np.array(["red", "green", "blue"])[groups])
    rows = layout(np.vstack([X[:5], [np.nan] * 3]))
    # These are right, right in another spelling, wrong, unlabelled, of an unknown class, and unanswered.
    y = ["red", "Green ", "red", None, "pink", "blue"]
    with pytest.warns(TopolearnWarning, match="first row 5"):
        assert model.score(rows, y) == model.evaluate(rows, y)["accuracy"] == 2 / 4
    assert model.score(rows, y, sample_weight=[1, 2, 3, 100, 4, 100]) == pytest.approx(3 / 10)
    with pytest.raises(ValueError, match="nothing to score"):
        model.score(rows[5:], y[5:])
    with pytest.raises(ValueError, match="X has 6 rows but sample_weight has 2"):
        model.score(rows, y, sample_weight=[1, 2])


@pytest.mark.parametrize("kind", [STMRegressor, SMNNRegressor])
def test_a_target_may_have_amounts_gaps_and_marks(kind: type, blobs: Any) -> None:
    X = pd.DataFrame(blobs[0], columns=list("abc"))
    prices = (X["a"] * 10 + 50).round()
    written = pd.Series([None, "-999", *(f"${price}" for price in prices[2:])])
    model = kind(missing_values=-999).fit(X, written)
    misses = model.predict(X[2:]) - prices[2:]
    assert model.score(X, written) == pytest.approx(1 - (misses**2).mean() / prices[2:].var(ddof=0))
    assert model.score(X, written) > 0.9
