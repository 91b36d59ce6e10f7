"""A rated site's candidates, each with its features and the relevance that the ranker should give it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from extraction.gist.analysis import SiteAnalysis
from extraction.gist.phrase_features import phrase_features
from extraction.summary import GIST_INPUTS
from extraction.text.language import Language, load_language
from extraction.text.tagger import NounTagger
from extraction.text.vocabulary import fold
from extraction.text.word_table import UNTAGGED_WORDS, WordTable
from training.site_gist.fitting import Example
from training.site_gist.sites import RatedSite

# By rating; 0 is for unrated candidates, which are weak evidence. The step from 2 to 3 is the one that matters most.
RELEVANCE = np.array([0.3, 0.0, 0.1, 0.65, 0.9, 1.05])
UNRATED_WEIGHT, UNRATED_STEP = 0.2, 8  # one in so many of them is learnt from
USUAL_RATINGS = 150  # a site with more rated candidates counts for only a little more
REFERENCE_BONUS = 0.3


@dataclass(frozen=True)
class PhraseExample(Example):
    analysis: SiteAnalysis


@cache
def without_tagger(code: str, linked: bool) -> Language:
    """A language as it would be with no tagger or cues, and perhaps no linking words."""
    language = load_language(code)
    table = language.word_table
    return replace(
        language,
        tagger=NounTagger(),
        word_table=WordTable.of(list(table.rows)[:UNTAGGED_WORDS], table.zipf[: UNTAGGED_WORDS + 1]),
        linking_words=language.linking_words if linked else frozenset(),
        adjectives_follow=False,
        oblique_pattern=None,
        cues={},
    )


def phrase_example(site: RatedSite, *, as_plain: bool = False, methods: Sequence[str] = GIST_INPUTS) -> PhraseExample:
    language = load_language(site.language)
    if as_plain:  # half of the English sites stand for languages with no linking words
        language = without_tagger(site.language, linked=site.language != "en" or len(site.pages) % 2 == 0)
    analysis = site.analyse(language, methods)

    def stems(phrase: str) -> tuple[str, ...]:
        words = re.findall(r"[^\W_]+[+#]*", re.sub(r"'s\b", "", fold(phrase)))
        return tuple(language.stem(word) for word in words if word not in language.stop_words)

    rating_of = {stems(phrase): rating for phrase, rating in (site.own | site.supplied).items()}
    keys = list(map(stems, analysis.spans.surface_forms()))
    ratings = np.array([rating_of.get(key, 0) for key in keys])
    chosen = [set(stems(phrase)) for phrase in site.reference]
    jaccard = [
        max((len(other & set(key)) / max(len(other | set(key)), 1) for other in chosen), default=0) for key in keys
    ]
    relevance = RELEVANCE[ratings] + REFERENCE_BONUS * (np.square(jaccard) if chosen else 0.25 * (ratings > 3))
    # The one-page sites have so few ratings that the lack of one says nothing.
    weights = np.where(ratings > 0, 1.0, UNRATED_WEIGHT if chosen else 0)
    weights[(ratings == 0) & (np.arange(len(ratings)) % UNRATED_STEP > 0)] = 0
    weights *= (USUAL_RATINGS / max(int(np.count_nonzero(ratings)), USUAL_RATINGS)) ** 0.7
    if as_plain:  # most unrated candidates are then not even noun phrases
        relevance[ratings == 0] = RELEVANCE[2]
        weights[ratings == 0] *= 5
    return PhraseExample(site, phrase_features(analysis), ratings > 0, relevance, weights, analysis)
