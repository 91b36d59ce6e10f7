"""A run: one command's lists, and which of their sites are still to do."""

from collections.abc import Collection, Sequence
from datetime import timedelta

from sqlalchemy import Connection, delete, exists, func, select, text, update

from storage import listings
from storage.database import Database
from storage.records import OK, WAITING, Coverage, Listing, Progress, Run, WaitingSite
from storage.schema.tables import ORIGINAL_RUN_ID, REPLACED, crawls, entries, fetches, runs, sites
from storage.schema.types import now

KEPT_FOR = timedelta(minutes=10)  # a run that has only just finished may still be printing its rows
BATCH = 500  # values bound in one statement: an older SQLite takes 999
_LONGEST_AGE = timedelta(days=365_000)  # a date cannot go back much further

# Here and below, `+ 0` keeps the query planner from using the index by run, where that by site is more selective.
_ADD_CRAWLS = text("""
    INSERT INTO crawls (site_id, run_id, position)
    SELECT site_id, run_id, min(position) FROM entries
    WHERE run_id = :run AND position BETWEEN :first AND :last AND site_id + 0 IS NOT NULL GROUP BY run_id, site_id
    ON CONFLICT (site_id, run_id) DO UPDATE SET position = excluded.position
    WHERE excluded.position < crawls.position OR NOT EXISTS (
        SELECT 1 FROM entries e
        WHERE e.run_id = crawls.run_id AND e.position = crawls.position AND e.site_id = crawls.site_id)""")


class Runs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def begin(self, key: str, label: str = "") -> Run:
        """Resume the unfinished run with this key, or start a new one. `label` names it to users."""
        open_run = select(runs.c.id).where(runs.c.key == key, runs.c.finished_at.is_(None))
        with self._database.write(lock="entries") as connection:
            if (unfinished := connection.scalar(open_run)) is not None:
                listings.back_up(connection, unfinished)
                return Run(unfinished, resumed=True)
            connection.execute(runs.insert().values(key=key, label=label, started_at=now()))
            return Run(connection.execute(open_run).scalar_one(), resumed=False)

    def add(self, run: int, rows: Sequence[Listing]) -> None:
        """Add rows to a run. Adding them again, as a resumed run does, changes nothing."""
        with self._database.write(lock="entries") as connection:
            for start in range(0, len(rows), BATCH):
                batch = rows[start : start + BATCH]
                listings.add(self._database, connection, run, batch)
                connection.execute(_ADD_CRAWLS, {"run": run, "first": batch[0].position, "last": batch[-1].position})

    def trim(self, run: int, rows: int, whole_files: Collection[str] = ()) -> int:
        """Call this after the last `add`, with the number of rows, to drop those that an edited list no longer has.

        `whole_files` are the lists that were read to their end. Returns how many rows have gone from them.
        """
        listed = exists().where(entries.c.site_id == crawls.c.site_id, entries.c.run_id + 0 == run)
        with self._database.write(lock="entries") as connection:
            unlisted = listings.close(connection, run, rows, whole_files)
            connection.execute(delete(crawls).where(crawls.c.run_id == run, ~listed))
            return unlisted

    def skip_recent(self, run: int, max_age: timedelta, request: Coverage) -> int:
        """Count as done the sites whose last crawl was good, is that recent and covers the request; return how many."""
        since = now() - min(max_age, _LONGEST_AGE)
        waiting = crawls.c.run_id == run, crawls.c.status == WAITING
        recent = sites.c.id == crawls.c.site_id, sites.c.status == OK, sites.c.captured_at >= since
        with self._database.write() as connection:
            stored = connection.scalars(select(sites.c.coverage).where(*waiting, *recent).distinct())
            coverages = {text: Coverage.from_json(text) for text in stored}
            covering = [text for text, each in coverages.items() if each.covers(request) and not each.has_unknown_scope]
            skipped = 0
            for start in range(0, len(covering), BATCH):
                is_covered = exists().where(*recent, sites.c.coverage.in_(covering[start : start + BATCH]))
                skipped += connection.execute(update(crawls).where(*waiting, is_covered).values(status=OK)).rowcount
            return skipped

    def waiting(self, run: int, after: int = -1, limit: int = 500) -> list[WaitingSite]:
        """The next sites to crawl, in list order; `after` is the position of the last one taken."""
        query = (
            select(crawls.c.site_id, crawls.c.position, sites.c.key, entries.c.url)
            .join_from(crawls, sites, sites.c.id == crawls.c.site_id)
            .join(entries, (entries.c.run_id == crawls.c.run_id) & (entries.c.position == crawls.c.position))
            .where(crawls.c.run_id == run, crawls.c.status == WAITING, crawls.c.position > after)
            .order_by(crawls.c.position)
            .limit(limit)
        )
        with self._database.read() as connection:
            return [WaitingSite(*row) for row in connection.execute(query)]

    def progress(self, run: int) -> Progress:
        with self._database.read() as connection:
            return progress_of(connection, run)

    def finish(self, run: int) -> None:
        """Close the run, so that the same command crawls again, and drop what earlier runs no longer need."""
        earlier = select(runs.c.id).where(runs.c.finished_at < now() - KEPT_FOR)
        listed = exists().where(entries.c.site_id == crawls.c.site_id, entries.c.run_id + 0 == crawls.c.run_id)
        fetched = exists().where(fetches.c.site_id == crawls.c.site_id, fetches.c.run_id == crawls.c.run_id)
        again = select(crawls.c.site_id).where(crawls.c.run_id == run).correlate(None)
        replaced = delete(entries).where(entries.c.state == REPLACED, ORIGINAL_RUN_ID.in_(earlier))
        needless = delete(crawls).where((crawls.c.run_id + 0).in_(earlier), ~listed, ~fetched)
        with self._database.write(lock="entries") as connection:
            # Joined by OR, these two would have PostgreSQL read all the run's sites for each row.
            connection.execute(replaced.where(entries.c.site_id.in_(again)))
            connection.execute(replaced.where(entries.c.site_id.is_(None)))
            connection.execute(needless.where(crawls.c.site_id.in_(again)))
            connection.execute(update(runs).where(runs.c.id == run).values(finished_at=now()))


def progress_of(connection: Connection, run: int) -> Progress:
    count, status = func.count(), crawls.c.status
    of_sites = select(count, count.filter(status != WAITING), count.filter(status == OK)).where(crawls.c.run_id == run)
    unusable = select(count).where(entries.c.site_id.is_(None), entries.c.run_id + 0 == run)
    return Progress(*connection.execute(of_sites).one(), connection.execute(unusable).scalar_one())
