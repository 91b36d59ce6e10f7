"""Choose a site's description and its key sentences from its rated passages."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats
from extraction.entry.composition import composed_description
from extraction.entry.linear import Features, Weights, score
from extraction.entry.name import Name
from extraction.entry.passage_features import passage_features, without_name
from extraction.entry.passages import Passage, fits, site_passages
from extraction.entry.wording import wording
from extraction.gist.analysis import SiteAnalysis
from extraction.gist.sentences import RankedSentence
from extraction.meaning.vectors import embed
from extraction.results import Phrase

MIN_RATING = 1  # of a description, as expected on the scale from 0 to 3
MIN_LOG_ODDS, MIN_SECOND_LOG_ODDS = 0.7, 0  # that a later sentence belongs in the summary
MAX_SENTENCES = 5
_MAX_LIKENESS = 0.76  # two sentences whose vectors have a higher cosine say the same


class Choices(NamedTuple):
    """A site's passages, with the features and the vector of each."""

    passages: Sequence[Passage]
    features: Sequence[Features]
    vectors: Floats
    composed: str  # the description for when no passage will do, if there is one

    def ranked(self, weights: Weights) -> list[tuple[int, float]]:
        """Each passage's number and score, best first."""
        return sorted(enumerate(score(one, weights) for one in self.features), key=lambda pair: -pair[1])


def site_choices(
    analysis: SiteAnalysis,
    name: Name | None,
    phrases: Sequence[Phrase],
    sentences: Sequence[RankedSentence],
    site_vector: Floats,
) -> Choices:
    label = name.text if name else ""
    passages = site_passages(analysis.site, label, sentences)
    vectors = embed([without_name(passage.text, label) for passage in passages])
    features = passage_features(passages, vectors, analysis, label, phrases, site_vector) if passages else []
    return Choices(
        passages, features, vectors, composed_description(analysis.site.language, label, phrases, site_vector)
    )


def choose_description(choices: Choices, weights: Weights) -> Passage | None:
    """The passage of up to 30 words that best says what the site is, or else the composed sentence."""
    passages = [choices.passages[one] for one, rating in choices.ranked(weights) if rating >= MIN_RATING]
    passages.append(Passage(choices.composed, "composed", 0))  # the first text is the home page's
    return next((passage for passage in passages if passage.text and fits(passage.text)), None)


def choose_sentences(choices: Choices, first_weights: Weights, later_weights: Weights) -> list[str]:
    """The whole sentence that best says what the site is, then those that belong in a summary and add to it."""
    passages, vectors = choices.passages, choices.vectors
    chosen = [one for one, _ in choices.ranked(first_weights) if passages[one].kind == "sentence"][:1]
    for one, odds in choices.ranked(later_weights):
        if len(chosen) == MAX_SENTENCES or odds < (MIN_LOG_ODDS if chosen[1:] else MIN_SECOND_LOG_ODDS):
            break
        if _may_follow(passages[one], choices.features[one]) and np.max(vectors[chosen] @ vectors[one]) < _MAX_LIKENESS:
            chosen.append(one)
    return list(dict.fromkeys(passages[one].text for one in chosen))


def _may_follow(passage: Passage, features: Features) -> bool:
    """A sentence that opens with "His" or "However" would seem to refer to the one before it."""
    is_news = (features.get("dated page") and features["day or price"]) or wording("news").search(passage.text)
    return passage.kind == "sentence" and not (features["refers back"] or features["instruction"] or is_news)
