"""Text as the index sees it. Stored and typed text pass through the same functions."""

import re
import unicodedata

from storage.schema.types import storable

MAX_CHARACTERS, MAX_TERMS = 2000, 100  # of a query; by then it has narrowed the sites all that it can

# Tokenizers drop signs, so C++ and C# get letters that look like them.
_PLUS, _SHARP = "\u2d15", "\u2d4c"
_PLUSES = re.compile(r"\+\+(?<=[A-Za-z]\+\+)")
_SHARPS = re.compile(r"#(?<=\b[A-Za-z]#)")
# Chinese and Japanese have no spaces: each character is a token, and a word is found as a run of them.
_BREAK = "\u200b"
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff]+")
_BACK = str.maketrans({_PLUS: "+", _SHARP: "#", _BREAK: None})

_TERM = re.compile(r'["“”„]([^"“”„]*)["“”]|([^\s"“”„]+)')
_WORD = re.compile(r"[^\W_]+")
_ACCENT = re.compile("[\u0300-\u036f]")


def searchable(text: str) -> str:
    if "+" in text or "#" in text:
        text = _SHARPS.sub(_SHARP, _PLUSES.sub(_PLUS * 2, text))
    return text if text.isascii() else _UNSPACED.sub(lambda run: _BREAK.join(["", *run[0], ""]), text)


def readable(text: str) -> str:
    """Undo `searchable`."""
    return text.translate(_BACK)


def bare_words(text: str) -> str:
    """For PostgreSQL, whose parser would keep accents and read a/b as a path."""
    unaccented = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", searchable(text))))
    return " ".join(_WORD.findall(unaccented.lower()))


def terms_of(query: str) -> list[str]:
    """Each word or quoted phrase. Nothing else has a meaning, so any text is a valid query."""
    found = (quoted or word for quoted, word in _TERM.findall(storable(query[:MAX_CHARACTERS])))
    return list(dict.fromkeys(term for term in found if _WORD.search(term)))[:MAX_TERMS]


def quoted_terms(query: str) -> list[str]:
    """Those of the terms that stand in double quotes."""
    quoted = {phrase for phrase, _ in _TERM.findall(storable(query[:MAX_CHARACTERS]))}
    return [term for term in terms_of(query) if term in quoted]


def fts5_query(terms: list[str], operator: str = "AND") -> str:
    return f" {operator} ".join(f'"{searchable(term)}"' for term in terms)
