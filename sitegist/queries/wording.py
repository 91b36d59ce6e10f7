"""Telling when two summaries say the same thing in slightly different words."""

import re
from functools import lru_cache

import Stemmer

_WORD = re.compile(r"\w[\w+#&]*")
_stemmer = Stemmer.Stemmer("english", 0)


def words(phrase: str) -> list[str]:
    return _WORD.findall(phrase)


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    return str(_stemmer.stemWord(word.casefold()))


def stems(phrase: str) -> tuple[str, ...]:
    """The same for "Heat Pumps" and "heat-pump"."""
    return tuple(map(stem, words(phrase)))


def weight(rank: int) -> float:
    """How much a phrase at this rank, from 1, says of its site."""
    return 10 / (9 + rank)
