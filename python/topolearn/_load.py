import os

from topolearn import _engine, _labels
from topolearn import _settings as settings
from topolearn._columns import TrainingColumns
from topolearn._engine import Json
from topolearn._estimator import column_names
from topolearn._kmeans import KMeans
from topolearn._lvq import LVQ
from topolearn._smnn import SMNNClassifier, SMNNRegressor
from topolearn._som import SOM
from topolearn._stm import STM, STMRegressor

AnyEstimator = KMeans | SOM | STM | STMRegressor | LVQ | SMNNClassifier | SMNNRegressor


def load(path: str | os.PathLike[str]) -> AnyEstimator:
    """Opens a model that `save` or the command line wrote, as a fitted estimator.

    The file holds classes as text. They come back as integers or booleans if they all look like those.
    Its columns are those that the model uses, and it has no `labels_` or `inertia_`.
    """
    model = _engine.call({"do": "load", "options": {"path": settings.path(path)}}).made()
    description = model.describe()
    schema = description["schema"]
    estimator = _estimator_for(description)
    estimator.set_params(**estimator._parameters_of(description["settings"]), **_reading_parameters(schema))
    named = not schema.get("unnamed")
    estimator._remember(TrainingColumns(column_names(description), named, from_frame=False, takes_matrix=True))
    estimator._polars = False
    estimator._adopt(model, description, _labels.guessed_labels(description["classes"] or []))
    return estimator


def _estimator_for(description: Json) -> AnyEstimator:
    match description["kind"]:
        case "smnn":
            return SMNNRegressor() if description["regresses"] else SMNNClassifier()
        case "kmeans":
            return KMeans()
        case "lvq":
            return LVQ()
        case "stm" if description["regresses"]:
            return STMRegressor()
        case "stm" if description["classes"]:
            return STM()
    # An STM with an anchor for each row predicts only units, as a SOM does.
    return SOM()


def _reading_parameters(schema: Json) -> Json:
    parameters = {
        "missing": schema.get("missing", "refuse"),
        "missing_values": schema.get("missing_values"),
        "image_shape": schema.get("image_shape"),
        "exact_labels": schema.get("exact_labels", False),
    }
    categorical = [column for column in schema["columns"] if "categories" in column]
    if categorical:
        # Only "auto" pools rare values.
        parameters["categorical"] = ["auto" if column.get("pooled") else column["name"] for column in categorical]
    return parameters
