"""Remove phrases from a text before it is ranked: a user's own, or the wording that any website has."""

import re
from collections.abc import Callable
from functools import cache, lru_cache, partial

from extraction.wordlists import WORDLISTS


@cache
def web_phrases() -> frozenset[str]:
    lines = (WORDLISTS / "web_phrases.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(phrase.strip() for line in lines if not line.startswith("#") for phrase in line.split(","))


@lru_cache(maxsize=8)
def phrase_remover(phrases: frozenset[str]) -> Callable[[str], str]:
    """A function that replaces each phrase or its plural with a line end, so that no new phrase forms across it."""
    longest_first = sorted(phrases, key=lambda phrase: (-len(phrase), phrase))
    choices = "|".join("[ -]".join(map(re.escape, phrase.split())).replace("'", "['’]") for phrase in longest_first)
    return partial(re.compile(rf"(?<![\w-])(?:{choices})s?(?![\w-])", re.IGNORECASE).sub, "\n")
