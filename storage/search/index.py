"""Keeping the full-text index in step with a site's summary and narrative text."""

from sqlalchemy import Connection, bindparam, select, text

from storage import paragraphs as stored_paragraphs
from storage.packing import narrative_texts
from storage.records import Paragraphs
from storage.schema.tables import sites
from storage.schema.types import Words
from storage.search.terms import bare_words, searchable

_TSVECTOR_BYTES = 400_000  # of text: PostgreSQL refuses a tsvector above 1 MB
_PHRASES = bindparam("phrases", type_=Words)

_ADD_FTS5 = text(
    "INSERT INTO search_index (rowid, phrases, prose) VALUES (:site, :phrases, CAST(:prose AS TEXT))"
).bindparams(_PHRASES)
_REMOVE_FTS5 = text(
    "INSERT INTO search_index (search_index, rowid, phrases, prose)"
    " VALUES ('delete', :site, :phrases, CAST(:prose AS TEXT))"
).bindparams(_PHRASES)
_ADD_TSVECTOR = text(
    "INSERT INTO search_index VALUES"
    " (:site, setweight(to_tsvector('english', :phrases), 'A') || to_tsvector('english', :prose))"
).bindparams(_PHRASES, bindparam("prose", type_=Words))
_REMOVE_TSVECTOR = text("DELETE FROM search_index WHERE site_id = :site")


def add(connection: Connection, site: int, summary: str, paragraphs: Paragraphs) -> None:
    if connection.dialect.name == "sqlite":
        connection.execute(_ADD_FTS5, _document(site, summary, paragraphs))
        return
    prose = "\n".join(narrative_texts(paragraphs))[:_TSVECTOR_BYTES]
    prose = bare_words(prose).encode()[:_TSVECTOR_BYTES].decode(errors="ignore")
    connection.execute(_ADD_TSVECTOR, {"site": site, "phrases": bare_words(summary), "prose": prose})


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
