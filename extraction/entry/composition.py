"""Compose a description from a site's name, kind, town and phrases, for a site that has no good one to quote."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats
from extraction.entry.excerpts import fits
from extraction.entry.kind import site_kind
from extraction.entry.name_candidates import name_key
from extraction.gist.analysis import SiteAnalysis
from extraction.meaning.vectors import embed
from extraction.results import Phrase
from extraction.text.language import Language
from extraction.wordlists import load_wordlist

_SUBJECTS = 3
_MAX_WORDS = 3  # of a phrase
_MIN_CLOSENESS = 0.3  # of a phrase to the site
_MAX_LIKENESS = 0.7  # of two subjects
RATING_WITH_KIND, RATING_WITHOUT_KIND = 1.8, 1.1
_VOWEL_SOUND = re.compile(r"(?!eu|one\b|uni|u[^aeiou][aeiou])[aeiou]|hono|hour")


class Composed(NamedTuple):
    text: str
    rating: float  # an excerpt is preferred if its expected rating is at least this


def composed_description(
    analysis: SiteAnalysis, name: str, town: str | None, phrases: Sequence[Phrase], vector: Floats
) -> Composed | None:
    """What kind of thing the owner is, where, and the site's subjects, as far as known. `vector` is the site's."""
    if not name:
        return None
    language, all_forms = analysis.site.language, load_wordlist("entry")["composed"]
    forms: dict[str, str] = all_forms.get(language.code, all_forms["other"])
    kind = site_kind(analysis, name, vector)
    subjects = _subjects(language, name, [one for one in phrases if one.phrase != kind], vector)
    place = forms["place"].format(town=town) if town else ""
    listed = f" {language.conjunction} ".join(filter(None, (", ".join(subjects[:-1]), *subjects[-1:])))
    covers = forms["covers"].format(subjects=listed) if subjects else ""
    if kind and (place or covers):
        article = "an" if _VOWEL_SOUND.match(kind) else "a"
        opening = forms["kind"].format(name=name, article=article, kind=kind, place=place)
        return Composed(opening + covers if fits(opening + covers) else opening, RATING_WITH_KIND)
    if subjects and forms["subjects"]:
        return Composed(forms["subjects"].format(name=name, place=place, subjects=listed), RATING_WITHOUT_KIND)
    return None


def _subjects(language: Language, name: str, phrases: Sequence[Phrase], vector: Floats) -> list[str]:
    """The key phrases that are nearest to the site's subject and unlike each other."""
    common = [one for one in phrases if _is_common_noun(one.phrase, language)]
    common = [one for one in common if name_key(name) not in name_key(one.phrase)]
    vectors = embed([one.phrase for one in common])
    closeness = vectors @ vector
    chosen: list[int] = []
    for one in np.argsort(-(closeness + [one.score for one in common]), kind="stable").tolist():
        if closeness[one] >= _MIN_CLOSENESS and (vectors[chosen] @ vectors[one] < _MAX_LIKENESS).all():
            chosen.append(one)
    return [common[one].phrase for one in chosen[:_SUBJECTS]]


def _is_common_noun(phrase: str, language: Language) -> bool:
    words = phrase.split()
    if language.capital_nouns:  # then only a lone noun is sure to fit the sentence
        return len(words) == 1 and phrase.istitle()
    return len(words) <= _MAX_WORDS and phrase.islower() and language.conjunction not in words
