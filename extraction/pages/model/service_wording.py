"""The wording of service text in many languages. The lexicon's weights are learned mostly from English."""

import re
from functools import cache

import numpy as np

from extraction.arrays import Bools, Floats, totals
from extraction.pages.model.hashing import TERM_BITS, HashedTexts
from extraction.wordlists import load_wordlist
from extraction.wordlists.page_names import page_names

_TITLE_CHARS = 100
_TITLE_GAP = re.compile(r" [-–—·•»] |[|｜:]")


def service_terms() -> dict[str, list[str]]:
    """By language, the words and pairs of words in service_terms.toml."""
    return {
        code: list(map(str.strip, terms.split(","))) for code, terms in load_wordlist("service_terms")["terms"].items()
    }


def count_service_terms(texts: HashedTexts) -> Floats:
    is_listed = _listed_hashes()
    return totals(texts.word_texts, texts.count, is_listed.take(texts.words) | is_listed.take(texts.pairs))


def is_legal_title(title: str) -> bool:
    """Whether a part of the title is the name of a policy, terms or an imprint."""
    return any(page_names("legal").fullmatch(part.strip()) for part in _TITLE_GAP.split(title[:_TITLE_CHARS].lower()))


@cache
def _listed_hashes() -> Bools:
    terms = HashedTexts([term for terms in service_terms().values() for term in terms])
    lasts = terms.word_counts.cumsum() - 1
    is_listed = np.zeros(1 << TERM_BITS, np.bool_)
    is_listed[np.where(terms.word_counts == 1, terms.words[lasts], terms.pairs[lasts])] = True
    return is_listed
