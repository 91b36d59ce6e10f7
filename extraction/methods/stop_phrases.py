"""Remove phrases from a text before it is ranked: a user's own, or the wording that any website has."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache, partial

from extraction.wordlists.stock_phrases import stock_phrases

# Chinese and Japanese mark no edges of words. A phrase this long is seldom part of another, unless it is all katakana.
_FOUND_ANYWHERE = re.compile(r"(?=.*[\u3041-\u3096\u3400-\u9fff]).{4,}")


def web_phrases(code: str) -> frozenset[str]:
    """A language's legal and web wording."""
    return stock_phrases(code)["legal"] | stock_phrases(code)["web"]


@lru_cache(maxsize=32)
def phrase_remover(phrases: frozenset[str]) -> Callable[[str], str]:
    """A function that replaces each phrase or its plural with a line end, so that no new phrase forms across it."""
    pattern = rf"(?<![\w-])(?:{_any_of(phrases)})s?(?![\w-])"
    if anywhere := list(filter(_FOUND_ANYWHERE.match, phrases)):
        pattern += f"|{_any_of(anywhere)}"
    return partial(re.compile(pattern, re.IGNORECASE).sub, "\n")


def _any_of(phrases: Iterable[str]) -> str:
    longest_first = sorted(phrases, key=lambda phrase: (-len(phrase), phrase))
    return "|".join("[ -]".join(map(re.escape, phrase.split())).replace("'", "['’]") for phrase in longest_first)
