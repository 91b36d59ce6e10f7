"""Telling from a link which translation of a site it leads to."""

import re

# Codes that are seldom anything else as the first folder of a path.
_CODES = (
    "ar|bg|bn|ca|cn|cs|cy|cz|da|de|dk|el|en|es|et|eu|fa|fi|fr|ga|gl|he|hi|hu|id|it|ja|jp|ko|kr|lt|lv|ms|nb|nl|no|pl|pt"
    "|ro|ru|se|sk|sl|sq|sr|sv|th|tr|tw|ua|uk|ur|vi|zh|eng|deu|ger|fra|esp|ita|rus|english|deutsch|francais|espanol"
)
_TAG = rf"(?:{_CODES})(?:[-_](?:[a-z]{{2}}|han[st]))?|[a-z]{{2}}[-_](?:{_CODES})"
_IN_PATH = re.compile(rf"/({_TAG})(?:/|\.html?$|$)|/(?:index|home)[-_.]({_TAG})\.\w+$", re.IGNORECASE)
_IN_QUERY = re.compile(r"(?:^|&)(?:lang|language|locale|hl|lng)=([\w-]+)", re.IGNORECASE)
_IN_HOST = re.compile(rf"({_TAG})\.[^.]+\.")
_SPELT_OUT = {"eng": "en", "english": "en", "deu": "de", "ger": "de", "deutsch": "de", "fra": "fr", "francais": "fr"}
# What sites write in an address or a link in place of a language's code.
_OTHER_NAMES = {
    "ar": "العربية", "ca": "català", "cs": "cz čeština", "cy": "cymraeg", "da": "dk dansk", "de": "deutsch german",
    "el": "ελληνικά", "en": "english", "es": "esp espanol español castellano spanish", "fi": "suomi",
    "fr": "français francais french", "he": "עברית", "hu": "magyar", "it": "ita italiano italian", "ja": "jp 日本語",
    "ko": "kr 한국어", "nl": "nederlands dutch", "no": "nb norsk", "pl": "polski", "pt": "português portugues",
    "ro": "română", "ru": "rus русский", "sv": "se svenska", "tr": "türkçe", "uk": "ua українська",
    "zh": "cn tw 中文 简体中文 繁體中文",
}  # fmt: skip
_LANGUAGES = {name: code for code, names in _OTHER_NAMES.items() for name in names.split()}

_ENGLISH_CHOICES = re.compile(
    r"\b(?:english|united states|united kingdom|international|global|worldwide)\b|^(?:en|us|usa|uk)$", re.IGNORECASE
)
_OTHER_CHOICES = re.compile(
    r"\b(?:deutsch(?:land)?|fran[cç]ais|france|espa[nñ](?:ol|a)|italia(?:no)?|nederlands?|portugu[eê]s|polski|svenska"
    r"|dansk|norsk|suomi|magyar|čeština|türkçe|română|català|cymraeg|русский|українська|ελληνικά|german|french|spanish"
    r"|italian|dutch|germany|spain|italy|canada|australia|brasil|méxico|schweiz|suisse|österreich|belgië|belgique"
    r"|japan|china|europe|asia|americas?)\b|日本|中文|中国|한국|العربية|עברית",
    re.IGNORECASE,
)


def edition(host: str, path: str, query: str) -> str:
    """The language or region that an address names, such as `de` or `en-gb`, or nothing."""
    found = _IN_PATH.match(path) or _IN_QUERY.search(query) or _IN_HOST.match(host)
    tag = found[found.lastindex or 0].lower().replace("_", "-") if found else ""
    return _SPELT_OUT.get(tag, tag)


def language_of_edition(tag: str) -> str:
    """`pt` for `pt-BR`, `ja` for `jp`."""
    first = re.split("[-_]", tag.lower())[0]
    return _LANGUAGES.get(first, first)


def language_named(text: str) -> str:
    """The code of the language that a link's text names and no more, as `Deutsch` or `DE` do; else nothing."""
    name = re.sub(r"\(.*\)|[\W\d]", "", text.lower()) if len(text) <= 30 else ""
    return _LANGUAGES.get(name) or (name if name in _OTHER_NAMES and name not in ("it", "no") else "")


def names_english(text: str) -> bool:
    return bool(_ENGLISH_CHOICES.search(text))


def names_a_choice(text: str) -> bool:
    """Whether a link's text is the name of a language or region."""
    return len(text.split()) <= 4 and (names_english(text) or bool(_OTHER_CHOICES.search(text)))
