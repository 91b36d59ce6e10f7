"""English words for each site's subject, so that the report's filter finds a site by words that it does not use."""

from collections.abc import Iterator

import numpy as np

from extraction.arrays import unit_vectors
from extraction.meaning.site_vector import topicality
from extraction.text.language import load_language
from extraction.text.vector_table import vector_table
from sitegist.queries.site_vectors import SiteVectors

MIN_COSINE = 0.5
MAX_WORDS = 30
_RAREST, _COMMONEST = 2.7, 5.5  # Zipf frequencies
_MIN_TOPICALITY = 0.3
_BATCH = 250  # sites at a time, which bounds memory


def related_words(vectors: SiteVectors) -> Iterator[tuple[int, list[str]]]:
    """Each site with the words nearest to its vector, nearest first."""
    table = load_language("en").word_table
    is_usual = ((table.zipf > _RAREST) & (table.zipf < _COMMONEST)).tolist()
    words = np.array([word for word, row in table.rows.items() if is_usual[row] and word[2:] and word.isalpha()])
    meanings = unit_vectors(vector_table().vectors(words.tolist()))
    names_subject = topicality(meanings) >= _MIN_TOPICALITY
    words, meanings = words[names_subject], meanings[names_subject]
    for start in range(0, len(vectors.sites), _BATCH):
        batch = slice(start, start + _BATCH)
        for site, cosines in zip(vectors.sites[batch].tolist(), vectors.matrix[batch] @ meanings.T, strict=True):
            near = np.flatnonzero(cosines >= MIN_COSINE)
            yield site, words[near[np.argsort(-cosines[near].round(4), kind="stable")[:MAX_WORDS]]].tolist()
