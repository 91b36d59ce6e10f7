"""KEA's Naive Bayes model, with the document frequencies of its training set, as plain arrays."""

from dataclasses import dataclass, fields
from functools import lru_cache
from pathlib import Path

import numpy as np

from extraction.arrays import Floats, Ints, values_of
from extraction.models import MODELS

SHIPPED_MODEL = MODELS / "kea.npz"


@dataclass(frozen=True)
class KeaModel:
    # For each feature, where its ranges meet, and the log odds that each range adds.
    tfidf_cuts: Floats
    tfidf_odds: Floats
    position_cuts: Floats
    position_odds: Floats
    prior_odds: Floats
    document_count: Ints
    keys: Ints  # sorted
    frequencies: Ints

    def probability(self, tfidf: Floats, position: Floats) -> Floats:
        odds = self.prior_odds + self.tfidf_odds[:, None] + self.position_odds
        table: Floats = 1 / (1 + np.exp(-odds))
        return table[self.tfidf_cuts.searchsorted(tfidf), self.position_cuts.searchsorted(position)]

    def rarity(self, keys: Ints) -> Floats:
        """IDF in the training set, with the new document counted in."""
        return np.log2((self.document_count + 1) / (values_of(self.keys, self.frequencies, keys) + 1))

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            np.savez_compressed(file, **vars(self))


@lru_cache(maxsize=4)
def _load(path: Path, _modified: int) -> KeaModel:
    with np.load(path) as arrays:
        return KeaModel(**{field.name: arrays[field.name] for field in fields(KeaModel)})


def load_kea_model(path: Path | None = None) -> KeaModel:
    path = path or SHIPPED_MODEL
    return _load(path, path.stat().st_mtime_ns)
