"""Keeping the full-text index in step with a site's summary and narrative text.

A site is indexed in parts, the first of which also has its summary. SQLite needs several times a part's size in memory.
PostgreSQL keeps only the first 16,383 places in a part, and 256 for each word.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from sqlalchemy import Connection, select, text

from storage import paragraphs
from storage.packing import PageTexts, narrative_texts
from storage.schema.tables import TEXT_SEARCH, sites
from storage.schema.types import storable
from storage.search.terms import bare_words, searchable

MOST_PARTS = 2**16  # of a site: SQLite numbers a part by its site and its place
_FTS5_PART, _TSVECTOR_PART = 1_000_000, 8000  # characters
_TSVECTORS_AT_A_TIME = 100  # in one trip to the server
_SITES_AT_A_TIME = 500
_TSVECTOR_PIECE = re.compile(rf".{{1,{_TSVECTOR_PART}}}(?= |$)|.{{{_TSVECTOR_PART}}}")

_ADD_FTS5 = text("INSERT INTO search_index (rowid, phrases, prose) VALUES (:rowid, :phrases, :prose)")
_REMOVE_FTS5 = text(
    "INSERT INTO search_index (search_index, rowid, phrases, prose) VALUES ('delete', :rowid, :phrases, :prose)"
)
_ADD_TSVECTOR = text(f"""
    INSERT INTO search_index VALUES (
        :site, :part, setweight(to_tsvector('{TEXT_SEARCH}', :phrases), 'A') || to_tsvector('{TEXT_SEARCH}', :prose)
    )""")
_REMOVE_TSVECTOR = text("DELETE FROM search_index WHERE site_id = :site")


def add(connection: Connection, site: int, summary: str, pages: Iterable[PageTexts]) -> None:
    if connection.dialect.name == "sqlite":
        for row in fts5_rows(site, summary, pages):
            connection.execute(_ADD_FTS5, row)
        return
    rows = _tsvector_rows(site, summary, pages)
    while batch := list(islice(rows, _TSVECTORS_AT_A_TIME)):
        connection.execute(_ADD_TSVECTOR, batch)


def remove(connection: Connection, site: int) -> None:
    """Remove a summarised site from the index. Call this before its summary or paragraphs change."""
    if connection.dialect.name != "sqlite":
        connection.execute(_REMOVE_TSVECTOR, {"site": site})
        return
    # The index keeps no copy of the text, so it must be told what it was given.
    summary = connection.execute(select(sites.c.summary).where(sites.c.id == site)).scalar_one()
    for row in fts5_rows(site, summary, paragraphs.read(connection, site)):
        connection.execute(_REMOVE_FTS5, row)


def add_all(reading: Connection, writing: Connection) -> None:
    """Fill an empty index with every site that has a summary."""
    summarised = select(sites.c.id, sites.c.summary).where(sites.c.crawled_at.is_not(None)).order_by(sites.c.id)
    for site, summary in reading.execute(summarised, execution_options={"yield_per": _SITES_AT_A_TIME}):
        add(writing, site, summary, paragraphs.read(reading, site))


def rebuild_fts5(connection: Connection) -> None:
    """Drop the terms of deleted text, which `remove` only marks as deleted.

    FTS5's 'optimize' is quicker, but some versions of SQLite, such as 3.40, damage the index after 1,000 uses of it.
    """
    connection.exec_driver_sql("INSERT INTO search_index (search_index) VALUES ('delete-all')")
    add_all(connection, connection)


def fts5_rows(site: int, summary: str, pages: Iterable[PageTexts]) -> Iterator[dict[str, object]]:
    """A site's rows in SQLite's index. A release that changes them needs a migration that rebuilds the index."""
    for part, prose in enumerate(_joined(map(searchable, narrative_texts(pages)), _FTS5_PART)):
        phrases = searchable(storable(summary)) if part == 0 else ""
        yield {"rowid": site * MOST_PARTS + part, "phrases": phrases, "prose": prose}


def _tsvector_rows(site: int, summary: str, pages: Iterable[PageTexts]) -> Iterator[dict[str, object]]:
    pieces = (piece for each in narrative_texts(pages) for piece in _TSVECTOR_PIECE.findall(bare_words(each)))
    for part, prose in enumerate(_joined(pieces, _TSVECTOR_PART)):
        yield {"site": site, "part": part, "phrases": bare_words(summary) if part == 0 else "", "prose": prose}


def _joined(texts: Iterable[str], size: int) -> Iterator[str]:
    """As many whole texts at a time as fit the size. There is always a first part."""
    part: list[str] = []
    length = 0
    for each in texts:
        if part and length + len(each) > size:
            yield "\n".join(part)
            part, length = [], 0
        part.append(each)
        length += len(each)
    yield "\n".join(part)
