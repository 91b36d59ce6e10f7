"""The wording that notices.toml and reading.toml list, and text in the form in which it is matched."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from extraction.text.cache import cached_by_text

MAX_MATCHED = 1500  # characters of a paragraph

_SENTENCE_END = re.compile(r"[.!?…]+(?:\s|$)|[。！\n]| [|–—-] ")


@cache
def wording(kind: str, name: str) -> re.Pattern[str]:
    """A list of regular expressions as one pattern, compiled only when a page needs it."""
    pattern = "|".join(_lists()[kind][name])
    for term, meaning in _lists()["terms"].items():
        pattern = pattern.replace(term, meaning)
    return re.compile(pattern)


@cache
def word_set(kind: str, name: str) -> frozenset[str]:
    return frozenset(" ".join(_lists()[kind][name]).split())


@cached_by_text
def plain(text: str) -> str:
    return text[:MAX_MATCHED].lower().replace("’", "'")


def sentences_of(texts: Iterable[str]) -> list[str]:
    return list(chain.from_iterable(map(_sentences, texts)))


@cached_by_text
def _sentences(text: str) -> tuple[str, ...]:
    return tuple(sentence.strip() for sentence in _SENTENCE_END.split(text) if sentence)


def size_of(texts: Iterable[str]) -> int:
    return sum(map(len, texts))


@cache
def _lists() -> dict[str, dict[str, Any]]:
    files = (Path(__file__).with_name(name) for name in ("notices.toml", "reading.toml"))
    return tomllib.loads("\n".join(file.read_text(encoding="utf-8") for file in files))
