"""Recognise filler: lorem ipsum, and the stock paragraphs of templates and site builders."""

import re
from functools import cache
from itertools import filterfalse, groupby

from extraction.wordlists import load_wordlist

_OPENING_CHARS = 70
_MIN_LATIN_SHARE = 0.7  # of a sentence's words
_WORD = re.compile(r"[^\W\d_]+")
_AFTER_SENTENCE = re.compile(r"(?<=[.!?:] )|(?<=\n)|(?=Lorem [Ii]psum dolor)")


def without_filler(text: str) -> str:
    """The paragraph without its sentences of filler."""
    opening = text[:_OPENING_CHARS].lower()
    straight = opening.replace("’", "'")
    if straight.startswith(_openings().get(straight[:1], ())):
        return ""
    if _latin("own").isdisjoint(opening.replace(".", " ").split()) and "orem ipsum" not in text:
        return text
    sentences = _AFTER_SENTENCE.split(text)
    if not any(map(_is_lorem_ipsum, sentences)):
        return text
    # Beside one that is plainly filler, a sentence needs no word that only filler has.
    return "".join(filterfalse(_is_latin, sentences)).strip()


def _is_lorem_ipsum(sentence: str) -> bool:
    """One word alone may be a firm's name or a term of anatomy."""
    words = _WORD.findall(sentence.lower())
    own = sum(map(_latin("own").__contains__, words))
    return own > 0 and own + len(words) > 3 and _is_latin(sentence)


def _is_latin(sentence: str) -> bool:
    words = _WORD.findall(sentence.lower())
    return sum(word in _latin("own") or word in _latin("shared") for word in words) >= _MIN_LATIN_SHARE * len(words)


@cache
def _latin(name: str) -> frozenset[str]:
    return frozenset(load_wordlist("filler")["latin"][name].split())


@cache
def _openings() -> dict[str, tuple[str, ...]]:
    """By their first letter."""
    lines = sorted(
        line for lines in load_wordlist("filler")["openings"].values() for line in lines.lower().splitlines()
    )
    return {letter: tuple(same) for letter, same in groupby(lines, key=lambda line: line[0])}
