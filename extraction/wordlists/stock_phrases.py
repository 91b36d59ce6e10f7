"""The wording that any website has, whatever it is about. The lists are in stock_phrases.toml."""

from collections.abc import Mapping
from functools import cache
from typing import Literal, get_args

from extraction.wordlists import load_wordlist

StockKind = Literal["legal", "web", "sales"]


@cache
def stock_phrases(code: str) -> Mapping[StockKind, frozenset[str]]:
    """A language's stock phrases by kind, in lower case and with straight apostrophes.

    Templates leave English on sites in any language, so English phrases of several words are always included.
    """
    return {
        kind: _listed(code, kind) | _listed("all", kind) | {phrase for phrase in _listed("en", kind) if " " in phrase}
        for kind in get_args(StockKind)
    }


def _listed(table: str, kind: StockKind) -> frozenset[str]:
    phrases = load_wordlist("stock_phrases").get(table, {}).get(kind, "").replace("\n", " ").split(",")
    return frozenset(filter(None, map(str.strip, phrases)))
