"""Choose a site's description and its key sentences from its rated excerpts."""

from collections.abc import Callable, Sequence
from functools import partial
from math import inf
from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats
from extraction.entry.composition import RATING_WITH_KIND, Composed, composed_description
from extraction.entry.excerpt_features import excerpt_features, without_name
from extraction.entry.excerpts import Excerpt, fits, site_excerpts
from extraction.entry.linear import Features, Weights, score
from extraction.entry.name import Name
from extraction.gist.analysis import SiteAnalysis
from extraction.gist.sentences import RankedSentence
from extraction.meaning.vectors import embed
from extraction.results import Phrase

MIN_RATING = 1  # of a description, as expected on the scale from 0 to 3
MIN_LOG_ODDS, MIN_SECOND_LOG_ODDS = 1.1, 0.7  # that a later sentence belongs in the summary
MAX_SENTENCES = 5
_MAX_LIKENESS = 0.8  # two sentences whose vectors have a higher cosine say the same


class Choices(NamedTuple):
    """A site's excerpts, with the features and the vector of each."""

    excerpts: Sequence[Excerpt]
    features: Sequence[Features]
    vectors: Floats
    compose: Callable[[], Composed | None]  # makes the description that the excerpts must beat, if it can

    def ranked(self, weights: Weights) -> list[tuple[int, float]]:
        """Each excerpt's number and score, best first."""
        return sorted(enumerate(score(one, weights) for one in self.features), key=lambda pair: -pair[1])


def site_choices(
    analysis: SiteAnalysis,
    name: Name | None,
    town: str | None,
    phrases: Sequence[Phrase],
    sentences: Sequence[RankedSentence],
    site_vector: Floats,
) -> Choices:
    label = name.text if name else ""
    excerpts = site_excerpts(analysis.site, label, sentences)
    vectors = embed([without_name(excerpt.text, label) for excerpt in excerpts])
    features = excerpt_features(excerpts, vectors, analysis, label, phrases, site_vector) if excerpts else []
    compose = partial(composed_description, analysis, label, town, phrases, site_vector)
    return Choices(excerpts, features, vectors, compose)


def choose_description(choices: Choices, weights: Weights) -> Excerpt | None:
    """The excerpt of up to 30 words that best says what the site is, unless the composed text is better."""
    ranked = ((choices.excerpts[one], rating) for one, rating in choices.ranked(weights))
    best, rating = next((pair for pair in ranked if fits(pair[0].text)), (None, -inf))
    composed = choices.compose() if rating < RATING_WITH_KIND else None  # no composed text is rated higher
    if composed and fits(composed.text):
        return best if rating >= composed.rating else Excerpt(composed.text, "composed", 0)  # text 0 is the home page's
    return best if rating >= MIN_RATING else None


def choose_sentences(choices: Choices, first_weights: Weights, later_weights: Weights) -> list[str]:
    """The whole sentence that best says what the site is, then those that belong in a summary and add to it."""
    excerpts, features, vectors = choices.excerpts, choices.features, choices.vectors
    usable = {one for one, excerpt in enumerate(excerpts) if _is_lasting_sentence(excerpt, features[one])}
    chosen = [one for one, _ in choices.ranked(first_weights) if one in usable][:1]
    for one, odds in choices.ranked(later_weights):
        if len(chosen) == MAX_SENTENCES or odds < (MIN_LOG_ODDS if chosen[1:] else MIN_SECOND_LOG_ODDS):
            break
        # A sentence that opens with "His" or "However" would seem to refer to the one before it.
        may_follow = one in usable and one not in chosen and not features[one]["refers back"]
        if may_follow and np.max(vectors[chosen] @ vectors[one]) < _MAX_LIKENESS:
            chosen.append(one)
    return [excerpts[one].text for one in chosen]


def _is_lasting_sentence(excerpt: Excerpt, features: Features) -> bool:
    """Not a step of some instructions, nor a report of a day or a price on a dated page."""
    is_news = features["dated page"] and (features["day or price"] or features["year"])
    return excerpt.kind == "sentence" and not (features["instruction"] or is_news)
