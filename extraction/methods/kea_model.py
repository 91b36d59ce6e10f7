"""KEA's Naive Bayes model, with the document frequencies of its training set, as plain arrays."""

import zlib
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import lru_cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from extraction.arrays import Flags, Floats, Ints, values_of
from extraction.methods.options import Candidates
from extraction.models import MODELS

SHIPPED_MODEL = MODELS / "kea.npz"


class ModelError(ValueError):
    """A KEA model cannot be trained or read. The message is one line for the user."""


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
    short_document: Floats  # how many words the shortest of its documents had
    of_nouns: Flags  # whether its candidates were noun groups
    of_paper_profile: Flags  # whose stemmer gives other keys

    @property
    def candidates(self) -> Candidates:
        return "nouns" if self.of_nouns else "paper"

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

    def is_sound(self) -> bool:
        lists = [(self.tfidf_odds, len(self.tfidf_cuts) + 1), (self.position_odds, len(self.position_cuts) + 1)]
        numbers = self.prior_odds, self.document_count, self.short_document
        return (
            all(np.isfinite(array).all() for array in vars(self).values())
            and all(array.shape == (size,) for array, size in [*lists, (self.frequencies, len(self.keys))])
            and self.tfidf_cuts.ndim == self.position_cuts.ndim == self.keys.ndim == 1
            and all(array.ndim == 0 for array in (*numbers, self.of_nouns, self.of_paper_profile))
        )


@lru_cache(maxsize=4)
def _load(path: Path, _version: tuple[int, int]) -> KeaModel:
    with suppress(ValueError, TypeError, KeyError, EOFError, BadZipFile, zlib.error), path.open("rb") as file:
        with np.load(file) as arrays:
            model = KeaModel(**{field.name: arrays[field.name] for field in fields(KeaModel)})
        if model.is_sound():
            return model
    raise ModelError(f"{path} is not a KEA model, or is damaged; `sitegist train` makes one")


def load_kea_model(path: Path | None = None) -> KeaModel:
    path = path or SHIPPED_MODEL
    try:
        status = path.stat()
        return _load(path, (status.st_mtime_ns, status.st_size))
    except OSError as error:
        raise ModelError(f"the KEA model {path} cannot be read: {error.strerror}") from None
