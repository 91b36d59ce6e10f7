"""The learned part: boosted trees and a small network, whose mean is a candidate's worth."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats, Ints
from extraction.models import MODELS
from extraction.network import Network
from extraction.text.language import Language

TREE_DEPTH = 6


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

    def worth(self, features: Floats) -> Floats:
        """From about 0 for noise to about 1 for the site's name or one of its main subjects."""
        mean: Floats = (self.forest.predict(features) + self.network.log_odds(features.clip(*self.bounds).T)[0]) / 2
        return mean.round(4)

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path, allow_pickle=False, bounds=self.bounds, **self.forest._asdict(), **self.network._asdict()
        )


def ranker_path(has_tags_and_meanings: bool) -> Path:
    return MODELS / ("gist-site.npz" if has_tags_and_meanings else "gist-site-plain.npz")


def ranker_for(language: Language) -> Ranker:
    return _load(ranker_path(language.is_tagged and language.word_table.has_meanings))


@cache
def _load(path: Path) -> Ranker:
    with np.load(path) as arrays:
        forest = Forest(*(arrays[name] for name in Forest._fields))
        network = Network(*(arrays[name] for name in Network._fields))
        return Ranker(arrays["bounds"], forest, network)
