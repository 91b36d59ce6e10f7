"""Telling when two summaries say the same thing in slightly different words."""

import re
from functools import lru_cache

import Stemmer

_JOINTS = frozenset({"and", "for", "the", "with", "und", "für", "der", "des", "les", "del", "van", "voor", "para"})
_stemmer = Stemmer.Stemmer("english", maxCacheSize=0)  # `stem` has the cache

words = re.compile(r"\w[\w+#&]*").findall


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    return str(_stemmer.stemWord(word.casefold()))


@lru_cache(maxsize=1 << 17)
def topic(word: str) -> str:
    """The stem, or nothing for a number or for a joint of a phrase, such as "for" and "de"."""
    return "" if word.isdigit() or word in _JOINTS or (word.islower() and len(word) < 3) else stem(word)


def topics(text: str) -> list[str]:
    return list(filter(None, map(topic, words(text))))


def stems(phrase: str) -> tuple[str, ...]:
    """The same for "Heat Pumps" and "heat-pump"."""
    return tuple(map(stem, words(phrase)))


def weight(rank: int) -> float:
    """How much a phrase at this rank, from 1, says of its site: 1 for the first, and half for the eleventh."""
    return 10 / (9 + rank)
