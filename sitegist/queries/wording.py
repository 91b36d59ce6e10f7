"""Stems and rank weights, for comparing the phrases of summaries."""

import re
from collections.abc import Iterable
from functools import lru_cache

import Stemmer

_FUNCTION_WORDS = frozenset(
    {"and", "for", "the", "with", "und", "für", "der", "des", "les", "del", "van", "voor", "para"}
)
_stemmer = Stemmer.Stemmer("english", maxCacheSize=0)  # `stem` has the cache

WORD = re.compile(r"\w[\w+#&]*")
words = WORD.findall


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    return str(_stemmer.stemWord(word.casefold()))


@lru_cache(maxsize=1 << 17)
def content_stem(word: str) -> str:
    """The stem of a content word. Empty for a number or a function word, such as "for" and "de"."""
    return "" if word.isdigit() or word in _FUNCTION_WORDS or (word.islower() and len(word) < 3) else stem(word)


def content_stems(text: str) -> list[str]:
    return list(filter(None, map(content_stem, words(text))))


def stems(phrase: str) -> tuple[str, ...]:
    """The same for "Heat Pumps" and "heat-pump"."""
    return tuple(map(stem, words(phrase)))


def weight(rank: int) -> float:
    """The weight of a phrase at this rank: 1 for the first, and a half for the eleventh."""
    return 10 / (9 + rank)


def distinct_phrases(phrases: Iterable[str], top: int) -> list[str]:
    """The first `top` phrases that share no content word with one before them."""
    chosen, seen = list[str](), set[str]()
    for phrase in phrases:
        if seen.isdisjoint(own := content_stems(phrase) or [phrase]):
            chosen.append(phrase)
            seen.update(own)
            if len(chosen) == top:
                break
    return chosen
