"""Tell from a link's address or text which edition (translation or regional version) of a site it leads to."""

import re
from collections.abc import Iterable

from extraction.wordlists import load_wordlist

MAX_NAME_CHARS, MAX_NAME_WORDS = 30, 4  # a longer link text is not just the name of a language or region

_LANGUAGES = load_wordlist("language_names")
_ENGLISH = _LANGUAGES["en"]


def _codes_by(key: str) -> dict[str, str]:
    """The language's code for each word that language_names.toml lists under a key."""
    return {word: code for code, language in _LANGUAGES.items() for word in language.get(key, ())}


def _any_word(words: Iterable[str]) -> str:
    """A pattern for any of these. Those in Latin, Greek or Cyrillic letters must be whole words."""
    return "|".join(rf"\b{word}\b" if word < "\u0590" else word for word in words)


_ALIASES = _codes_by("aliases")
_CODE_OF = _ALIASES | _codes_by("names")
_CODES_AS_TEXT = {code for code in _CODE_OF.values() if not _LANGUAGES[code].get("code_is_a_word")}

_CODE = "|".join([*(code for code in _LANGUAGES if code != "und"), *_ALIASES])
_TAG = rf"(?:{_CODE})(?:[-_](?:[a-z]{{2}}|han[st]))?|[a-z]{{2}}[-_](?:{_CODE})"
_IN_PATH = re.compile(rf"/({_TAG})(?:/|\.html?$|$)|/(?:index|home)[-_.]({_TAG})\.\w+$", re.IGNORECASE)
_IN_QUERY = re.compile(r"(?:^|&)(?:lang|language|locale|hl|lng)=([\w-]+)", re.IGNORECASE)
_IN_HOST = re.compile(rf"({_TAG})\.[^.]+\.")
_ENGLISH_NAME = re.compile(_any_word(_ENGLISH["names"] + _ENGLISH["regions"]), re.IGNORECASE)
_ANY_NAME = re.compile(_any_word(_codes_by("names") | _codes_by("regions")), re.IGNORECASE)


def edition(host: str, path: str, query: str) -> str:
    """The tag of the language or region that an address names, such as `de` or `en-gb`, or "" if it names none."""
    found = _IN_PATH.match(path) or _IN_QUERY.search(query) or _IN_HOST.match(host)
    tag = found[found.lastindex or 0].lower().replace("_", "-") if found else ""
    # An alias of two letters, such as `tw`, is a region, whose edition may differ from the language's others.
    return _ALIASES.get(tag, tag) if len(tag) > 2 else tag


def language_of_edition(tag: str) -> str:
    """The language's code: `pt` for `pt-BR`, `ja` for `jp`."""
    first = re.split("[-_]", tag.lower())[0]
    return _CODE_OF.get(first, first)


def language_named(text: str) -> str:
    """The language's code, if a link's text is only the name of one, such as `Deutsch` or `DE`; else ""."""
    name = re.sub(r"\(.*\)|[\W\d]", "", text.lower()) if len(text) <= MAX_NAME_CHARS else ""
    return name if name in _CODES_AS_TEXT else _CODE_OF.get(name, "")


def names_english(text: str) -> bool:
    """Whether a link's text names English, or a region whose edition is in English."""
    return text.lower() in _ENGLISH["abbreviations"] or bool(_ENGLISH_NAME.search(text))


def names_language_or_region(text: str) -> bool:
    return len(text.split()) <= MAX_NAME_WORDS and (names_english(text) or bool(_ANY_NAME.search(text)))
