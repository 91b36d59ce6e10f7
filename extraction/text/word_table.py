"""A language's commonest words, with their frequencies and, for some languages, their vectors and classes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from extraction.arrays import Floats, Ints, unpack_strings

RARE = 1.5  # the Zipf frequency of a word that the table lacks
ZIPF_SCALE = 25  # files hold Zipf frequencies times this, as bytes
DIMENSIONS = 96
UNTAGGED_WORDS = 10_000  # in the table of a language without a tagger
# The kinds of word that the ranker tells apart; training/word-classes.toml has examples of each.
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


@dataclass(frozen=True)
class WordTable:
    rows: dict[str, int]  # row 0 is for unknown words
    zipf: Floats  # log10 of the uses in a billion words
    vectors: Ints
    classes: Ints  # how likely each of CLASSES is, out of 255
    has_vectors: bool = True

    @classmethod
    def of_frequencies(cls, words: list[str], zipf: Floats) -> Self:
        """`zipf` starts with the value for unknown words."""
        vectors, classes = (np.broadcast_to(np.int8(0), (len(zipf), size)) for size in (DIMENSIONS, len(CLASSES)))
        return cls(_rows(words), zipf, vectors, classes, has_vectors=False)

    @classmethod
    def load(cls, path: Path) -> Self:
        if not path.exists():
            return cls.of_frequencies([], np.array([RARE]))
        with np.load(path) as arrays:
            words, zipf = unpack_strings(arrays["words"]), arrays["zipf"] / ZIPF_SCALE
            if "vectors" not in arrays:
                return cls.of_frequencies(words, zipf)
            return cls(_rows(words), zipf, arrays["vectors"], arrays["classes"])


def _rows(words: list[str]) -> dict[str, int]:
    return dict(zip(words, range(1, len(words) + 1), strict=True))
