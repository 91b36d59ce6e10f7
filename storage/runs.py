"""A run: one command's lists, and which of their sites are still to do."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import Connection, delete, exists, func, select, text, update

from storage.database import Database
from storage.records import OK, WAITING, Listing, Progress, Run, WaitingSite
from storage.schema.tables import crawls, entries, fetches, runs, sites
from storage.schema.types import now

KEPT_FOR = timedelta(minutes=10)  # a run that has only just finished may still be printing its rows
BATCH = 500  # values bound in one statement

# Here and below, `+ 0` keeps a planner from reading a whole run where a site's few rows will do.
# Two lists may share a name, so a row with another site is replaced only as a correction: by the same command, and
# if its own site never had a summary.
_SUPERSEDE = text("""
    UPDATE entries SET is_current = false WHERE (run_id, position) IN (
        SELECT old.run_id, old.position FROM entries new JOIN entries old ON old.id = new.id
        WHERE new.run_id = :run AND new.position BETWEEN :first AND :last AND old.run_id <> :run AND old.is_current
          AND old.list = new.list AND (coalesce(old.site_id, new.site_id, 0) = coalesce(new.site_id, 0) OR (
            new.list <> 'stdin' AND (SELECT crawled_at FROM sites WHERE id = old.site_id) IS NULL
            AND (SELECT key FROM runs WHERE id = abs(old.run_id)) = (SELECT key FROM runs WHERE id = :run))))""")

# A run may be resumed with other rows in its list. Those with a result are first set aside under the negative of the
# run's number, where each stays current unless it is listed again.
_SET_ASIDE = (
    text("""
    INSERT INTO entries (run_id, position, site_id, is_current, id, list, url, category, problem, other_columns)
    SELECT :aside, position + (SELECT coalesce(max(position), -1) + 1 FROM entries WHERE run_id = :aside),
           site_id, true, e.id, list, url, category, problem, other_columns
    FROM entries e JOIN sites s ON s.id = e.site_id WHERE e.run_id = :run AND is_current AND checked_at IS NOT NULL"""),
    text("""
    UPDATE entries SET is_current = false
    WHERE run_id = :run AND (SELECT checked_at FROM sites s WHERE s.id = site_id) IS NOT NULL"""),
)

_QUEUE = text("""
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
        with self._database.write(lock="entries") as connection:
            unfinished = connection.scalar(select(runs.c.id).where(runs.c.key == key, runs.c.finished_at.is_(None)))
            if unfinished is not None:
                for statement in _SET_ASIDE:
                    connection.execute(statement, {"run": unfinished, "aside": -unfinished})
                return Run(unfinished, resumed=True)
            insert = runs.insert().values(key=key, label=label, started_at=now()).returning(runs.c.id)
            return Run(connection.execute(insert).scalar_one(), resumed=False)

    def add(self, run: int, listings: Sequence[Listing]) -> None:
        """Add rows to a run. Adding them again, as a resumed run does, changes nothing."""
        with self._database.write(lock="entries") as connection:
            for start in range(0, len(listings), BATCH):
                self._add(connection, run, listings[start : start + BATCH])

    def trim(self, run: int, rows: int) -> None:
        """Say that the run has this many rows: a list may have been edited before the run was resumed."""
        listed = exists().where(entries.c.site_id == crawls.c.site_id, entries.c.run_id + 0 == run)
        with self._database.write(lock="entries") as connection:
            connection.execute(delete(entries).where(entries.c.run_id == run, entries.c.position >= rows))
            connection.execute(delete(entries).where(entries.c.run_id == -run, ~entries.c.is_current))
            connection.execute(delete(crawls).where(crawls.c.run_id == run, crawls.c.status == WAITING, ~listed))

    def skip_recent(self, run: int, max_age: timedelta) -> int:
        """Count as done the sites whose last crawl was good and is that recent; return how many."""
        since = now() - min(max_age, timedelta(days=365_000))
        recent = exists().where(sites.c.id == crawls.c.site_id, sites.c.status == OK, sites.c.crawled_at >= since)
        skip = update(crawls).where(crawls.c.run_id == run, crawls.c.status == WAITING, recent).values(status=OK)
        with self._database.write() as connection:
            return connection.execute(skip).rowcount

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
        count, status = func.count(), crawls.c.status
        of_sites = select(count, count.filter(status != WAITING), count.filter(status == OK))
        of_rows = select(count, count.filter(entries.c.site_id.is_(None)))
        with self._database.read() as connection:
            return Progress(
                *connection.execute(of_sites.where(crawls.c.run_id == run)).one(),
                *connection.execute(of_rows.where(entries.c.run_id == run)).one(),
            )

    def finish(self, run: int) -> None:
        """Close the run, so that the same command crawls again, and drop what earlier runs no longer need."""
        earlier = select(runs.c.id).where(runs.c.finished_at < now() - KEPT_FOR)
        listed = exists().where(entries.c.site_id == crawls.c.site_id, entries.c.run_id + 0 == crawls.c.run_id)
        fetched = exists().where(fetches.c.site_id == crawls.c.site_id, fetches.c.run_id == crawls.c.run_id)
        again = select(crawls.c.site_id).where(crawls.c.run_id == run).correlate(None)
        with self._database.write(lock="entries") as connection:
            connection.execute(
                delete(entries).where(
                    entries.c.site_id.in_(again) | entries.c.site_id.is_(None),
                    ~entries.c.is_current,
                    (entries.c.run_id + 0).in_(earlier),
                )
            )
            connection.execute(
                delete(crawls).where(crawls.c.site_id.in_(again), (crawls.c.run_id + 0).in_(earlier), ~listed, ~fetched)
            )
            connection.execute(update(runs).where(runs.c.id == run).values(finished_at=now()))

    def _add(self, connection: Connection, run: int, listings: Sequence[Listing]) -> None:
        site_ids = self._site_ids(connection, [listing.key for listing in listings if listing.key is not None])
        rows = [
            {
                "run_id": run,
                "position": listing.position,
                "site_id": site_ids.get(listing.key),
                "is_current": True,
                "id": listing.id,
                "list": listing.list,
                "url": listing.url,
                "category": listing.category,
                "problem": listing.problem,
                "other_columns": listing.columns,
            }
            for listing in listings
        ]
        connection.execute(self._database.upsert(entries, replace=True), rows)
        span = {"run": run, "first": listings[0].position, "last": listings[-1].position}
        connection.execute(_SUPERSEDE, span)
        connection.execute(_QUEUE, span)

    def _site_ids(self, connection: Connection, keys: list[str]) -> dict[str | None, int]:
        lookup = select(sites.c.key, sites.c.id).where(sites.c.key.in_(keys))
        known: dict[str | None, int] = {row.key: row.id for row in connection.execute(lookup)}
        if new := [{"key": key} for key in dict.fromkeys(keys) if key not in known]:
            added = connection.execute(sites.insert().returning(sites.c.key, sites.c.id), new)
            known |= {row.key: row.id for row in added}
        return known
