"""Queries about the database as a whole: counts, categories and runs."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from msgspec import Struct
from sqlalchemy import ColumnElement, Text, case, cast, exists, func, select

from storage.database import Database
from storage.lists.lookup import Lists
from storage.phrase_lists import NEWEST_FIRST, SEPARATOR, Summaries, comparable_summaries
from storage.records import OK, WAITING, EventKind, Filter
from storage.rows import EVERYTHING, LIST_ORDER, LISTED_SITES, REASON, STATUS, conditions
from storage.runs import progress_of
from storage.schema.tables import crawls, entries, fetches, history, outcomes, runs, sites

REASONS_PER_STATUS = 5
RUNS_SHOWN = 5
_HAS_FAILED = sites.c.status.not_in([OK, WAITING])


@dataclass(frozen=True)
class Reason:
    status: str
    reason: str
    sites: int
    example: str  # an id


@dataclass(frozen=True)
class NewFailure:
    """A row whose site failed at its latest crawl, and not in that way at the one before."""

    id: str
    url: str
    status: str
    reason: str
    checked_at: datetime


class RunState(Struct, frozen=True):
    targets: str
    started_at: datetime
    finished_at: datetime | None
    last_active_at: datetime | None
    sites: int  # as in a run's own count, a row with an unusable address is a site that failed
    done: int
    ok: int


class Status(Struct, frozen=True):
    """Counts of the lists' rows, the commonest reasons under each status, and the latest and unfinished runs."""

    sites: int
    pages: int
    statuses: dict[str, int]
    reasons: list[Reason]
    runs: list[RunState]
    new_failures: list[NewFailure]


class Overview:
    def __init__(self, database: Database) -> None:
        self._database = database

    def status(self, where: Filter = EVERYTHING) -> Status:
        status, reason, count = STATUS.label("state"), REASON.label("cause"), func.count().label("number")
        query = select(status, reason, count, func.min(entries.c.id))
        query = query.select_from(LISTED_SITES).where(*conditions(self._database, where)).group_by(status, reason)
        statuses, shown, reasons = Counter[str](), Counter[str](), []
        with self._database.read() as connection:
            for state, cause, number, example in connection.execute(query.order_by(count.desc(), reason)):
                statuses[state] += number
                if cause and shown[state] < REASONS_PER_STATUS:
                    shown[state] += 1
                    reasons.append(Reason(state, cause, number, example))
        counts = statuses.total(), self._pages(where), dict(statuses.most_common())
        return Status(*counts, reasons, self._runs(where), self._new_failures(where))

    def failing_sites(self, where: Filter = EVERYTHING) -> set[int]:
        """The sites whose latest crawl failed."""
        with self._database.read() as connection:
            return set(connection.scalars(select(sites.c.id).where(_HAS_FAILED, self._is_listed(where))))

    def categories(self, where: Filter = EVERYTHING) -> dict[str, int]:
        """How many rows each category has, not counting the categories below it."""
        query = (
            select(entries.c.category, func.count()).select_from(LISTED_SITES).where(*conditions(self._database, where))
        )
        with self._database.read() as connection:
            return dict(sorted((name, rows) for name, rows in connection.execute(query.group_by(entries.c.category))))

    def site_categories(self, where: Filter = EVERYTHING) -> list[tuple[int | None, str]]:
        """The site and the category of each row."""
        query = select(entries.c.site_id, entries.c.category).select_from(LISTED_SITES)
        with self._database.read() as connection:
            return list(map(tuple, connection.execute(query.where(*conditions(self._database, where)))))

    def user_columns(self, where: Filter = EVERYTHING) -> list[str]:
        """The names of the lists' own columns, in the order in which they first appear."""
        query = select(entries.c.other_columns).select_from(LISTED_SITES).where(*conditions(self._database, where))
        query = query.where(cast(entries.c.other_columns, Text) != "{}").order_by(*LIST_ORDER)
        with self._database.read() as connection:
            found = connection.scalars(query, execution_options={"yield_per": 1000})
            return list({name: None for columns in found for name in columns})

    def summaries(self, where: Filter = EVERYTHING) -> Iterator[tuple[int, list[str]]]:
        """The id and phrases of each site that has a summary; much quicker than whole rows."""
        query = (
            select(sites.c.id, sites.c.summary)
            .where(sites.c.summary != "", self._is_listed(where))
            .order_by(sites.c.id)
        )
        with self._database.read() as connection:
            for site, summary in connection.execute(query, execution_options={"yield_per": 1000}):
                yield site, summary.split(SEPARATOR)

    def vectors(self, where: Filter = EVERYTHING, site: int | None = None) -> Iterator[tuple[int, bytes | None, str]]:
        """The id and packed vector of each site that has a summary. Where it has none, its phrases as text.

        If `site` is given, it is the only one, whatever the filter.
        """
        is_chosen = self._is_listed(where) if site is None else sites.c.id == site
        phrases = case((func.length(sites.c.vector) > 0, ""), else_=sites.c.summary)
        query = select(sites.c.id, sites.c.vector, phrases).where(sites.c.summary != "", is_chosen)
        with self._database.read() as connection:
            yield from connection.execute(query.order_by(sites.c.id)).all()

    def count_without_vector(self, where: Filter = EVERYTHING) -> int:
        """How many sites have a summary from 0.1.0, which stored no vector."""
        query = select(func.count()).where(sites.c.vector.is_(None), sites.c.summary != "", self._is_listed(where))
        with self._database.read() as connection:
            return connection.execute(query).scalar_one()

    def first_topics(self, where: Filter = EVERYTHING) -> Counter[str]:
        """How many rows have each topic as their first."""
        topic = sites.c.topics[0, "topic"].as_string()
        query = select(topic).select_from(LISTED_SITES).where(topic.is_not(None), *conditions(self._database, where))
        with self._database.read() as connection:
            return Counter(connection.scalars(query))

    def last_two_summaries(self, where: Filter = EVERYTHING) -> Iterator[tuple[int, Summaries]]:
        """For each site that has them, its latest summary and the one before it that can be compared with it."""
        listed = select(sites.c.id).where(self._is_listed(where))
        query = select(history).where(history.c.site_id.in_(listed)).order_by(history.c.site_id, *NEWEST_FIRST)
        with self._database.read() as connection:
            rows = connection.execute(query, execution_options={"yield_per": 1000})
            for site, group in groupby(rows, lambda row: row.site_id):
                if len(both := comparable_summaries(group)) == 2:
                    yield site, both

    def _new_failures(self, where: Filter) -> list[NewFailure]:
        is_latest = outcomes.c.site_id == sites.c.id, outcomes.c.happened_at == sites.c.checked_at
        query = select(*entries.c["id", "url"], *sites.c["status", "reason", "checked_at"]).select_from(LISTED_SITES)
        query = query.where(_HAS_FAILED, exists().where(*is_latest, outcomes.c.event == EventKind.FAILED.value))
        with self._database.read() as connection:
            found = connection.execute(query.where(*conditions(self._database, where)).order_by(*LIST_ORDER))
            return [NewFailure(*row) for row in found]

    def _pages(self, where: Filter) -> int:
        """Count the pages of the summaries, and those stored so far for sites that are on their first crawl."""
        summarised = select(func.coalesce(func.sum(sites.c.pages), 0)).where(sites.c.pages > 0, self._is_listed(where))
        so_far = select(func.count()).where(
            fetches.c.site_id == sites.c.id, fetches.c.run_id == sites.c.run_id, fetches.c.outcome == OK
        )
        begun = select(func.coalesce(func.sum(so_far.scalar_subquery()), 0)).where(
            sites.c.status == WAITING, sites.c.run_id.is_not(None), self._is_listed(where)
        )
        with self._database.read() as connection:
            return sum(int(connection.execute(query).scalar_one()) for query in (summarised, begun))

    def _runs(self, where: Filter) -> list[RunState]:
        """The latest run and the unfinished ones. If the filter names a list, only runs that read it."""
        chosen, latest = select(runs), select(func.max(crawls.c.run_id))
        if where.list:
            of_list = Lists(self._database).rows_of(where.list)
            chosen = chosen.where(runs.c.id.in_(select(entries.c.run_id).where(of_list)))
            latest = select(func.max(entries.c.run_id)).where(of_list)
        chosen = chosen.where(runs.c.finished_at.is_(None) | (runs.c.id == latest.correlate(None).scalar_subquery()))
        with self._database.read() as connection:
            shown = connection.execute(chosen.order_by(runs.c.id.desc()).limit(RUNS_SHOWN)).all()
            states = []
            for run in shown:
                last_active = connection.scalar(select(func.max(crawls.c.touched_at)).filter_by(run_id=run.id))
                work = progress_of(connection, run.id)
                counts = work.sites + work.unusable, work.done + work.unusable, work.ok
                states.append(RunState(run.label, run.started_at, run.finished_at, last_active, *counts))
            return states

    def _is_listed(self, where: Filter) -> ColumnElement[bool]:
        return exists().where(entries.c.site_id == sites.c.id, *conditions(self._database, where)).correlate(sites)
