"""Storing a list's rows as `run` does, and deferring a job for each site."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from itertools import chain, islice
from pathlib import Path
from secrets import token_hex
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from crawler.addresses import without_password
from crawler.lists import BadLine
from crawler.options import OptionError, Options
from crawler.run.job import start_run
from crawler.run.targets import Target, Targets
from sitegist import logins
from sitegist.messages import count
from sitegist.queue.database import database_error, enqueue_lock, open_queue
from sitegist.queue.records import SiteTask
from storage import Store
from storage.queue import ATTEMPT_QUEUES, RUN_KEY_PREFIX, TASK, Queue
from storage.records import Listing, WaitingSite
from userfiles import with_home

BATCH = 5000
# To take a job, a worker scans all those ahead of it that wait for a busy host. So a host's later sites get lower
# priority, in groups of this size.
SITES_OF_A_HOST_IN_ORDER = 100
WORKER_OPTIONS = ("open_sites", "workers")
_LIST_OPTIONS = ("category", "id_column", "category_column", "limit", "sample", "seed", "max_age")


class Enqueued(Struct, frozen=True):
    queued: int
    already_waiting: int
    skipped: int  # done earlier in this run, or recent enough
    unusable: int
    logins_file: str
    run: int

    def describe(self) -> str:
        rest = {
            "already in the queue": self.already_waiting,
            "done recently": self.skipped,
            "with no usable address": self.unusable,
        }
        return "; ".join([f"{count(self.queued, 'site')} queued", *(f"{n:,} {what}" for what, n in rest.items() if n)])


def enqueue(
    given: Sequence[Target], options: Options, db: str, on_bad_line: Callable[[BadLine | str], None]
) -> Enqueued:
    """Queue the targets' sites. If this is interrupted, the same call queues the rest."""
    targets, name = Targets(given, options), _run_name(given, options)
    targets.check_named_columns()
    refuse_archives(targets)
    listings = targets.listings(on_bad_line)
    first = list(islice(listings, 1))  # a list that cannot be read fails here, before the database is touched
    with open_queue(db) as (store, queue), enqueue_lock(store, queue):
        key, label, rows = (
            RUN_KEY_PREFIX + name,
            f"{targets.label} (queued)",
            _with_periodic_analyze(chain(first, listings), queue),
        )
        run = start_run(store.runs, key, label, targets, rows, on_bad_line).id
        if options.max_age is not None:
            store.runs.skip_recent(run, timedelta(seconds=options.max_age), options.coverage())
        elsewhere = queue.leave_to_other_runs(run)
        progress = store.runs.progress(run)

        secrets = targets.logins
        if options.proxy != without_password(options.proxy):
            secrets[logins.PROXY] = options.proxy
        if secrets:
            logins.save(name, secrets)
        choices = _task_options(options)

        def task(site: WaitingSite) -> SiteTask:
            site_login = name if site.key in secrets else ""
            proxy_login = name if logins.PROXY in secrets else ""
            permits = targets.permits_of(site)
            return SiteTask(run, site.site, site.key, site.url, choices, permits, site_login, proxy_login)

        queued = _defer(store, queue, run, task)
    waiting = elsewhere + progress.sites - progress.done - queued
    logins_file = str(logins.path_of(name)) if secrets else ""
    return Enqueued(queued, waiting, progress.done, progress.unusable, logins_file, run)


def refuse_archives(targets: Targets) -> None:
    if targets.archive_paths:
        raise OptionError(f"{targets.archive_paths[0].name} is an archive, which workers cannot read; use sitegist run")
    if targets.folder_paths:
        raise OptionError(f"{targets.folder_paths[0]} is a folder, which workers cannot read; use sitegist run")


def _run_name(targets: Sequence[Target], options: Options) -> str:
    """The same for the same command on unchanged files, which therefore resumes its run."""
    lists = [with_home(target) for target in targets if isinstance(target, Path)]
    states = [(path.stat().st_size, path.stat().st_mtime_ns) if path.is_file() else token_hex() for path in lists]
    return hashlib.sha256(repr((Targets(targets, options).run_key(options), states)).encode()).hexdigest()[:32]


def _with_periodic_analyze(listings: Iterator[Listing], queue: Queue) -> Iterator[Listing]:
    """Run ANALYZE as the tables grow, or PostgreSQL would keep the query plans that it made for empty ones."""
    rows = 0
    for rows, listing in enumerate(listings):
        if rows in (BATCH, 10 * BATCH):
            queue.analyze()
        yield listing
    if rows >= BATCH:
        queue.analyze()


def _task_options(options: Options) -> dict[str, Any]:
    """The options that a task carries."""
    chosen = replace(options, proxy=without_password(options.proxy)).chosen()
    return {name: value for name, value in chosen.items() if name not in (*WORKER_OPTIONS, *_LIST_OPTIONS)}


def _defer(store: Store, queue: Queue, run: int, task: Callable[[WaitingSite], SiteTask]) -> int:
    from procrastinate import SyncPsycopgConnector
    from procrastinate.exceptions import ProcrastinateException
    from procrastinate.jobs import Job
    from procrastinate.manager import JobManager

    manager, queued = JobManager(SyncPsycopgConnector()), 0
    for batch in queue.without_a_job(run, BATCH):
        jobs = [
            Job(
                queue=ATTEMPT_QUEUES[0],
                task_name=TASK,
                task_kwargs=to_builtins(task(site)),
                lock=f"host {site.host}",
                queueing_lock=f"site {site.site}",
                priority=-(earlier_on_host // SITES_OF_A_HOST_IN_ORDER),
            )
            for site, earlier_on_host in batch
        ]
        with store.database.write() as connection:
            connection.begin()  # or SQLAlchemy, which sees no statement, would commit nothing
            try:
                manager.batch_defer_jobs(jobs, connection.connection.driver_connection)
            except ProcrastinateException as error:
                raise database_error(store, error) from None
        queued += len(jobs)
        if queued == BATCH:
            queue.analyze()  # workers have already begun
    if queued > BATCH:
        queue.analyze()
    return queued
