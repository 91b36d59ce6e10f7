"""Fit the topic classifier, and calibrate it on sites that it has not seen."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from extraction.arrays import Bools, Floats
from extraction.meaning.topic_names import TOPICS
from extraction.meaning.topics import TopicModel
from training.topics.examples import NO_TOPIC, Example

FOLDS = 5
INVERSE_PENALTY = 5
OTHER_TOPIC_WEIGHT = 0.5  # beside 1 for a site's best topic
CALIBRATED_RANKS = 10


def folds(sites: Sequence[Example]) -> Iterator[tuple[list[Example], list[Example]]]:
    """The sites to train on and the sites to test on, for each fold."""
    for fold in range(FOLDS):
        yield [site for index, site in enumerate(sites) if index % FOLDS != fold], list(sites[fold::FOLDS])


def vectors_of(examples: Sequence[Example]) -> Floats:
    return np.array([example.vector for example in examples])


def accepted(sites: Sequence[Example]) -> Bools:
    """For each site and topic, whether an editor would accept it."""
    return np.array([[topic in site.topics for topic in TOPICS] for site in sites])


def fit_topics(written: Sequence[Example], sites: Sequence[Example]) -> TopicModel:
    evidence, labels = [], []
    for known, unseen in folds(sites):
        found = fit_uncalibrated(written, known).evidence(vectors_of(unseen))[:, : len(TOPICS)]
        is_likely = (-found[..., 0]).argsort().argsort() < CALIBRATED_RANKS
        evidence.append(found[is_likely])
        labels.append(accepted(unseen)[is_likely])
    fitted = LogisticRegression().fit(np.vstack(evidence), np.concatenate(labels))
    calibration = np.append(fitted.coef_, fitted.intercept_).astype(np.float32)
    return fit_uncalibrated(written, sites)._replace(calibration=calibration)


def fit_uncalibrated(written: Sequence[Example], sites: Sequence[Example]) -> TopicModel:
    """Broad topics have more written examples, which then weigh less each."""
    counts = Counter(example.topics[0] for example in written)
    usual = len(written) / len(counts)
    rows = [(vector, topic, (usual / counts[topic]) ** 0.5) for vector, (topic,), *_ in written]
    for site in sites:
        shares = np.array([1] + [OTHER_TOPIC_WEIGHT] * (len(site.topics) - 1))
        rows += [(site.vector, *pair) for pair in zip(site.topics, shares / shares.sum(), strict=True)]
    vectors, topics, weights = zip(*rows, strict=True)
    model = LogisticRegression(C=INVERSE_PENALTY, max_iter=300)
    model.fit(np.array(vectors), list(map((*TOPICS, NO_TOPIC).index, topics)), np.array(weights))
    return TopicModel(model.coef_.astype(np.float32), model.intercept_.astype(np.float32), np.zeros(0))
