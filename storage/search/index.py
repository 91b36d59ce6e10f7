"""Keeping the full-text index in step with a site's summary and narrative text."""

import re
from collections.abc import Iterable, Iterator

from sqlalchemy import Connection, bindparam, select, text

from storage import paragraphs as stored_paragraphs
from storage.packing import narrative_texts
from storage.records import Paragraphs
from storage.schema.tables import TEXT_SEARCH, sites
from storage.schema.types import Words
from storage.search.terms import bare_words, searchable

# A tsvector knows the first 16,383 places in a text, and 256 for each word. So PostgreSQL gets a site in parts.
_PART_CHARACTERS = 16_000
_PIECE = re.compile(rf".{{1,{_PART_CHARACTERS}}}(?= |$)|.{{{_PART_CHARACTERS}}}")

_PHRASES = bindparam("phrases", type_=Words)
_ADD_FTS5 = text(
    "INSERT INTO search_index (rowid, phrases, prose) VALUES (:site, :phrases, CAST(:prose AS TEXT))"
).bindparams(_PHRASES)
_REMOVE_FTS5 = text(
    "INSERT INTO search_index (search_index, rowid, phrases, prose)"
    " VALUES ('delete', :site, :phrases, CAST(:prose AS TEXT))"
).bindparams(_PHRASES)
_ADD_TSVECTOR = text(f"""
    INSERT INTO search_index VALUES (
        :site, :part, setweight(to_tsvector('{TEXT_SEARCH}', :phrases), 'A') || to_tsvector('{TEXT_SEARCH}', :prose)
    )""")
_REMOVE_TSVECTOR = text("DELETE FROM search_index WHERE site_id = :site")


def add(connection: Connection, site: int, summary: str, paragraphs: Paragraphs) -> None:
    if connection.dialect.name == "sqlite":
        connection.execute(_ADD_FTS5, _document(site, summary, paragraphs))
        return
    for number, prose in enumerate(_parts(narrative_texts(paragraphs))):
        phrases = bare_words(summary) if number == 0 else ""
        connection.execute(_ADD_TSVECTOR, {"site": site, "part": number, "phrases": phrases, "prose": prose})


def remove(connection: Connection, site: int) -> None:
    """Call this for a site that has a summary, before that or its paragraphs change."""
    if connection.dialect.name != "sqlite":
        connection.execute(_REMOVE_TSVECTOR, {"site": site})
        return
    # The index keeps no copy of the text, so it must be told what it was given.
    summary = connection.execute(select(sites.c.summary).where(sites.c.id == site)).scalar_one()
    connection.execute(_REMOVE_FTS5, _document(site, summary, stored_paragraphs.read(connection, site)))


def _document(site: int, summary: str, paragraphs: Paragraphs) -> dict[str, object]:
    """The prose is in UTF-8: as one string, a single curly quote would double the size of all of it."""
    prose = bytearray()
    for paragraph in narrative_texts(paragraphs):
        prose += f"{searchable(paragraph)}\n".encode(errors="replace")
    return {"site": site, "phrases": searchable(summary), "prose": prose}


def _parts(texts: Iterable[str]) -> Iterator[str]:
    """The words of the texts, cut between texts where that can be done. There is always a first part."""
    part = ""
    for piece in (piece for each in texts for piece in _PIECE.findall(bare_words(each))):
        if len(part) + len(piece) > _PART_CHARACTERS:
            yield part
            part = ""
        part += f"{piece} "
    yield part
