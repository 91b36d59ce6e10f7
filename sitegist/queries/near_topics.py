"""Drawing vectors towards the nearest built-in topics, so that texts of one subject meet even if their words differ."""

from collections.abc import Sequence

from scipy.special import softmax

from extraction.arrays import Floats, unit_vectors
from extraction.meaning.site_vector import load_centroids
from extraction.meaning.topic_names import TOPICS
from extraction.meaning.vectors import embed

_SHARPNESS = 16
_PULL_ON_SITES = 0.6


def name_vectors(texts: Sequence[str]) -> Floats:
    """Vectors for the names or descriptions of categories. These find topics by their names as well as their texts."""
    vectors = embed(texts)
    nearest = _mixture(vectors @ (load_centroids() + embed(TOPICS)).T / 2)
    return unit_vectors(vectors + unit_vectors(nearest) * vectors.any(axis=1, keepdims=True))


def towards_topics(sites: Floats) -> Floats:
    return unit_vectors(sites + _PULL_ON_SITES * _mixture(sites @ load_centroids().T))


def _mixture(cosines: Floats) -> Floats:
    mixture: Floats = softmax(_SHARPNESS * cosines, axis=1) @ load_centroids()
    return mixture
