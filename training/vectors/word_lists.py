"""Which words of each language get a vector of their own, and which share that of a commoner word."""

import math
import unicodedata
from typing import NamedTuple

import Stemmer
import wordfreq


class Limits(NamedTuple):
    forms: int  # this many of the commonest words each get a vector; rarer ones only if their stem is new
    vectors: int
    words: int


class Entry(NamedTuple):
    language: str  # the one whose meaning of the word the table holds
    source: str  # the word whose vector it takes
    zipf: float


LIMITS = (
    {"en": Limits(70_000, 70_000, 120_000), "de": Limits(8_000, 45_000, 150_000)}
    | dict.fromkeys(["es", "fr", "it", "pt"], Limits(8_000, 22_000, 90_000))
    | {"nl": Limits(6_000, 27_000, 90_000)}
    | dict.fromkeys(["ja", "pl", "ru", "sv", "zh"], Limits(3_000, 15_000, 60_000))
    | dict.fromkeys(["cs", "da", "fi", "id", "ko", "nb", "tr"], Limits(2_000, 8_000, 30_000))
)
OTHER_LIMITS = Limits(1_500, 5_000, 15_000)
STEMMER_CODES = {"nb": "no", "sh": "sr"}
# A spelling that languages share goes to the one that uses it most, once this is added to its Zipf frequency.
PRIORS = dict.fromkeys(LIMITS, -0.5) | dict.fromkeys(["de", "es", "fr", "it", "nl", "pt"], 0.0) | {"en": 1.3}
OTHER_PRIOR = -1.0
ALWAYS_ENGLISH = 4.2  # a word this common in English keeps its English meaning, as "van" does


def commonest(language: str, count: int) -> list[str]:
    return [word for word in wordfreq.top_n_list(language, 2 * count) if _without_marks(word).isalpha()][:count]


def _without_marks(word: str) -> str:
    return "".join(letter for letter in word if not unicodedata.category(letter).startswith("M"))


def word_lists() -> dict[str, dict[str, str]]:
    """By language, English first: each word, commonest first, and the word whose vector it takes."""
    english = frozenset(commonest("en", LIMITS["en"].vectors))
    languages = dict.fromkeys([*LIMITS, *sorted(wordfreq.available_languages())])
    return {language: _word_list(language, frozenset() if language == "en" else english) for language in languages}


def _word_list(language: str, borrowed: frozenset[str]) -> dict[str, str]:
    """Rarer words that are `borrowed` from English, most of them names, are left to its list."""
    limits = LIMITS.get(language, OTHER_LIMITS)
    try:
        stem = Stemmer.Stemmer(STEMMER_CODES.get(language, language)).stemWord
    except KeyError:
        stem = str
    sources: dict[str, str] = {}
    by_stem: dict[str, str] = {}
    vectors = 0
    for rank, word in enumerate(commonest(language, limits.words)):
        is_common = rank < limits.forms
        if not is_common and word in borrowed:
            continue
        if not is_common and stem(word) in by_stem:
            sources[word] = by_stem[stem(word)]
        elif vectors < limits.vectors:
            sources[word] = word
            by_stem.setdefault(stem(word), word)
            vectors += 1
    return sources


def merge(lists: dict[str, dict[str, str]]) -> dict[str, Entry]:
    """One entry for each spelling. Its frequency is the highest in any language, less a small language's prior."""
    best: dict[str, tuple[float, str, str]] = {}
    highest: dict[str, float] = {}
    for language, sources in lists.items():
        frequencies, prior = wordfreq.get_frequency_dict(language), PRIORS.get(language, OTHER_PRIOR)
        for word, source in sources.items():
            zipf = 9 + math.log10(frequencies[word])
            claim = (math.inf if language == "en" and zipf >= ALWAYS_ENGLISH else zipf + prior, language, source)
            if word in best:
                claim, zipf = max(claim, best[word]), max(zipf + min(prior, 0), highest[word])
            best[word], highest[word] = claim, zipf
    return {word: Entry(language, source, highest[word]) for word, (_, language, source) in best.items()}
