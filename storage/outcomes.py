"""Each site's history of outcomes: a row for its first crawl, and for each later one that found something new."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from msgspec import convert, to_builtins
from sqlalchemy import Connection, bindparam, delete, exists, select

from storage.database import Database
from storage.records import OK, WAITING, CrawlResult, Difference, EventKind, Filter, SiteOutcome
from storage.rows import BATCH, conditions
from storage.schema.tables import entries, outcomes, sites

KEPT_PER_EVENT = 100  # of each site; counting them apart keeps a common event from pushing out a rare one
NO_EVENT = ""
PARKED, PRIVATE_ADDRESS = "parked", "private_address"
HOME_REPAIRED = "its home page fits the rest of the site again"  # the reason of such a recovery

_INSERT = outcomes.insert()
_ALIKE = outcomes.c.site_id == bindparam("site"), outcomes.c.event == bindparam("kind")
_LATEST = select(outcomes.c.happened_at).where(*_ALIKE).order_by(outcomes.c.happened_at.desc()).correlate(None)
_DROP_OLDEST = delete(outcomes).where(
    *_ALIKE, outcomes.c.happened_at <= _LATEST.offset(bindparam("kept")).limit(1).scalar_subquery()
)


class Outcomes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of_site(self, site: int) -> list[SiteOutcome]:
        """Its whole history, oldest first."""
        return list(self._read(outcomes.c.site_id == site))

    def events(
        self, since: datetime, where: Filter, *, site: int | None = None, run: int | None = None
    ) -> Iterator[SiteOutcome]:
        """The events from that time on, by site and then oldest first; if given, only of one site or one run's."""
        listed = exists().where(entries.c.site_id == sites.c.id, *conditions(self._database, where)).correlate(sites)
        chosen = select(sites.c.id).where(listed if site is None else sites.c.id == site)
        if run is not None:
            chosen = chosen.where(sites.c.id.in_(select(entries.c.site_id).filter_by(run_id=run)))
        is_event = outcomes.c.event != NO_EVENT
        return self._read(outcomes.c.happened_at >= since, is_event, outcomes.c.site_id.in_(chosen))

    def _read(self, *wanted: Any) -> Iterator[SiteOutcome]:
        query = select(outcomes).where(*wanted).order_by(outcomes.c.site_id, outcomes.c.happened_at)
        names = [str(column.name) for column in outcomes.c]
        with self._database.read() as connection:
            for row in connection.execute(query, execution_options={"yield_per": BATCH}):
                yield convert(dict(zip(names, row, strict=True)), SiteOutcome)


def record(connection: Connection, site: int, before: Any, result: CrawlResult, moment: datetime) -> None:
    """Add what is new in a crawl's result, in the caller's transaction. `before` is the site's row until now."""
    difference = result.difference or Difference()
    kinds = _events(before, result.status, difference) or ([] if result.status == before.status else [NO_EVENT])
    is_repaired = difference.had_other_home and _has_had_new_subject(connection, site)
    if is_repaired:  # the phrases that left with the other home page are no change of their own
        kinds = [EventKind.RECOVERED, *(kind for kind in kinds if kind == EventKind.MOVED)]
    for kind in kinds:
        row = {"site_id": site, "happened_at": moment, "event": kind, "compared_with": before.crawled_at}
        if kind != EventKind.RECOVERED:
            reason = difference.reason if result.status == OK else result.reason
        elif is_repaired:
            reason = HOME_REPAIRED
        else:
            reason = f"it works again; it had failed with {before.status}" + (before.reason and f": {before.reason}")
        row |= to_builtins(difference.details) | {"status": result.status, "reason": reason}
        connection.execute(_INSERT, row)
        if before.status != WAITING:
            connection.execute(_DROP_OLDEST, {"site": site, "kind": kind, "kept": KEPT_PER_EVENT})


def _has_had_new_subject(connection: Connection, site: int) -> bool:
    return connection.scalar(_LATEST.limit(1), {"site": site, "kind": EventKind.NEW_SUBJECT}) is not None


def _events(before: Any, status: str, difference: Difference) -> list[str]:
    if before.status == WAITING:
        return []
    if status != OK:
        # One failure after another is news only if a site that once worked seems to have passed into other hands.
        is_taken_over = before.crawled_at and (status == PARKED or difference.event == EventKind.NEW_SUBJECT)
        return [EventKind.FAILED] if before.status == OK or (is_taken_over and status != before.status) else []
    if before.status == PRIVATE_ADDRESS and not before.crawled_at:  # it was never asked, so this is its first crawl
        return []
    is_back = before.status != OK and difference.event != EventKind.NEW_SUBJECT and not difference.stays_shrunk
    return [kind for kind in (is_back and EventKind.RECOVERED, difference.event) if kind]
