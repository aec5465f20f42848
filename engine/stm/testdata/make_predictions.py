"""Write predictions.json: what the saved models answer, by docs/model-file.md and numpy.

Run it from this folder. The models were trained on made-up fruit, doses, homes, cells and 2x2 pictures, and on iris.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from scipy.optimize import brentq

Array = NDArray[np.float64]

FRUIT = [(150, 7.5, 9), (112, 19, 16.5), (70, 4, 6), (171, 9.5, 14), (100, 12, 2), (400, 30, 1)]
PICTURES = [(210, 180, 40, 75), (190, 20, 230, 66), (240, 60, 35, 170), (150, 125, 120, 130), (3, 250, 255, 9)]
HOMES = [(52, 29), (88, None), (135, 12)]
ROWS: dict[str, list[Any]] = {
    "kmeans.topo": [(*row, i % 3) for i, row in enumerate(FRUIT)] + [(130, None, 12, 2), (55, 5, 8, None)],
    "som.topo": FRUIT,
    "stm.topo": PICTURES,
    "stm-anchor-columns.topo": [(weight, sugar) for weight, _, sugar in FRUIT],
    "lvq.topo": PICTURES,
    "som-drawn-in.topo": [(5.0, 3.4, 1.5, 0.2), (6.1, -500, 4.5, 1.4), (6.5, -9999, 5.5, 2.0)],
    "stm-relabelled.topo": [(0.001,), (1.9984,), (2.26,)],
    "som-updated.topo": [(155, 7.2), (115, 19), (60, 5)],
    "stm-target.topo": [(5.0, 3.4, 1.5), (6.1, 2.8, 4.5), (7.5, None, 6.5)],
    "som-layers.topo": [(5.0, 3.4, 1.5, 0.2), (6.1, 2.8, 4.5, 1.4), (7.5, 3.0, 6.5, 2.0)],
    "som-cells.topo": [(9000, -120), (35, 20000), (-400, 15)],
    "stm-encoder.topo": [(5.0, 3.4, 1.5, 0.2), (6.1, None, 4.5, 1.4), (7.5, 3.0, 6.5, 2.0)],
    "kmeans-sparse.topo": [(2, 0, 1, 3, *[0] * 96), (*[0] * 12, 4, 1, *[0] * 86)],
    "lvq-reserve.topo": [(12, 3.4, 0), (None, 4.5, 2), (19, 4.1, None)],
    "som-linkage.topo": HOMES,
    "som-connected.topo": HOMES,
    "stm-target-updated.topo": HOMES,
    "stm-codes.topo": [(52, 29, 2), (88, None, 1), (135, 12, 0)],
    "kmeans-deep-pictures.topo": [(9000, 4000, 12000, 15000), (52000, 41000, 47000, 50000)],
    "kmeans-spillover-left.topo": [(450, 3100), (4700, 420)],
    "kmeans-own-operator.topo": [(20, 100, 15), (170, 30, 120)],
}


def one_hot(value: float, categories: list[str] | None) -> Array:
    """Return a column's features, all missing if it is."""
    if categories is None:
        return np.array([value])
    return np.full(len(categories), np.nan) if np.isnan(value) else np.eye(len(categories))[int(value)]


def logicle(value: float, top: float, width: float, decades: float) -> float:
    """Find the place at which the biexponential function has a value."""
    ratio = brentq(lambda p: 2 * p * np.log10(p) / (p + 1) - width, 1, 1e6)

    def size(s: float) -> Any:
        return np.expm1(s) - ratio**2 * np.expm1(-s / ratio)

    rate, zero = decades * np.log(10), width / decades
    s = brentq(lambda s: top * size(s) / size(rate * (1 - zero)) - abs(value), 0, 100)
    return float(zero + np.sign(value) * s / rate)


def prepared(x: Array, name: str, p: dict[str, Any]) -> Any:
    """Apply one step of the preparation."""
    match name:
        case "transform":
            x, chosen = x.copy(), x[p["columns"]]
            x[p["columns"]] = np.log1p(chosen) if p["function"] == "log1p" else np.arcsinh(chosen / p["cofactor"])
            return x
        case "logicle":
            x = x.copy()
            x[p["columns"]] = [logicle(x[j], **scale) for j, scale in zip(p["columns"], p["scales"], strict=True)]
            return x
        case "one-hot":
            return np.concatenate([one_hot(*column) for column in zip(x, p["categories"], strict=True)])
        case "draw-in":
            x = x.copy()
            for tail in p["tails"]:
                past = (x[tail["feature"]] - tail["knee"]) / tail["width"]
                if past > 0:
                    x[tail["feature"]] = tail["knee"] + tail["width"] * np.log1p(past)
            return x
        case "fill":
            return np.where(np.isnan(x), p["means"], x)
        case "rescale":
            return (x - p["centre"]) / p["spread"]
        case "divide":
            return x / p["by"]
        case "weigh":
            return x * p["factors"]
        case "project":
            return (x - p["mean"]) @ np.reshape(p["axes"], (len(x), -1))
    raise ValueError(name)


def gap_factors(row: Array, preparation: dict[str, Any]) -> Any:
    """Return what multiplies each feature's term, for a model without layers."""
    schema = preparation["schema"]
    encodes = any(step["name"] == "encode" for step in preparation["steps"])
    if schema.get("missing") != "keep" or encodes or not np.isnan(row).any():
        return 1
    present = ~np.isnan(row)
    features = [len(column.get("categories") or [0]) for column in schema["columns"]]
    return np.repeat(present / present.mean(), features)


def encoded(x: Array, p: dict[str, Any], tensors: dict[str, Any]) -> Any:
    """Return a row's code."""
    x = (x - p["centre"]) * p["gain"]
    for k in range(len(p["widths"])):
        x = np.append(np.maximum(x, 0) if k else x, 1) @ tensors[f"encoder_{k + 1}"]
    return x


def answer(path: str, row: list[float | None]) -> dict[str, Any]:
    """Return a row with its prediction."""
    with safe_open(path, framework="numpy") as file:
        model, tensors = (
            json.loads(file.metadata()["model"]),
            {name: file.get_tensor(name) for name in file.offset_keys()},
        )
    x, steps = np.array(row, float), model["preparation"]["steps"]
    factors = gap_factors(x, model["preparation"])
    reserve = model["preparation"].get("reserve")
    if reserve:
        steps.insert(reserve["before"], {"name": "fill", "parameters": reserve})
    for step in steps:
        name, parameters = step["name"], step["parameters"]
        x = encoded(x, parameters, tensors) if name == "encode" else prepared(x, name, parameters)

    def distances(name: str) -> Any:
        prototypes = tensors[name].astype(float) / model["gain"] + tensors["centre"]
        if model["settings"]["metric"] == "cosine":
            return 1 - prototypes @ x / np.linalg.norm(prototypes, axis=1) / np.linalg.norm(x)
        if [step["name"] for step in steps] == ["divide"]:
            prototypes /= steps[0]["parameters"]["by"]
        if model["settings"]["metric"] == "manhattan":
            return (factors * abs(prototypes - x)).sum(axis=1)
        return np.sqrt((factors * (prototypes - x) ** 2).sum(axis=1))

    unit, distance = int(distances("prototypes").argmin()), distances("prototypes").min()
    labelling = distances("refined").argmin() if "refined" in tensors else unit
    labels = tensors.get("refined_labels", tensors.get("labels"))
    return {
        "Row": row,
        "Unit": unit,
        "Distance": distance,
        "Percentile": np.interp(distance, tensors["quantiles"], np.linspace(0, 100, len(tensors["quantiles"]))),
        "Label": "" if labels is None else model["classes"][labels[labelling]],
        "Segment": model["segments"][unit] if "segments" in model else "",
    } | ({"Value": tensors["values"][unit]} if "values" in tensors else {})


lines = ",\n".join(json.dumps({"Model": path, **answer(path, row)}) for path, rows in ROWS.items() for row in rows)
Path("predictions.json").write_text(f"[\n{lines}\n]\n")
