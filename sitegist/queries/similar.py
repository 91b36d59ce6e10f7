"""The sites that are nearest to each other in subject, by their vectors and the topics that follow from those."""

from collections.abc import Iterator, Sequence

import numpy as np

from extraction.arrays import Floats
from extraction.meaning.topics import TopicModel, load_topic_model
from extraction.text.vector_table import DIMENSIONS, vector_table
from sitegist.queries.site_vectors import SiteVectors
from sitegist.queries.wording import content_stem, content_stems, stems, words

MIN_SIMILARITY = 0.35  # below this, at most about a third of pairs share a topic
TOPICS_SHARE = 0.75  # of the similarity; the rest is the cosine of the vectors
NEAR_COPY = 0.95  # a cosine this high is the least similarity, even if neither site has a clear topic
SHARED_WORDS = 8
_COMMON_ZIPF = 6.3  # to share a word such as "The" means nothing
_CELLS = 4_000_000  # values held at a time


def with_topics(vectors: Floats, model: TopicModel) -> Floats:
    """The vectors, extended so that the dot product of two is the sites' similarity."""
    topics = model.profiles(vectors)
    return np.hstack([vectors * (1 - TOPICS_SHARE) ** 0.5, topics * TOPICS_SHARE**0.5], dtype=np.float32)


def nearest_sites(sites: SiteVectors, among: SiteVectors, top: int) -> Iterator[tuple[int, dict[int, float]]]:
    """Each of the sites with its most similar others and their scores, best first."""
    model, step = load_topic_model(), _CELLS // DIMENSIONS
    others = [with_topics(among.matrix[start : start + step], model) for start in range(0, len(among.sites) or 1, step)]
    step = max(1, _CELLS // (len(among.sites) or 1))
    for start in range(0, len(sites.sites), step):
        own = with_topics(sites.matrix[start : start + step], model)
        cosines = sites.matrix[start : start + step] @ among.matrix.T
        similarities = np.hstack([own @ part.T for part in others])
        similarities = np.maximum(similarities, cosines, out=similarities, where=cosines >= NEAR_COPY).round(4)
        for site, scores in zip(sites.sites[start : start + step].tolist(), similarities, strict=True):
            near = np.flatnonzero((scores >= MIN_SIMILARITY) & (among.sites != site))
            near = near[np.argsort(-scores[near], kind="stable")[:top]].tolist()
            yield site, {int(among.sites[i]): round(float(scores[i]), 4) for i in near}


def shared_wording(ours: Sequence[str], theirs: Sequence[str]) -> list[str]:
    """The phrases that two summaries share, then the rarest words that they share outside those."""
    their_keys = set(map(stems, theirs))
    phrases = [phrase for phrase in ours if stems(phrase) in their_keys]
    left = set(content_stems(" ".join(theirs))) - set(content_stems(" ".join(phrases)))
    spelling = {content_stem(word): word for word in reversed(words(" ".join(ours))) if content_stem(word) in left}
    shared = list(spelling.values())
    zipf = vector_table().zipf(shared)
    return phrases + [shared[i] for i in np.argsort(zipf, kind="stable")[:SHARED_WORDS] if zipf[i] < _COMMON_ZIPF]
