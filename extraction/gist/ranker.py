"""The model that predicts the relevance of a phrase or sentence: the mean of boosted trees and a small network."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from extraction.arrays import Bools, Floats, Ints
from extraction.mlp import MLP
from extraction.models import MODELS
from extraction.text.language import Language

Features = dict[str, Floats | Ints | Bools]  # by feature, a value for each candidate
FeatureGroups = dict[str, Floats]  # by group, a matrix of candidates by features

TREE_DEPTH = 6
PHRASE_MODEL = MODELS / "gist-site.npz"
PLAIN_PHRASE_MODEL = MODELS / "gist-site-plain.npz"  # for languages with no tagger
SENTENCE_MODEL = MODELS / "gist-sentence.npz"


def as_matrices(groups: dict[str, Features]) -> FeatureGroups:
    return {name: np.array(list(features.values()), dtype=np.float32).T for name, features in groups.items()}


class BoostedTrees(NamedTuple):
    """The nodes of all trees in one set of arrays. A leaf is its own child."""

    roots: Ints
    columns: Ints
    thresholds: Floats
    children: Ints  # left and right of each node in turn
    values: Floats

    def predict(self, features: Floats) -> Floats:
        features = np.ascontiguousarray(features)
        row_starts = np.arange(0, features.size, features.shape[1])[:, None]
        nodes = np.tile(self.roots, (len(features), 1))
        for _ in range(TREE_DEPTH):
            goes_right = features.take(row_starts + self.columns.take(nodes)) > self.thresholds.take(nodes)
            nodes = self.children.take(2 * nodes + goes_right)
        total: Floats = self.values.take(nodes).sum(axis=1)
        return total


@dataclass(frozen=True)
class Ranker:
    bounds: Floats  # the lowest and highest value of each feature; the network's input is clipped to them
    trees: BoostedTrees
    network: MLP

    def predict(self, groups: FeatureGroups) -> Floats:
        """Each candidate's relevance: about 0 for noise, about 1 for the site's name or a main subject."""
        features = np.hstack(list(groups.values()))
        mean: Floats = (self.trees.predict(features) + self.network.log_odds(features.clip(*self.bounds).T)[0]) / 2
        return mean.round(4)

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path, allow_pickle=False, bounds=self.bounds, **self.trees._asdict(), **self.network._asdict()
        )


def phrase_ranker(language: Language) -> Ranker:
    return _load(PHRASE_MODEL if language.is_tagged else PLAIN_PHRASE_MODEL)


def sentence_ranker() -> Ranker:
    return _load(SENTENCE_MODEL)


@cache
def _load(path: Path) -> Ranker:
    with np.load(path) as arrays:
        trees = BoostedTrees(*(arrays[name] for name in BoostedTrees._fields))
        network = MLP(*(arrays[name] for name in MLP._fields))
        return Ranker(arrays["bounds"], trees, network)
