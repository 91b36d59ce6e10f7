"""The words of each language that the code looks for, as data files. The head of each file explains it.

The crawl's main process imports this package, so it must not import NumPy.
"""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

WORDLISTS = Path(__file__).parent


@cache
def load_wordlist(name: str) -> dict[str, dict[str, Any]]:
    """The tables of a TOML file in this folder."""
    return tomllib.loads((WORDLISTS / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def words_of_all_languages(key: str) -> frozenset[str]:
    """The words that any language has under this key in languages.toml."""
    return frozenset(word for table in load_wordlist("languages").values() for word in table.get(key, "").split())
