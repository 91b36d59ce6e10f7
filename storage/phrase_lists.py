"""Writing a site's ranked phrases, inside the caller's transaction."""

from collections.abc import Mapping, Sequence
from datetime import datetime

import msgspec
from sqlalchemy import Connection, bindparam, delete

from extraction.results import Phrase
from storage.database import Database
from storage.packing import compress
from storage.schema.tables import evidence, history, phrases

SEPARATOR = "; "

Lists = Mapping[tuple[str, str], Sequence[Phrase]]  # by method and text

_DELETES = [delete(table).where(table.c.site_id == bindparam("site")) for table in (phrases, evidence)]
_INSERT_PHRASES, _INSERT_EVIDENCE = phrases.insert(), evidence.insert()


def as_text(ranked: Sequence[Phrase]) -> str:
    return SEPARATOR.join(item.phrase for item in ranked)


def replace_all(connection: Connection, site: int, lists: Lists) -> None:
    """After a crawl, when any other list would speak of pages that are gone."""
    for statement in _DELETES:
        connection.execute(statement, {"site": site})
    _insert(connection, site, lists)


def replace_one(connection: Connection, site: int, method: str, text: str, ranked: Sequence[Phrase]) -> None:
    for table in (phrases, evidence):
        connection.execute(delete(table).filter_by(site_id=site, method=method, text=text))
    _insert(connection, site, {(method, text): ranked})


def remember(
    database: Database,
    connection: Connection,
    site: int,
    run: int,
    crawled_at: datetime,
    coverage: str,
    gist: Sequence[Phrase],
) -> None:
    row = {"site_id": site, "run_id": run, "crawled_at": crawled_at, "phrases": [item.phrase for item in gist]}
    connection.execute(database.upsert(history, replace=True), row | {"coverage": coverage})


def _insert(connection: Connection, site: int, lists: Lists) -> None:
    phrase_rows, evidence_rows = [], []
    for (method, text), ranked in lists.items():
        key = {"site_id": site, "method": method, "text": text}
        phrase_rows += [
            key | {"rank": rank, "phrase": item.phrase, "score": float(item.score), "pages": int(item.pages)}
            for rank, item in enumerate(ranked, 1)
        ]
        if any(found := [item.evidence for item in ranked]):
            evidence_rows.append(key | {"packed": compress(msgspec.json.encode(found))})
    if phrase_rows:
        connection.execute(_INSERT_PHRASES, phrase_rows)
    if evidence_rows:
        connection.execute(_INSERT_EVIDENCE, evidence_rows)
