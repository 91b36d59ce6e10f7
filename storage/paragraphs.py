"""Writing and reading a site's packed paragraphs, inside the caller's transaction."""

from collections.abc import Iterator
from itertools import count, islice

from sqlalchemy import Connection, bindparam, delete, select

from storage.packing import PageTexts, decompress, marked_texts
from storage.records import Paragraphs
from storage.schema.tables import page_texts, repeated_texts
from storage.schema.types import BigId

_PAGES_AT_A_TIME = 500
_SITE = bindparam("site", type_=BigId)
_DELETES = [delete(table).where(table.c.site_id == _SITE) for table in (page_texts, repeated_texts)]
_INSERT_PAGES, _INSERT_REPEATED = page_texts.insert(), repeated_texts.insert()
_PAGES = (
    select(page_texts.c.url, page_texts.c.paragraphs)
    .where(page_texts.c.site_id == _SITE, page_texts.c.position >= bindparam("first"))
    .order_by(page_texts.c.position)
    .limit(_PAGES_AT_A_TIME)
)
_REPEATED = (
    select(repeated_texts.c.paragraph).where(repeated_texts.c.site_id == _SITE).order_by(repeated_texts.c.number)
)


def replace(connection: Connection, site: int, paragraphs: Paragraphs) -> None:
    for statement in _DELETES:
        connection.execute(statement, {"site": site})
    pages = (
        {"site_id": site, "position": position, "url": url, "paragraphs": decompress(packed).decode()}
        for position, (url, packed) in enumerate(paragraphs.pages)
    )
    while batch := list(islice(pages, _PAGES_AT_A_TIME)):
        connection.execute(_INSERT_PAGES, batch)
    repeated = [{"site_id": site, "number": n, "paragraph": text} for n, text in enumerate(paragraphs.repeated)]
    if repeated:
        connection.execute(_INSERT_REPEATED, repeated)


def read(connection: Connection, site: int) -> Iterator[PageTexts]:
    """The pages in order, a few at a time."""
    repeated = connection.scalars(_REPEATED, {"site": site}).all()
    for first in count(0, _PAGES_AT_A_TIME):
        pages = connection.execute(_PAGES, {"site": site, "first": first}).all()
        yield from ((url, marked_texts(array, repeated)) for url, array in pages)
        if len(pages) < _PAGES_AT_A_TIME:
            return
