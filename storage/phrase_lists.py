"""A site's ranked phrases, and the history of its summaries. Each function works in the caller's transaction."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

import msgspec
from sqlalchemy import Connection, bindparam, delete, select, update

from extraction.results import Phrase
from storage.database import Database
from storage.packing import compress
from storage.records import Coverage
from storage.schema.tables import evidence, history, phrases

SEPARATOR = "; "
NEWEST_FIRST = history.c.crawled_at.desc(), history.c.run_id.desc()

PhraseLists = Mapping[tuple[str, str], Sequence[Phrase]]  # by method and text
Summaries = list[tuple[datetime, list[str]]]  # the time and phrases of crawls, newest first

_DELETES = [delete(table).where(table.c.site_id == bindparam("site")) for table in (phrases, evidence)]
_INSERT_PHRASES, _INSERT_EVIDENCE = phrases.insert(), evidence.insert()
_ALIKE = history.c.site_id == bindparam("site"), history.c.coverage == bindparam("covered")
_LAST_TWO = select(history.c.run_id).where(*_ALIKE).order_by(*NEWEST_FIRST).limit(2).correlate(None)
_DROP_OLDER = delete(history).where(*_ALIKE, history.c.run_id.not_in(_LAST_TWO))


def as_text(ranked: Sequence[Phrase]) -> str:
    return SEPARATOR.join(item.phrase for item in ranked)


def replace_all(connection: Connection, site: int, lists: PhraseLists) -> None:
    """Replace all of a site's lists. After a crawl, those of other methods would be out of date."""
    for statement in _DELETES:
        connection.execute(statement, {"site": site})
    _insert(connection, site, lists)


def replace_one(connection: Connection, site: int, method: str, text: str, ranked: Sequence[Phrase]) -> None:
    for table in (phrases, evidence):
        connection.execute(delete(table).filter_by(site_id=site, method=method, text=text))
    _insert(connection, site, {(method, text): ranked})


def add_to_history(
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
    connection.execute(_DROP_OLDER, {"site": site, "covered": coverage})  # no comparison reaches further back


def revise_history(connection: Connection, site: int, run: int, gist: Sequence[Phrase]) -> None:
    """Give a crawl a new summary, and also each crawl that had the same one, as the site itself has not changed."""
    stored = {row.run_id: row.phrases for row in connection.execute(select(history).filter_by(site_id=site))}
    alike = [other for other, summary in stored.items() if summary == stored.get(run)]
    revised = update(history).where(history.c.site_id == site, history.c.run_id.in_(alike))
    connection.execute(revised.values(phrases=[item.phrase for item in gist]))


def _insert(connection: Connection, site: int, lists: PhraseLists) -> None:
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


def comparable_summaries(rows: Iterable[Any]) -> Summaries:
    """From a site's history, the newest summary and the latest earlier one whose crawl had equivalent options."""
    rows = iter(rows)
    if (newest := next(rows, None)) is None:
        return []
    coverage = Coverage.from_json(newest.coverage)
    earlier = next((row for row in rows if coverage.is_like(Coverage.from_json(row.coverage))), None)
    return [(row.crawled_at, row.phrases) for row in (newest, earlier) if row]
