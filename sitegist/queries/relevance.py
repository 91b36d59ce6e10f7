"""How likely a site is to answer a query: a logistic regression on their words, meaning and topics.

No feature depends on the kind of database, so SQLite and PostgreSQL give the same scores.
"""

import re
from collections.abc import Collection, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats, unit_vectors
from extraction.meaning.site_vector import subject_vector
from extraction.meaning.topics import TopicModel, load_topic_model
from extraction.meaning.vectors import embed, rarity
from extraction.models import MODELS
from extraction.text.vector_table import vector_table
from extraction.text.word_table import RARE
from storage.records import Row
from storage.search.terms import MAX_CHARACTERS, MAX_TERMS, bare_words

MODEL_PATH = MODELS / "search.npz"
RANK_DISCOUNT = 0.01  # of a word's likeness, for each place that its phrase stands below the first
TOPIC_PULL = 0.5  # the weight of the query's topics, beside 1 for its words, when candidates are chosen
MIN_BEGINNING = 6  # letters
_HIGHEST_ZIPF = 7.5
_NAME_WORDS = 12
_HOST = re.compile(r"\s*(?:https?://)?(?:www\.)?([\w.-]+)\.[a-z]{2,}(?:[/:]\S*)?\s*$", re.IGNORECASE)  # in an address
# Letters that Unicode does not treat as a plain letter with an accent.
_AS_TYPED = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})


class RelevanceModel(NamedTuple):
    site_topics: TopicModel
    query_topics: Floats  # the weights of a softmax classifier, with a row for each topic
    weights: Floats  # one for each of `Query.features`, then the intercept

    def probabilities(self, features: Floats) -> Floats:
        probabilities: Floats = 1 / (1 + np.exp(-(features @ self.weights[:-1] + self.weights[-1])))
        return probabilities


class Query:
    def __init__(self, text: str, model: RelevanceModel) -> None:
        text, table, self._model = text[:MAX_CHARACTERS], vector_table(), model
        self.vector = subject_vector({text: 1})
        self._topics = unit_vectors(np.exp(model.query_topics @ embed([text])[0])) * self.vector.any()
        # The sites whose vectors lie furthest in this direction are worth scoring.
        self.direction = self.vector + TOPIC_PULL * unit_vectors(
            self._topics @ model.site_topics.weights[: len(self._topics)]
        )
        words = table.split(text.lower())[:MAX_TERMS] or [""]
        vectors, zipf = table.vectors(words), table.zipf(words)
        self.has_unknown_word = bool((zipf <= RARE).any())  # such as a name
        self._word_vectors = unit_vectors(vectors)
        weights = rarity(zipf) * np.linalg.norm(vectors, axis=1) * (_HIGHEST_ZIPF - zipf).clip(0.1)
        self._word_weights = weights / (weights.sum() or 1)
        host = _HOST.match(text)
        self.letters = "".join(_plain_words(host[1] if host else text))

    def features(self, rows: Sequence[Row], vectors: Floats, with_words: Collection[int]) -> Floats:
        """A row of features for each site. `with_words` are all the sites whose text has every word of the query."""
        has_words = np.array([row.site in with_words for row in rows])
        return np.column_stack(
            [
                vectors @ self.vector,
                self._model.site_topics.profiles(vectors) @ self._topics,
                [self._word_weights @ self._nearest_words(row) for row in rows],
                [any(map(self.is_in, _names(row))) for row in rows],
                has_words,
                has_words / max(1, len(with_words)),
                np.full(len(rows), np.log(len(self._word_vectors))),
            ]
        )

    def is_in(self, name: str) -> bool:
        """Whether the query is some words of a name, however they are spaced, or a long enough beginning of some."""
        words = _plain_words(name)[:_NAME_WORDS]
        runs = ["".join(words[start:end]) for start, end in combinations(range(len(words) + 1), 2)]
        is_long = len(self.letters) >= MIN_BEGINNING
        return self.letters in runs or (is_long and any(run.startswith(self.letters) for run in runs))

    def _nearest_words(self, row: Row) -> Floats:
        """For each word of the query, its likeness to the nearest word of the site's phrases."""
        table, ranks = vector_table(), {"": 0}
        for rank, phrase in enumerate(row.phrase_texts):
            for word in table.split(phrase.lower()):
                ranks.setdefault(word, rank)
        likeness = self._word_vectors @ unit_vectors(table.vectors(list(ranks))).T
        nearest: Floats = (likeness * (1 - RANK_DISCOUNT * np.array(list(ranks.values())))).max(axis=1)
        return nearest


def _names(row: Row) -> list[str]:
    """What may hold the site's name: its first phrase, its host without the ending, and its id."""
    host = _HOST.match(row.url)
    return [row.phrases[0].phrase, host[1] if host else "", row.id if row.id != row.url else ""]


def _plain_words(text: str) -> list[str]:
    return bare_words(text.casefold()).translate(_AS_TYPED).split()


@cache
def load_model() -> RelevanceModel:
    with np.load(MODEL_PATH) as arrays:
        return RelevanceModel(load_topic_model(), arrays["query_topics"].astype(np.float32), arrays["weights"])
