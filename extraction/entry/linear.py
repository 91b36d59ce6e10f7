"""Linear models whose weights are kept by the names of their features."""

import json
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from extraction.models import MODELS

WEIGHTS_PATH = MODELS / "entry.json"
Features = Mapping[str, float]
Weights = Mapping[str, float]


class EntryModels(NamedTuple):
    name: Weights
    description: Weights  # for an excerpt's expected rating
    sentence: Weights  # for the log odds that it belongs in a summary


@cache
def shipped_models() -> EntryModels:
    return EntryModels(**json.loads(WEIGHTS_PATH.read_text(encoding="utf-8")))


def score(features: Features, weights: Weights) -> float:
    return sum(value * weights.get(name, 0) for name, value in features.items())
