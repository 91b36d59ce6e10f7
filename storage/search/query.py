"""Ranking sites for a typed query."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Select, column, exists, func, intersect, literal_column, select, table

from storage import paragraphs
from storage.database import Database
from storage.packing import narrative_texts
from storage.phrase_lists import as_text
from storage.records import Filter, Row
from storage.rows import EVERYTHING, LISTED_SITES, Rows, conditions
from storage.schema.tables import TEXT_SEARCH, entries
from storage.search.index import MOST_PARTS
from storage.search.snippets import snippet
from storage.search.terms import bare_words, fts5_query, terms_of

PHRASE_WEIGHT = 25.0  # a word of the summary counts as this many in the text

_index = table("search_index", column("rowid"), column("rank"), column("site_id"), column("words"))


@dataclass(frozen=True)
class Match:
    row: Row
    score: float  # 1 for the best match
    snippet: str
    words: list[str]  # those of the snippet that matched


def search(database: Database, query: str, where: Filter = EVERYTHING, limit: int = 20) -> list[Match]:
    """The sites that have every word and quoted phrase of the query, best first."""
    terms = terms_of(query)
    scores = word_scores(database, terms, where, limit)
    rows, best = Rows(database).of_sites(scores, where), max(scores.values(), default=0) or 1
    return [
        Match(rows[site], round(score / best, 4), *snippet_of(database, rows[site], terms))
        for site, score in scores.items()
        if site in rows
    ]


def word_scores(database: Database, terms: list[str], where: Filter, limit: int | None) -> dict[int, float]:
    """The sites that have every term, best first. The scale of the scores depends on the kind of database."""
    if not terms:
        return {}
    ranking = _by_fts5(terms) if database.is_sqlite else _by_tsvector(terms)
    site, score = ranking.selected_columns
    is_listed = exists().select_from(LISTED_SITES).where(entries.c.site_id == site, *conditions(database, where))
    with database.read() as connection:
        return dict(connection.execute(ranking.where(is_listed).order_by(score.desc(), site).limit(limit)).all())


def snippet_of(database: Database, row: Row, terms: list[str]) -> tuple[str, list[str]]:
    """The passage of the site's narrative, or else of its summary, that best shows the terms; and the matched words."""
    with database.read() as connection:
        shown = snippet(narrative_texts(paragraphs.read(connection, row.site or 0)), terms)
    return shown if shown[0] else snippet([as_text(row.phrases)], terms)


def _by_fts5(terms: list[str]) -> Select[Any, Any]:
    def has(query: str) -> ColumnElement[bool]:
        return literal_column(_index.name).bool_op("MATCH")(query)

    site = _index.c.rowid.op("/")(literal_column(str(MOST_PARTS)))
    weighted = _index.c.rank.bool_op("MATCH")(f"bm25({PHRASE_WEIGHT}, 1.0)")
    ranking = _by_best_part(site, -_index.c.rank, [has(fts5_query([term])) for term in terms])
    return ranking.where(has(fts5_query(terms, "OR")), weighted)


def _by_tsvector(terms: list[str]) -> Select[Any, Any]:
    words = [bare_words(term) for term in terms]
    any_term = func.websearch_to_tsquery(TEXT_SEARCH, " or ".join(f'"{each}"' for each in words))
    has_terms = [_index.c.words.bool_op("@@")(func.phraseto_tsquery(TEXT_SEARCH, each)) for each in words]
    return _by_best_part(_index.c.site_id, func.ts_rank(_index.c.words, any_term), has_terms)


def _by_best_part(
    site: ColumnElement[Any], score: ColumnElement[Any], has_terms: Iterable[ColumnElement[bool]]
) -> Select[Any, Any]:
    """The sites that have every term, each in any of their parts."""
    with_every_term = intersect(*(select(site).where(has_term).correlate(None) for has_term in has_terms))
    return select(site, func.max(score)).where(site.in_(with_every_term)).group_by(site)
