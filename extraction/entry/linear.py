"""Linear models whose weights are kept by the names of their features."""

import json
from collections.abc import Mapping
from functools import cache

from extraction.models import MODELS

WEIGHTS_PATH = MODELS / "entry.json"
Features = Mapping[str, float]
Weights = Mapping[str, float]


@cache
def shipped_weights() -> dict[str, Weights]:
    """The weights of each model: "name", "description" and "sentence"."""
    weights: dict[str, Weights] = json.loads(WEIGHTS_PATH.read_text(encoding="utf-8"))
    return weights


def score(features: Features, weights: Weights) -> float:
    return sum(value * weights.get(name, 0) for name, value in features.items())
