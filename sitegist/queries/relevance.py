"""How likely a site is to answer a query: a logistic regression on their words and their meaning.

No feature depends on the kind of database, so SQLite and PostgreSQL give the same scores.
"""

from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats, unit_vectors
from extraction.meaning.site_vector import subject_vector
from extraction.meaning.vectors import rarity
from extraction.models import MODELS
from extraction.text.vector_table import vector_table
from extraction.text.word_table import RARE
from sitegist.queries.wording import stem, stems, weight
from storage.records import Row
from storage.search.terms import MAX_CHARACTERS, MAX_TERMS, bare_words

MODEL_PATH = MODELS / "search.npz"
NEAREST_SUBJECTS = 30
RANK_DISCOUNT = 0.01  # of a word's likeness, for each place that its phrase stands below the first
_HIGHEST_ZIPF = 7.5


class RelevanceModel(NamedTuple):
    subjects: Floats  # the vectors of invented sites of every topic, times 127
    weights: Floats  # one for each of `Query.features`, then the intercept

    def probabilities(self, features: Floats) -> Floats:
        probabilities: Floats = 1 / (1 + np.exp(-(features @ self.weights[:-1] + self.weights[-1])))
        return probabilities


class Query:
    def __init__(self, text: str) -> None:
        text, table = text[:MAX_CHARACTERS], vector_table()
        self.vector = subject_vector({text: 1})
        words = table.split(text.lower())[:MAX_TERMS] or [""]
        vectors, zipf = table.vectors(words), table.zipf(words)
        self.has_unknown_word = bool((zipf <= RARE).any())  # such as a name, or no word but a number
        self._vectors = unit_vectors(vectors)
        self._weights = _shares(rarity(zipf) * np.linalg.norm(vectors, axis=1) * (_HIGHEST_ZIPF - zipf).clip(0.1))
        bare = bare_words(text).split()[:MAX_TERMS] or [""]
        self._letters = "".join(bare)
        self._stems = dict(zip(map(stem, bare), _shares(rarity(table.zipf(bare))).tolist(), strict=True))

    def features(self, rows: Sequence[Row], vectors: Floats, with_words: Collection[int], subjects: Floats) -> Floats:
        """A row of features for each site. `with_words` are all the sites whose text has every word of the query."""
        has_words = np.array([row.site in with_words for row in rows])
        # A query that is near to many invented sites names a common subject, so a true answer must be near it too.
        usual_nearness = np.sort(subjects @ self.vector / 127)[-NEAREST_SUBJECTS:].mean()
        return np.column_stack(
            np.broadcast_arrays(
                vectors @ self.vector,
                [self._weights @ self._nearest_words(row) for row in rows],
                [self._share_in_phrases(row) for row in rows],
                [self._letters in bare_words(row.phrases[0].phrase).replace(" ", "") for row in rows],
                has_words,
                has_words / max(1, len(with_words)),
                usual_nearness,
                np.log(len(self._vectors)),
            )
        )

    def _nearest_words(self, row: Row) -> Floats:
        """For each word of the query, its likeness to the nearest word of the site's phrases."""
        table, ranks = vector_table(), dict[str, int]()
        for rank, item in enumerate(row.phrases):
            for word in table.split(item.phrase.lower()):
                ranks.setdefault(word, rank)
        ranks = ranks or {"": 0}
        likeness = self._vectors @ unit_vectors(table.vectors(list(ranks))).T
        nearest: Floats = (likeness * (1 - RANK_DISCOUNT * np.array(list(ranks.values())))).max(axis=1)
        return nearest

    def _share_in_phrases(self, row: Row) -> float:
        """How much of the query stands in the site's phrases, where the first ones count most."""
        ranked = reversed(list(enumerate(row.phrases, 1)))
        weights = {each: weight(rank) for rank, item in ranked for each in stems(bare_words(item.phrase))}
        return sum(share * weights.get(each, 0) for each, share in self._stems.items())


def _shares(weights: Floats) -> Floats:
    return weights / (weights.sum() or 1)


@cache
def load_model() -> RelevanceModel:
    with np.load(MODEL_PATH) as arrays:
        return RelevanceModel(*(arrays[name].astype(np.float32) for name in RelevanceModel._fields))
