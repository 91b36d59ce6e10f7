"""A site's vector: a weighted sum of the vectors of its words, in which those that point to a topic count most."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from extraction.arrays import Bools, Floats, largest, totals, unit_vectors
from extraction.gist.analysis import SiteAnalysis
from extraction.meaning.vectors import rarity
from extraction.models import MODELS
from extraction.results import Phrase
from extraction.text.vector_table import vector_table

CENTROIDS_PATH = MODELS / "topic-centroids.npy"
MAX_WORDS = 200  # in each of the parts that are summed
MINOR_WEIGHT = 0.7  # beside 1 for the phrases and 1 for the whole text
_OTHER_LANGUAGE_DISCOUNT = 0.5  # of Zipf frequency


def site_vector(analysis: SiteAnalysis, phrases: Sequence[Phrase]) -> Floats:
    """A unit vector, from the key phrases, the whole text, the home page's metadata, and the home and about pages."""
    corpus, zones = analysis.corpus, analysis.zones

    def of_texts(weights: Floats | Bools, salience: Floats | float = 1) -> Floats:
        uses = totals(corpus.ids, len(corpus.vocabulary), weights[corpus.paragraphs] * corpus.content_words)
        scores, zipf = np.sqrt(uses) * salience, analysis.word_features.zipf
        best = largest(scores * rarity(zipf), MAX_WORDS)
        words = [corpus.vocabulary.words[word] for word in best.tolist()]
        # A common word of another language, such as "the" on a Dutch site, is not rare.
        anywhere = vector_table().zipf(words) - _OTHER_LANGUAGE_DISCOUNT
        return _sum_of_words(words, scores[best] * rarity(np.maximum(zipf[best], anywhere)))

    return unit_vectors(
        subject_vector({phrase.phrase: phrase.score for phrase in phrases})
        + of_texts(zones.prominence * ~zones.small_print, analysis.salience)
        + MINOR_WEIGHT * of_texts(zones.any_of("home title", "home description", "owner name", "owner fact"))
        + MINOR_WEIGHT * of_texts(zones.any_of("home body", "about body"), analysis.salience)
    )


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
