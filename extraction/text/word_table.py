"""A language's commonest words, with their frequencies."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from extraction.arrays import Floats, unpack_strings

RARE = 1.5  # the Zipf frequency of a word that the table lacks
ZIPF_SCALE = 25  # files hold Zipf frequencies times this, as bytes
_AFFIX_RARITY = 1.0  # a word with a prefix or suffix is taken to be a tenth as common
UNTAGGED_WORDS = 10_000  # in the table of a language without a tagger


@dataclass(frozen=True)
class WordTable:
    rows: dict[str, int]  # row 0 is for unknown words
    zipf: Floats  # log10 of the uses in a billion words

    @classmethod
    def of(cls, words: list[str], zipf: Floats) -> Self:
        """`zipf` starts with the value for unknown words."""
        return cls(dict(zip(words, range(1, len(words) + 1), strict=True)), zipf)

    @classmethod
    def load(cls, path: Path) -> Self:
        if not path.exists():
            return cls.of([], np.array([RARE]))
        with np.load(path) as arrays:
            return cls.of(unpack_strings(arrays["words"]), arrays["zipf"] / ZIPF_SCALE)

    def zipf_of(self, word: str) -> float:
        return float(self.zipf.item(self.rows.get(word, 0)))

    def zipf_with_affix(self, word: str) -> float:
        """The frequency of an unlisted Chinese or Japanese word, guessed from a listed one that lacks one character."""
        rows = (self.rows.get(part, 0) for part in (word[1:], word[:-1]) if len(part) > 1)
        return max([RARE, *(self.zipf.item(row) - _AFFIX_RARITY for row in rows)])
