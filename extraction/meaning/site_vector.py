"""A site's vector: a weighted sum of the vectors of its words, in which those that point to a topic count most."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from extraction.arrays import Floats, largest, unit_vectors
from extraction.meaning.vectors import rarity
from extraction.models import MODELS
from extraction.results import Phrase
from extraction.text.vector_table import vector_table

CENTROIDS_PATH = MODELS / "topic-centroids.npy"
MAX_WORDS = 200  # in each of the parts that are summed
_OTHER_LANGUAGE_DISCOUNT = 0.5  # of Zipf frequency


def site_vector(text_vector: Floats, phrases: Sequence[Phrase]) -> Floats:
    """A unit vector, from the `text_vector` of a site's analysis and its key phrases."""
    return unit_vectors(text_vector + subject_vector({phrase.phrase: phrase.score for phrase in phrases}))


def weighted_text_vector(words: Sequence[str], zipf: Floats, weights: Floats) -> Floats:
    """A unit vector for a text, given its vocabulary, and each word's frequency in the language and weight."""
    best = largest(weights * rarity(zipf), MAX_WORDS)
    words = [words[word] for word in best.tolist()]
    # A common word of another language, such as "the" on a Dutch site, is not rare.
    anywhere = vector_table().zipf(words) - _OTHER_LANGUAGE_DISCOUNT
    return _sum_of_words(words, weights[best] * rarity(np.maximum(zipf[best], anywhere)))


def subject_vector(texts: Mapping[str, float]) -> Floats:
    """A unit vector for some texts, each with a weight."""
    table = vector_table()
    uses: dict[str, float] = {}
    for text, weight in texts.items():
        for word in table.split(text.lower()):
            uses[word] = uses.get(word, 0) + weight
    words = list(uses)
    return _sum_of_words(words, np.array(list(uses.values())) ** 0.7 * rarity(table.zipf(words)))


def _sum_of_words(words: Sequence[str], weights: Floats) -> Floats:
    vectors = vector_table().vectors(words)
    return unit_vectors((weights * topicality(vectors).clip(0)).astype(np.float32) @ vectors)


def topicality(vectors: Floats) -> Floats:
    """Each vector's dot product with the nearest topic. It is low for a broad or unusual subject."""
    nearest: Floats = (vectors @ load_centroids().T).max(axis=1)
    return nearest


@cache
def load_centroids() -> Floats:
    """A unit vector for each topic."""
    centroids: Floats = np.load(CENTROIDS_PATH).astype(np.float32)
    return centroids
