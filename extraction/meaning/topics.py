"""A site's topics, from its vector."""

from functools import cache
from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats
from extraction.meaning.topic_names import TOPICS
from extraction.models import MODELS
from extraction.results import MAX_TOPICS, Topic

MODEL_PATH = MODELS / "topics.npz"
MIN_FIRST_SCORE = 0.15  # below this no topic fits
MIN_SCORE = 0.05
CLEAR_TOPICS = 0.5  # the length of a row of probabilities from which its profile is a unit vector


class TopicModel(NamedTuple):
    """A linear classifier, and a logistic regression that turns its scores into probabilities."""

    weights: Floats  # a row for each of `TOPICS`, and a last one for sites that say nothing of their subject
    biases: Floats
    calibration: Floats  # a weight for each of `evidence`, then the intercept

    def evidence(self, vectors: Floats) -> Floats:
        """For each vector and row of `weights`: its score, and the logarithm of its softmax among all rows."""
        scores = vectors @ self.weights.T + self.biases
        return np.stack([scores, scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))], axis=-1)

    def probabilities(self, vectors: Floats) -> Floats:
        evidence = self.evidence(vectors)
        likely = 1 / (1 + np.exp(-(evidence @ self.calibration[:-1] + self.calibration[-1])))
        # The calibration knows only sites that have a subject, so the chance that there is none is taken off.
        has_subject = (1 - likely[:, -1:]) * vectors.any(axis=1, keepdims=True)
        probabilities: Floats = likely[:, :-1] * has_subject
        return probabilities

    def profiles(self, vectors: Floats) -> Floats:
        """The probabilities as unit vectors, for comparing. They are shorter where no topic is clear."""
        found = self.probabilities(vectors)
        profiles: Floats = found / np.maximum(np.linalg.norm(found, axis=1, keepdims=True), CLEAR_TOPICS)
        return profiles


def topic_probabilities(vectors: Floats) -> Floats:
    """For each site's unit vector and each of `TOPICS`, the probability that an editor would accept that topic.

    Several topics may fit a site, or none, so a row need not sum to one. A zero vector gives zeros.
    """
    return load_topic_model().probabilities(vectors)


def best_topics(vector: Floats) -> list[Topic]:
    """Up to three topics, best first, or none if nothing fits."""
    return likeliest(topic_probabilities(vector[None])[0])


def likeliest(probabilities: Floats) -> list[Topic]:
    """The topics to show, given one row of `topic_probabilities`."""
    if probabilities.max() < MIN_FIRST_SCORE:
        return []
    best = np.argsort(-probabilities, kind="stable")[:MAX_TOPICS]
    return [Topic(TOPICS[i], round(float(probabilities[i]), 2)) for i in best if probabilities[i] >= MIN_SCORE]


@cache
def load_topic_model() -> TopicModel:
    with np.load(MODEL_PATH) as arrays:
        return TopicModel(*(arrays[name] for name in TopicModel._fields))
