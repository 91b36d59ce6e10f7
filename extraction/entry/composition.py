"""Compose a description from a site's name and phrases, for a site that has none to quote."""

from collections.abc import Sequence

import numpy as np

from extraction.arrays import Floats
from extraction.entry.name_candidates import name_key
from extraction.meaning.vectors import embed
from extraction.results import Phrase
from extraction.text.language import Language
from extraction.wordlists import load_wordlist

_SUBJECTS = 3
_MAX_WORDS = 3  # of a phrase
_MIN_CLOSENESS = 0.3  # of a phrase to the site
_MAX_LIKENESS = 0.7  # of two subjects


def composed_description(language: Language, name: str, phrases: Sequence[Phrase], vector: Floats) -> str:
    """A sentence that lists the site's subjects, if its language has a form for one. `vector` is the site's."""
    form: str = load_wordlist("entry")["composed"].get(language.code, "")
    if not (form and name and (subjects := _subjects(language, name, phrases, vector))):
        return ""
    listed = f" {language.conjunction} ".join(filter(None, (", ".join(subjects[:-1]), subjects[-1])))
    return form.format(name=name, subjects=listed)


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
    return len(words) <= _MAX_WORDS and phrase.islower()
