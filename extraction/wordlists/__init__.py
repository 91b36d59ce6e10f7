"""The words of each language that the code looks for, as data files. The head of each file explains it.

The crawl's main process imports this package, so it must not import NumPy.
"""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

WORDLISTS = Path(__file__).parent

# Not `\b`, since Chinese and Japanese put no spaces around a word.
_LETTER = "[0-9a-zà-žа-я]"


@cache
def load_wordlist(name: str) -> dict[str, dict[str, Any]]:
    """The tables of a TOML file in this folder."""
    return tomllib.loads((WORDLISTS / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def word_pattern(name: str, *tables: str) -> re.Pattern[str]:
    """A pattern for whole words in lower case, from tables of a file in the form of page_names.toml."""
    entries = (entry for table in tables for entry in load_wordlist(name)[table].values())
    words = "|".join(entries).replace("\n", "").replace(" ", "[-_ ]?")
    return re.compile(f"(?<!{_LETTER})(?:{words})(?!{_LETTER})")


@cache
def words_of_all_languages(key: str) -> frozenset[str]:
    """The words that any language has under this key in languages.toml."""
    return frozenset(word for table in load_wordlist("languages").values() for word in table.get(key, "").split())
