"""How common each word is in its language at large, and a small vector for its meaning."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from extraction.arrays import Floats, Ints
from extraction.models import MODELS
from extraction.text.tagger import unpack
from extraction.text.vocabulary import Trait, Vocabulary

RARE = 1.5  # the Zipf frequency given to a word that the table lacks
ZIPF_SCALE = 25
DIMENSIONS = 96


@dataclass(frozen=True)
class WordTable:
    rows: dict[str, int]  # row 0 is for unknown words
    zipf: Floats
    vectors: Ints


@cache
def word_table(language: str) -> WordTable:
    path = MODELS / f"words-{language}.npz"
    if not path.exists():
        return WordTable({}, np.array([RARE]), np.zeros((1, DIMENSIONS), dtype=np.int8))
    with np.load(path) as table:
        words = unpack(table["words"])
        return WordTable(
            dict(zip(words, range(1, len(words) + 1), strict=True)), table["zipf"] / ZIPF_SCALE, table["vectors"]
        )


class Usage:
    """One entry for each word of a vocabulary. A hyphenated word is judged by its first and last parts."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._table = word_table(vocabulary.language.code)
        row_of, words = self._table.rows.get, vocabulary.folded
        self._first = np.array([row_of(word, 0) for word in words])
        self._last = self._first.copy()
        for index in np.flatnonzero(vocabulary.has(Trait.HYPHEN)).tolist():
            parts = words[index].split("-")
            self._first[index], self._last[index] = row_of(parts[0], 0), row_of(parts[-1], 0)

    @cached_property
    def zipf(self) -> Floats:
        """log10 of uses in a billion words."""
        return np.minimum(self._table.zipf[self._first], self._table.zipf[self._last])

    @cached_property
    def vectors(self) -> Floats:
        """Of length one, or zero for an unknown word."""
        return unit(self._table.vectors[self._first].astype(np.float32) + self._table.vectors[self._last])


def usage_of(vocabulary: Vocabulary) -> Usage:
    return Usage(vocabulary)


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.sqrt(np.einsum("...i,...i", vectors, vectors) + np.float32(1e-12))[..., None]
    return scaled
