"""Spells a user's labels as the engine's classes, which are text, and finds them again."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from topolearn._roles import Role, Values, check_some, series_of
from topolearn._rows import Data


def spelled(label: object) -> str:
    """Writes 1.0 as 1, as the engine's reader would."""
    if isinstance(label, float | np.floating) and float(label).is_integer():
        return str(int(label))
    return str(label)


def label_role(X: Data, y: Values) -> Role:
    series = series_of(X, y, "y")
    check_some(series)
    codes, labels = pd.factorize(series)
    for label in labels:
        if isinstance(label, float | np.floating) and np.isinf(label):
            raise ValueError("Input y contains infinity: give classes")
        if isinstance(label, float | np.floating) and not float(label).is_integer():
            raise ValueError(
                f"Unknown label type: continuous. y holds {label}, which is no class: "
                "use a regressor, or give the classes as text"
            )
    column = {"codes": codes.astype(np.int32), "texts": [spelled(label) for label in labels]}
    return Role("label", "y", series, column, isinstance(y, str))


def labels_in(roles: list[Role]) -> list[Any]:
    """Returns each label that the user has given, once."""
    return [label for role in roles if role.option == "label" for label in role.series.dropna().unique()]


def labels_for(classes: list[str], known: list[Any]) -> NDArray[Any]:
    """Returns the label that each class stands for, among those that the user has given."""
    # The reader takes the spaces off a label.
    by_text = {spelled(label).strip(): label for label in known} | {spelled(label): label for label in known}
    return _array([by_text.get(name, name) for name in classes])


def guessed_labels(classes: list[str]) -> NDArray[Any]:
    """Returns the labels of a model from a file, which holds them as text."""
    if set(classes) <= {"False", "True"}:
        return _array([name == "True" for name in classes])
    if all(name.removeprefix("-").isdecimal() and str(int(name)) == name for name in classes):
        return _array([int(name) for name in classes])
    return _array(list(classes))


def _array(labels: list[Any]) -> NDArray[Any]:
    is_plain = all(isinstance(label, int | float | np.number | np.bool_) for label in labels)
    # np.array would take a tuple for a row.
    return np.array(labels) if is_plain else np.fromiter(labels, object)


def sorting_order(labels: NDArray[Any]) -> NDArray[np.intp]:
    """scikit-learn expects sorted classes. Numbers beside text have no order, and keep the engine's."""
    try:
        return np.argsort(labels)
    except TypeError:
        return np.arange(len(labels))
