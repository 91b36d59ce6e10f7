"""Storing a list's rows as `run` does, and deferring a job for each site."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from itertools import chain, islice
from pathlib import Path
from secrets import token_hex
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import asdict

from crawler.addresses import without_password
from crawler.lists import BadLine
from crawler.options import OptionError, Options
from crawler.run.targets import Target, Targets, unlisted_notice
from sitegist import logins
from sitegist.messages import count
from sitegist.queue.opening import database_error, filling, open_queue
from sitegist.queue.ticket import Ticket
from storage import Store
from storage.queue import RUN_KEY_PREFIX, TASK, TRIES, Queue
from storage.records import Listing, WaitingSite
from userfiles import with_home

BATCH = 5000
# Taking a job means passing over all those ahead of it that wait for a busy host. So a host's later sites go behind.
SITES_OF_A_HOST_IN_ORDER = 100
OF_A_WORKER = ("open_sites", "workers")
_OF_THE_LIST = ("category", "limit", "sample", "seed", "max_age")


class Enqueued(Struct, frozen=True):
    queued: int
    already_waiting: int
    skipped: int  # done earlier in this run, or recent enough
    unusable: int
    logins_file: str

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
    """If this is interrupted, the same call queues the rest."""
    targets, name = Targets(given, options), _name(given, options)
    refuse_archives(targets)
    listings = targets.listings(on_bad_line)
    first = list(islice(listings, 1))  # a list that cannot be read fails here, before the database is touched
    with open_queue(db) as (store, queue), filling(store, queue):
        run = store.runs.begin(RUN_KEY_PREFIX + name, f"{targets.label} (queued)").id
        rows = _add_rows(store, queue, run, chain(first, listings))
        if unlisted := store.runs.trim(run, rows, targets.whole_files):
            on_bad_line(unlisted_notice(unlisted))
        if options.max_age is not None:
            store.runs.skip_recent(run, timedelta(seconds=options.max_age), options.coverage())
        elsewhere = queue.leave_to_other_runs(run)
        progress = store.runs.progress(run)

        secrets = targets.logins
        if options.proxy != without_password(options.proxy):
            secrets[logins.PROXY] = options.proxy
        if secrets:
            logins.keep(name, secrets)
        choices = _choices(options)

        def ticket(site: WaitingSite) -> Ticket:
            site_login = name if site.key in secrets else ""
            proxy_login = name if logins.PROXY in secrets else ""
            permits = targets.permits_of(site)
            return Ticket(run, site.site, site.key, site.url, choices, permits, site_login, proxy_login)

        queued = _defer(store, queue, run, ticket)
    waiting = elsewhere + progress.sites - progress.done - queued
    return Enqueued(queued, waiting, progress.done, progress.unusable, str(logins.path_of(name)) if secrets else "")


def refuse_archives(targets: Targets) -> None:
    if targets.archive_paths:
        raise OptionError(f"{targets.archive_paths[0].name} is an archive, which workers cannot read; use sitegist run")


def _name(targets: Sequence[Target], options: Options) -> str:
    """Equal for the same command on unchanged files. Any other makes a new run, and leaves the earlier one whole."""
    lists = [with_home(target) for target in targets if isinstance(target, Path)]
    states = [(path.stat().st_size, path.stat().st_mtime_ns) if path.is_file() else token_hex() for path in lists]
    return hashlib.sha256(repr((Targets(targets, options).run_key, states)).encode()).hexdigest()[:32]


def _add_rows(store: Store, queue: Queue, run: int, listings: Iterator[Listing]) -> int:
    rows = 0
    while batch := list(islice(listings, BATCH)):
        store.runs.add(run, batch)
        rows += len(batch)
        if rows in (BATCH, 10 * BATCH):  # or later batches would keep the plans made for empty tables
            queue.analyze()
    if rows > BATCH:
        queue.analyze()
    return rows


def _choices(options: Options) -> dict[str, Any]:
    """The options that a ticket carries."""
    given = asdict(options) | {"proxy": without_password(options.proxy)}
    defaults, elsewhere = Options(), (*OF_A_WORKER, *_OF_THE_LIST)
    return {name: value for name, value in given.items() if value != getattr(defaults, name) and name not in elsewhere}


def _defer(store: Store, queue: Queue, run: int, ticket: Callable[[WaitingSite], Ticket]) -> int:
    from procrastinate import SyncPsycopgConnector
    from procrastinate.exceptions import ProcrastinateException
    from procrastinate.jobs import Job
    from procrastinate.manager import JobManager

    manager, queued = JobManager(SyncPsycopgConnector()), 0
    for batch in queue.without_a_job(run, BATCH):
        jobs = [
            Job(
                queue=TRIES[0],
                task_name=TASK,
                task_kwargs=to_builtins(ticket(site)),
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
