"""Queries on procrastinate's tables, which hold the queue of sites in the same PostgreSQL database as the results."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

from msgspec import Struct
from sqlalchemy import Connection, text

from storage.database import Database
from storage.errors import StoreError
from storage.records import WAITING, WaitingSite

JOBS = "procrastinate_jobs"
TASK = "sitegist.crawl"
RUN_KEY_PREFIX = "queue:"
# After each failed attempt, a job moves to the next queue. A worker takes only one job at a time from the isolated
# queues, so that a site which crashes it takes no other with it.
ATTEMPT_QUEUES = ("sitegist-first", "sitegist-second", "sitegist-third", "sitegist-fourth")
SHARED_QUEUES, ISOLATED_QUEUES, GIVEN_UP_QUEUE = ATTEMPT_QUEUES[:2], ATTEMPT_QUEUES[2:], "sitegist-given-up"

RATE_WINDOW = timedelta(minutes=5)
SILENT_AFTER = timedelta(seconds=30)

_OPEN_JOB = f"procrastinate_jobs j WHERE j.task_name = '{TASK}' AND j.status IN ('todo', 'doing')"
_OPEN_RUN = f"r.finished_at IS NULL AND r.key LIKE '{RUN_KEY_PREFIX}%'"
_OF_SITE = "j.queueing_lock = 'site ' || c.site_id"

# Taking a job means looking for one ahead of it with the same lock. This index has that one first; procrastinate's
# own would have the whole queue read.
_LOCK_INDEX = "CREATE INDEX sitegist_jobs_by_lock ON procrastinate_jobs (lock, status DESC, priority DESC, id)"
_MISSING_FUNCTION = "SELECT name FROM unnest(CAST(:names AS text[])) name WHERE to_regproc(name) IS NULL"
_LEAVE_TO_OTHER_RUNS = f"""
    DELETE FROM crawls c USING {_OPEN_JOB} AND {_OF_SITE}
    AND c.run_id = :run AND c.status = '{WAITING}' AND (j.args ->> 'run')::integer <> :run"""
_WITHOUT_A_JOB = f"""
    SELECT site_id, position, key, url, earlier FROM (
        SELECT c.site_id, c.position, s.key, e.url,
               row_number() OVER (PARTITION BY split_part(s.key, '/', 1) COLLATE "C" ORDER BY c.position) - 1 AS earlier
        FROM crawls c JOIN sites s ON s.id = c.site_id
        JOIN entries e ON e.run_id = c.run_id AND e.position = c.position
        WHERE c.run_id = :run AND c.status = '{WAITING}'
    ) c WHERE NOT EXISTS (SELECT FROM {_OPEN_JOB} AND {_OF_SITE}) ORDER BY position"""
_DONE_RUNS = f"""
    SELECT id FROM runs r WHERE {_OPEN_RUN} AND (
        SELECT min(position) FROM crawls c WHERE c.run_id = r.id AND c.status = '{WAITING}') IS NULL"""
_STARTED_BEFORE_SERVER = """
    SELECT job_id FROM procrastinate_events WHERE job_id = ANY(:jobs) AND type = 'started'
    GROUP BY job_id HAVING max(at) < pg_postmaster_start_time()"""
_COUNTS = f"""
    SELECT count(*) FILTER (WHERE status = 'todo'), count(*) FILTER (WHERE status = 'doing'),
           count(*) FILTER (WHERE queue_name <> '{ATTEMPT_QUEUES[0]}') FROM {_OPEN_JOB}"""
# A worker registers a second time while it works on the isolated queues.
_WORKERS = f"""
    SELECT w.id, count(j.id), w.last_heartbeat, w.last_heartbeat > now() - :silence
    FROM procrastinate_workers w LEFT JOIN procrastinate_jobs j ON j.worker_id = w.id AND j.status = 'doing'
    GROUP BY w.id HAVING bool_or(j.queue_name IN {ISOLATED_QUEUES}) IS NOT TRUE ORDER BY w.id"""
_RATE = f"""
    SELECT 60 * count(*) / greatest(1, extract(epoch FROM now() - min(c.touched_at)))
    FROM runs r JOIN crawls c ON c.run_id = r.id
    WHERE r.key LIKE '{RUN_KEY_PREFIX}%' AND coalesce(r.finished_at, now()) > now() - :window
      AND c.status <> '{WAITING}' AND c.touched_at > now() - :window"""


class WorkerState(Struct, frozen=True):
    id: int
    open_sites: int
    last_seen_at: datetime
    alive: bool


class QueueState(Struct, frozen=True):
    waiting: int
    crawling: int
    retried: int  # of those two, the sites that have been lost with a worker
    workers: list[WorkerState]
    sites_per_minute: float


def require_postgres(db: str) -> None:
    """Refuse a SQLite path before any file is made there."""
    if not db.startswith(("postgresql:", "postgres:", "postgresql+")):
        raise StoreError("The queue needs PostgreSQL: give --db postgresql://host/name. On SQLite, use `sitegist run`.")


class Queue:
    def __init__(self, database: Database) -> None:
        self._database = database

    def install(self, schema: str) -> None:
        """Create procrastinate's tables from its SQL, unless they are there."""
        with self._database.write(lock="schema") as connection:
            if not _exists(connection, JOBS):
                connection.exec_driver_sql(schema.replace("%", "%%"))
            # Procrastinate records no version, but renames each SQL function that it changes.
            functions = re.findall(r"CREATE FUNCTION (\w+)", schema)
            if connection.execute(text(_MISSING_FUNCTION), {"names": functions}).first():
                raise self._database.error("its queue was made by another version of procrastinate")
            if not _exists(connection, "sitegist_jobs_by_lock"):
                connection.exec_driver_sql(_LOCK_INDEX)

    def analyze(self) -> None:
        """Update the query planner's statistics."""
        with self._database.write() as connection:
            connection.exec_driver_sql("ANALYZE (SKIP_LOCKED) sites, entries, crawls, procrastinate_jobs")

    def leave_to_other_runs(self, run: int) -> int:
        """Drop from this run the sites that another run has queued, and return how many."""
        with self._database.write() as connection:
            return connection.execute(text(_LEAVE_TO_OTHER_RUNS), {"run": run}).rowcount

    def without_a_job(self, run: int, batch: int) -> Iterator[list[tuple[WaitingSite, int]]]:
        """Batches of the run's waiting sites in list order, each with the number of earlier ones on its host."""
        with self._database.read() as connection:
            rows = connection.execute(text(_WITHOUT_A_JOB), {"run": run}, execution_options={"yield_per": batch})
            for part in rows.partitions(batch):
                yield [(WaitingSite(*row[:4]), row.earlier) for row in part]

    def is_waiting(self, run: int, site: int) -> bool:
        """False if the site has been removed, or if its result was stored just before its worker died."""
        query = "SELECT status FROM crawls WHERE site_id = :site AND run_id = :run"
        return self._column(query, run=run, site=site) == [WAITING]

    def has_jobs(self, queues: Sequence[str]) -> bool:
        query = f"SELECT 1 FROM {_OPEN_JOB} AND j.queue_name = ANY(:queues) ORDER BY j.queue_name LIMIT 1"
        return bool(self._column(query, queues=list(queues)))

    def done_runs(self) -> list[int]:
        """The queued runs that are still open, though none of their sites waits."""
        return self._column(_DONE_RUNS)

    def interrupted_by_restart(self, jobs: Sequence[int]) -> list[int]:
        """Those of the jobs that began before the server last started."""
        return self._column(_STARTED_BEFORE_SERVER, jobs=list(jobs))

    def state(self) -> QueueState | None:
        """None if this database has never had a queue."""
        with self._database.read() as connection:
            if not has_queue(connection):
                return None
            waiting, crawling, retried = connection.execute(text(_COUNTS)).one()
            workers = [WorkerState(*row) for row in connection.execute(text(_WORKERS), {"silence": SILENT_AFTER})]
            rate = connection.execute(text(_RATE), {"window": RATE_WINDOW}).scalar_one()
            return QueueState(waiting, crawling, retried, workers, round(float(rate), 1))

    def _column(self, query: str, **values: object) -> list[Any]:
        with self._database.connect() as connection:
            return list(connection.scalars(text(query), values))


def has_queue(connection: Connection) -> bool:
    return connection.dialect.name != "sqlite" and _exists(connection, "sitegist_jobs_by_lock")


def delete_waiting_job(connection: Connection, site: int) -> None:
    """A job holds its site's address. One that has begun is deleted by its worker."""
    if has_queue(connection):
        waiting = f"DELETE FROM {JOBS} WHERE task_name = '{TASK}' AND status = 'todo' AND queueing_lock = :lock"
        connection.execute(text(waiting), {"lock": f"site {site}"})


def _exists(connection: Connection, name: str) -> bool:
    return connection.scalar(text("SELECT to_regclass(:name)"), {"name": name}) is not None
