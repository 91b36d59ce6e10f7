"""The kinds of word that the gist's rankers tell apart, predicted in any language from a word's vector."""

from functools import cache

import numpy as np

from extraction.arrays import Floats
from extraction.mlp import MLP
from extraction.models import MODELS

MODEL_PATH = MODELS / "word-classes.npz"
# training/word-classes.toml has examples of each.
CLASSES = (
    "web",
    "legal",
    "time",
    "praise",
    "vague",
    "filler",
    "office",
    "given",
    "surname",
    "place",
    "street",
    "entity",
)


def likely_classes(vectors: Floats) -> Floats:
    """For each unit vector, the probability of each of `CLASSES`. A zero vector gives zeros."""
    likely: Floats = (1 + np.tanh(_network().log_odds(vectors.T).T / 2)) / 2
    return likely * vectors.any(axis=1, keepdims=True)


@cache
def _network() -> MLP:
    with np.load(MODEL_PATH) as arrays:
        return MLP(*(arrays[name] for name in MLP._fields))
