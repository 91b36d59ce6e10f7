"""The word stems of stems.toml, as patterns."""

import re
import tomllib
from collections.abc import Callable
from functools import cache
from pathlib import Path

from extraction.text.cache import cached_by_text

# Not `\b`, since Chinese and Japanese put no space before a word.
_WORD_START = r"(?<![a-zà-žа-я](?![\u3040-\ud7af]))"


def has(subject: str, text: str) -> bool:
    """Whether a text in lower case holds a stem of this subject, in any language."""
    return _test_for(subject)(text)


@cache
def _test_for(subject: str) -> Callable[[str], bool]:
    search = stems(subject).search
    return cached_by_text(lambda text: search(text) is not None)


@cache
def stems(subject: str) -> re.Pattern[str]:
    alternatives = "|".join(_subjects()[subject].values()).replace("\n", "")
    return re.compile(f"{_WORD_START}(?:{alternatives})")


@cache
def _subjects() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
