"""A language's commonest words, with their frequencies."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from extraction.arrays import Floats, Ints, pack_strings, unpack_strings
from extraction.text.word_index import WordIndex

RARE = 1.5  # the Zipf frequency of a word that the table lacks
ZIPF_SCALE = 25  # files hold Zipf frequencies times this, as bytes
_AFFIX_RARITY = 1.0  # a word with a prefix or suffix is taken to be a tenth as common
UNTAGGED_WORDS = 10_000  # in the table of a language without a tagger


class WordTable:
    def __init__(self, packed_words: Ints, zipf: Floats) -> None:
        self._packed_words = packed_words
        self.zipf = zipf  # log10 of the uses in a billion words; row 0 is for unknown words

    @classmethod
    def of(cls, words: list[str], zipf: Floats) -> Self:
        """`zipf` starts with the value for unknown words."""
        return cls(pack_strings(words), zipf)

    @classmethod
    def load(cls, path: Path) -> Self:
        if not path.exists():
            return cls.of([], np.array([RARE]))
        with np.load(path) as arrays:
            return cls(arrays["words"], arrays["zipf"] / ZIPF_SCALE)

    def _words(self) -> list[str]:
        return unpack_strings(self._packed_words) if len(self._packed_words) else []

    @cached_property
    def rows(self) -> dict[str, int]:
        """Each word's row. A summary needs only `index`, which is far smaller."""
        return {word: row for row, word in enumerate(self._words(), 1)}

    @cached_property
    def index(self) -> WordIndex:
        return WordIndex(self._words())

    def zipf_of_compounds(self, words: Sequence[str]) -> Floats:
        """A hyphenated word is as rare as the rarer of its ends."""
        firsts = self.index.numbers(word.partition("-")[0] for word in words)
        lasts = self.index.numbers(word.rpartition("-")[2] for word in words)
        return np.minimum(self.zipf[firsts], self.zipf[lasts])

    def zipf_with_affix(self, words: Sequence[str]) -> Floats:
        """The frequency of unlisted Chinese or Japanese words, guessed from a listed one that lacks one character."""
        rows = self.index.numbers(part for word in words for part in (word[1:], word[:-1]))
        guesses = self.zipf[rows].reshape(-1, 2).max(axis=1) - _AFFIX_RARITY
        return np.where([len(word) > 2 for word in words], guesses.clip(min=RARE), RARE)
