"""A vocabulary's words as their language at large uses them."""

from functools import cached_property
from itertools import repeat

import numpy as np

from extraction.arrays import Floats, Ints
from extraction.text.vocabulary import Trait, Vocabulary

_SHORTEST_PART = 4


class Usage:
    """One entry for each word of a vocabulary. A compound is judged by its first and last parts."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._table = vocabulary.language.word_table
        row_of, words = self._table.rows.get, vocabulary.folded
        self._first: Ints = np.fromiter(map(row_of, words, repeat(0)), np.intp, len(words))
        self._last: Ints = self._first.copy()
        for index in np.flatnonzero(vocabulary.has(Trait.HYPHEN)).tolist():
            parts = words[index].split("-")
            self._first[index], self._last[index] = row_of(parts[0], 0), row_of(parts[-1], 0)
        self.zipf: Floats = np.minimum(self._table.zipf[self._first], self._table.zipf[self._last])  # log10 in 10**9
        if self._table.has_meanings and vocabulary.language.code != "en":
            unknown = vocabulary.has(Trait.WORD) & ~vocabulary.has(Trait.HYPHEN) & (self._first == 0)
            for index in np.flatnonzero(unknown).tolist():
                self._first[index], self._last[index] = self._parts(words[index])

    def _parts(self, word: str) -> tuple[int, int]:
        """The longest known beginning and end of a word that is inflected or written as one, as "Wasserversorgung"."""
        rows, cuts = self._table.rows, range(len(word) - 1, _SHORTEST_PART - 1, -1)
        first = next((rows[word[:cut]] for cut in cuts if word[:cut] in rows), 0)
        last = next((rows[word[-cut:]] for cut in cuts if word[-cut:] in rows), 0)
        return first, last

    @cached_property
    def vectors(self) -> Floats:
        """Of length one, or zero for an unknown word."""
        return unit(np.add(*self._table.vectors.take([self._first, self._last], axis=0).astype(np.float32)))

    def classes(self, words: Ints) -> Floats:
        """For each of these words, how likely each of the word table's `CLASSES` is."""
        table = self._table.classes
        return (table[self._first[words]].astype(np.float32) + table[self._last[words]]) / np.float32(2 * 255)


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.sqrt(np.einsum("...i,...i", vectors, vectors) + np.float32(1e-12))[..., None]
    return scaled
