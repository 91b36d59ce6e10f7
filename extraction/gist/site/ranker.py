"""The learned part: boosted trees and a small network, whose mean is the worth of a phrase or sentence."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from extraction.arrays import Flags, Floats, Ints
from extraction.models import MODELS
from extraction.network import Network
from extraction.text.language import Language

Features = dict[str, Floats | Ints | Flags]  # each with an entry a candidate
Groups = dict[str, Floats]  # each with a row a candidate, and a column a feature

TREE_DEPTH = 6
PHRASE_MODEL = MODELS / "gist-site.npz"
PLAIN_PHRASE_MODEL = MODELS / "gist-site-plain.npz"  # for languages with no tagger or word meanings
SENTENCE_MODEL = MODELS / "gist-sentence.npz"


def as_groups(groups: dict[str, Features]) -> Groups:
    return {name: np.array(list(features.values()), dtype=np.float32).T for name, features in groups.items()}


class Forest(NamedTuple):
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
    bounds: Floats  # the lowest and highest value of each feature that the network may be shown
    forest: Forest
    network: Network

    def worth(self, groups: Groups) -> Floats:
        """From about 0 for noise to about 1 for what says best who the site is or what it does."""
        features = np.hstack(list(groups.values()))
        mean: Floats = (self.forest.predict(features) + self.network.log_odds(features.clip(*self.bounds).T)[0]) / 2
        return mean.round(4)

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path, allow_pickle=False, bounds=self.bounds, **self.forest._asdict(), **self.network._asdict()
        )


def phrase_ranker(language: Language) -> Ranker:
    return _load(PHRASE_MODEL if language.is_tagged and language.word_table.has_meanings else PLAIN_PHRASE_MODEL)


def sentence_ranker() -> Ranker:
    return _load(SENTENCE_MODEL)


@cache
def _load(path: Path) -> Ranker:
    with np.load(path) as arrays:
        forest = Forest(*(arrays[name] for name in Forest._fields))
        network = Network(*(arrays[name] for name in Network._fields))
        return Ranker(arrays["bounds"], forest, network)
