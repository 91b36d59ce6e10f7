"""Find a site's own words for the kind of thing that its owner is, such as "climbing club" or "primary school"."""

from collections import defaultdict
from functools import cache

import numpy as np

from extraction.arrays import Bools, Floats, Ints, largest, totals
from extraction.entry.name_candidates import name_key
from extraction.gist.analysis import SiteAnalysis
from extraction.meaning.vectors import embed
from extraction.text.corpus import Corpus
from extraction.text.pos import NOUNS, POS
from extraction.text.vocabulary import Trait
from extraction.wordlists import load_wordlist

_WORDS_COMPARED = 400
_MIN_LIKENESS = 0.85  # of a word in another language to a listed noun
_CLOSENESS_WEIGHT, _NAME_BONUS, _MIN_SCORE = 5, 1.5, 5
_MAX_MODIFIERS = 2
_MIN_SHARE = 0.08  # of the noun's uses, by prominence, that a longer phrase must have
_MIN_GAIN = 0.05  # in closeness to the site, for each word that it adds


def site_kind(analysis: SiteAnalysis, name: str, vector: Floats) -> str:
    """A noun for a kind of organisation, with the words that narrow it, if the site is plainly of that kind."""
    corpus = analysis.corpus
    weights = analysis.zones.prominence[corpus.paragraphs] * corpus.content_words
    noun = _best_noun(corpus, weights, name, vector)
    if not noun:
        return ""
    if corpus.language.capital_nouns:  # an adjective's ending would depend on its sentence
        return noun.capitalize()
    uses = np.flatnonzero(corpus.is_one_of([noun]))
    longer = _longer_phrases(corpus, uses, weights, _common_words(analysis))
    longer = {phrase: weight for phrase, weight in longer.items() if name_key(phrase) != name_key(name)}
    phrases = [noun, *(phrase for phrase, weight in longer.items() if weight >= _MIN_SHARE * weights[uses].sum())]
    return phrases[int(np.argmax(embed(phrases) @ vector - _MIN_GAIN * np.char.count(phrases, " ")))]


def _best_noun(corpus: Corpus, weights: Floats, name: str, vector: Floats) -> str:
    """The noun for a kind that is most prominent and nearest to the site's subject, or is in its name."""
    of_words = totals(corpus.ids, len(corpus.vocabulary), weights * corpus.has_pos(NOUNS))
    prominence: dict[str, float] = defaultdict(float)
    for word in largest(of_words, _WORDS_COMPARED).tolist():
        prominence[corpus.vocabulary.words[word].lower()] += of_words[word]
    is_english, (listed, listed_vectors) = corpus.language.code == "en", _listed_nouns()
    words = [word for word, weight in prominence.items() if weight > 0 and (word in listed or not is_english)]
    vectors = embed(words)
    is_kind = is_english or (vectors @ listed_vectors.T).max(axis=1) >= _MIN_LIKENESS
    scores = np.log([prominence[word] for word in words]) / 2 + _CLOSENESS_WEIGHT * (vectors @ vector)
    scores = (scores + _NAME_BONUS * np.isin(words, name.lower().split())) * is_kind
    return words[int(np.argmax(scores))] if (scores >= _MIN_SCORE).any() else ""


@cache
def _listed_nouns() -> tuple[frozenset[str], Floats]:
    nouns: list[str] = load_wordlist("entry")["kinds"]["en"].split()
    return frozenset(nouns), embed(nouns)


def _longer_phrases(corpus: Corpus, uses: Ints, weights: Floats, common: Bools) -> dict[str, float]:
    """The phrases that add common words to these uses of a noun, each with its prominence."""
    step = 1 if corpus.language.adjectives_follow else -1
    may_link = corpus.has(Trait.LINKING) & ~corpus.is_one_of(corpus.language.loose_links) & (step == 1)
    found: dict[str, float] = defaultdict(float)
    for use in uses.tolist():
        for edge in range(use + step, use + step * (_MAX_MODIFIERS + 1), step):
            if common[edge]:
                found[corpus.text(min(use, edge), max(use, edge) + 1).lower()] += weights[use]
            elif not may_link[edge]:
                break
    return found


def _common_words(analysis: SiteAnalysis) -> Bools:
    """Whether each token is a noun or adjective that the site's prose has in lower case, and so is no name."""
    corpus = analysis.corpus
    lower = corpus.has(Trait.LOWER) & analysis.zones.of_texts["narrative"][corpus.paragraphs]
    words = (corpus.vocabulary.words[word] for word in np.unique(corpus.ids[lower]).tolist())
    return corpus.is_one_of(words) & corpus.content_words & (corpus.pos <= POS.GERUND)
