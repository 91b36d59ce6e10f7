"""Finding sites by words and meaning together.

The full-text index and the sites' vectors each give candidates, which `relevance` then scores.
"""

from itertools import islice
from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats
from extraction.blas import one_thread
from extraction.meaning.vectors import embed, unpack_vectors
from sitegist.queries.relevance import MIN_BEGINNING, Query, RelevanceModel, load_model
from storage.phrase_lists import SEPARATOR
from storage.records import Filter, Row
from storage.search import query as by_words
from storage.search.query import Match, snippet_of, word_scores
from storage.search.terms import quoted_terms, terms_of
from storage.store import Store

CANDIDATES = 60  # from each source, unless more results are asked for
MIN_NEARNESS = 0.1
MIN_BEST = 0.25  # unless one site is this likely to answer the query, nothing does
MIN_RELEVANCE = 0.02  # of a site that is listed
WORDS_ALONE = 0.5  # the relevance of the best match among sites that have no vector
PHRASES_SHOWN = 5


class Candidates(NamedTuple):
    """The sites that may answer a query."""

    query: Query
    rows: list[Row]
    vectors: Floats  # zeros for a site without one
    word_scores: dict[int, float]  # of all the sites that have every word, best first

    def features(self) -> Floats:
        return self.query.features(self.rows, self.vectors, self.word_scores)


class Results(NamedTuple):
    matches: list[Match]
    near_misses: list[Row] = []  # if nothing matches, the sites that came nearest  # noqa: RUF012


@one_thread()
def search(store: Store, text: str, where: Filter, limit: int) -> Results:
    terms = terms_of(text)
    if terms == quoted_terms(text):
        return Results(by_words.search(store.database, text, where, limit))
    found = candidates(store, text, where, limit, load_model())
    ranked, is_answered = rank(found, load_model())
    if not is_answered:
        return Results([], [row for row, _ in ranked])
    matches = []
    for row, relevance in ranked[:limit]:
        has_words = row.site in found.word_scores
        shown = snippet_of(store.database, row, terms) if has_words else (_nearest_phrases(found.query, row), [])
        matches.append(Match(row, round(relevance / (ranked[0][1] or 1), 4), *shown))
    return Results(matches)


def candidates(store: Store, text: str, where: Filter, limit: int, model: RelevanceModel) -> Candidates:
    """The best sites by words, by meaning and by name, among those that have the query's quoted phrases."""
    query, count = Query(text, model), max(limit, CANDIDATES)
    scores = word_scores(store.database, terms_of(text), where, None)
    packed = {site: vector or b"" for site, vector, _ in store.overview.vectors(where)}
    if quoted := quoted_terms(text):
        packed = {site: packed[site] for site in word_scores(store.database, quoted, where, None) if site in packed}
    sites, nearness = list(packed), unpack_vectors(list(packed.values())) @ query.direction
    nearest = (sites[i] for i in np.argsort(-nearness, kind="stable")[:count].tolist() if nearness[i] >= MIN_NEARNESS)
    named = store.rows.sites_by_address(query.letters, where, count) if len(query.letters) >= MIN_BEGINNING else []
    chosen = sorted({*islice(scores, count), *nearest, *named} & packed.keys())
    found = store.rows.of_sites(chosen, where)
    rows = {site: found[site] for site in chosen if site in found and found[site].phrases}
    return Candidates(query, list(rows.values()), unpack_vectors([packed[site] for site in rows]), scores)


def rank(found: Candidates, model: RelevanceModel) -> tuple[list[tuple[Row, float]], bool]:
    """The sites worth listing, best first, each with its relevance; and whether any of them answers the query."""
    if not found.rows:
        return [], False
    scores = np.array([found.word_scores.get(row.site or 0, 0) for row in found.rows])
    has_words = np.array([row.site in found.word_scores for row in found.rows])
    has_meaning = found.vectors.any(axis=1) & found.query.vector.any()
    relevance = model.probabilities(found.features())
    relevance = np.where(has_meaning, relevance, WORDS_ALONE * scores / (scores.max() or 1))
    # Where the meaning of the site or of a word is unknown, the words are all that there is to go by.
    by_words_alone = has_words & (~has_meaning | found.query.has_unknown_word)
    listed = np.flatnonzero(by_words_alone | (relevance >= MIN_RELEVANCE))
    order = listed[np.argsort(-relevance[listed], kind="stable")].tolist()
    is_answered = bool(by_words_alone.any() or relevance.max() >= MIN_BEST)
    return [(found.rows[i], float(relevance[i])) for i in order], is_answered


def _nearest_phrases(query: Query, row: Row) -> str:
    phrases = row.phrase_texts
    order = np.argsort(-(embed(phrases) @ query.vector), kind="stable")
    return SEPARATOR.join(phrases[i] for i in order[:PHRASES_SHOWN].tolist())
