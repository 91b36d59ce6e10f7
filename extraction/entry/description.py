"""Choose a site's description and its key sentences from its rated passages."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats
from extraction.entry.linear import Features, Weights, score
from extraction.entry.name import Name
from extraction.entry.passage_features import passage_features, without_name
from extraction.entry.passages import Passage, fits, site_passages
from extraction.entry.wording import wording
from extraction.gist.analysis import SiteAnalysis
from extraction.gist.sentences import RankedSentence
from extraction.meaning.vectors import embed
from extraction.results import Phrase

# Scores are log odds.
MIN_DESCRIPTION_SCORE = -1.5
MIN_SENTENCE_SCORE, MIN_SECOND_SENTENCE_SCORE = 0.8, 0
MAX_SENTENCES = 5
_MAX_LIKENESS = 0.85  # the cosine of two sentences that say different things


class Choices(NamedTuple):
    """A site's passages, with the features and the vector of each."""

    passages: Sequence[Passage]
    features: Sequence[Features]
    vectors: Floats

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
    return Choices(passages, features, vectors)


def choose_description(choices: Choices, weights: Weights) -> Passage | None:
    """The passage of up to 30 words that most likely says what the site is, unless none is likely to."""
    likely = (choices.passages[one] for one, odds in choices.ranked(weights) if odds >= MIN_DESCRIPTION_SCORE)
    return next((one for one in likely if fits(one.text)), None)


def choose_sentences(choices: Choices, first_weights: Weights, later_weights: Weights) -> list[str]:
    """The whole sentence that best says what the site is, then those that belong in a summary and add to it."""
    passages, vectors = choices.passages, choices.vectors
    chosen = [one for one, _ in choices.ranked(first_weights) if passages[one].kind == "sentence"][:1]
    for one, odds in choices.ranked(later_weights):
        if len(chosen) == MAX_SENTENCES or odds < (MIN_SENTENCE_SCORE if chosen[1:] else MIN_SECOND_SENTENCE_SCORE):
            break
        if _may_follow(passages[one], choices.features[one]) and np.max(vectors[chosen] @ vectors[one]) < _MAX_LIKENESS:
            chosen.append(one)
    return list(dict.fromkeys(passages[one].text for one in chosen))


def _may_follow(passage: Passage, features: Features) -> bool:
    """A sentence that opens with "His" or "However" would seem to refer to the one before it."""
    is_news = (features.get("dated page") and features["day or price"]) or wording("news").search(passage.text)
    return passage.kind == "sentence" and not (features["refers back"] or features["instruction"] or is_news)
