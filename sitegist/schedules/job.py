"""One run of a schedule, in a process of its own.

This process holds the schedule's lock, so no second run can start even if its scheduler has been killed.
"""

import logging
import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from crawler.addresses import without_password
from crawler.launch import crawl
from crawler.outcomes import SUCCESS
from crawler.run.job import Job
from sitegist.messages import count, log_to_stderr
from sitegist.queue.enqueue import enqueue
from sitegist.schedules.delivery import EndedRun
from sitegist.schedules.plan import CrawlPlan
from sitegist.schedules.scheduler import EXIT_STATUSES, lock_name, record_if_killed
from sitegist.schedules.timetable import Timetable
from storage import Store, StoreError
from storage.locks import try_lock
from storage.schedules import RunOutcome, Schedule, Schedules
from storage.schema.types import now

logger = logging.getLogger("sitegist.schedules")

LOCK_TRIES, LOCK_PAUSE_SECONDS = 10, 0.1
_STOPPED = RunOutcome.STOPPED, "the next run carries on"

Deliver = Callable[[Store, EndedRun], list[str]]  # sends out a run's digest, and returns what went wrong


def run_if_due(name: str, db: str, deliver: Deliver) -> RunOutcome | None:
    with Store.open(db) as store, _schedule_lock(schedules := Schedules(store.database), name) as is_ours:
        if not is_ours:
            return None
        record_if_killed(schedules, name)
        started = now()
        begun = schedules.begin(name, started, lambda due: Timetable(due.cron, due.timezone).after(started))
        if begun is None:
            return None
        (schedule, run), crawled = begun, None
        if schedule.reported_at is None:
            schedules.set_reported(name, started)
        try:
            logger.info("%s: started", name)
            outcome, message, crawled = _perform(schedule, db)
        except KeyboardInterrupt:
            outcome, message = _STOPPED
        except Exception as error:
            outcome, message = RunOutcome.FAILED, without_password(str(error) or repr(error))
        _on_stop(signal.SIG_IGN)
        logger.info("%s", heading := f"{name}: {outcome} ({message})")
        schedules.finish(run, outcome, message, now())
        if outcome is RunOutcome.STOPPED:
            return outcome
        _on_stop(signal.default_int_handler)
        if troubles := "; ".join(deliver(store, EndedRun(name, heading, crawled, schedule.reported_at or started))):
            logger.error("%s: %s", name, troubles)
            outcome = RunOutcome.PARTIAL if outcome is RunOutcome.OK else outcome
            schedules.finish(run, outcome, f"{troubles}; {message}", now())
        return outcome


def _perform(schedule: Schedule, db: str) -> tuple[RunOutcome, str, int]:
    """The outcome, its message, and the run that listed the sites."""
    targets, options = CrawlPlan.of(schedule).restore()

    def warn(bad_line: object) -> None:
        logger.warning("%s: %s", schedule.name, bad_line)

    if schedule.command == "enqueue":
        queued = enqueue(targets, options, db, warn)
        return RunOutcome.OK, queued.describe(), queued.run
    with Job(targets, options, db) as job:
        crawl(job, warn)
        counts = job.counts
        if not counts.finished:
            return *_STOPPED, job.run
        message = f"{counts.ok:,} of {count(counts.sites, 'site')} summarised"
        if counts.exit_status == SUCCESS:
            return RunOutcome.OK, message, job.run
        if counts.has_damaged_archive:
            message += "; an archive is damaged"
        if failed := next((row for row in job.rows() if row.status != "ok"), None):
            # Where a few of many fail, one's reason says nothing of the others, and would head every digest.
            if counts.ok and (failures := counts.sites - counts.ok) > 1:
                message += f"; {failures:,} failed, and `sitegist status` says why"
            else:
                message += f"; {failed.url}: {failed.reason}"
        return RunOutcome.PARTIAL if counts.ok else RunOutcome.FAILED, message, job.run


@contextmanager
def _schedule_lock(schedules: Schedules, name: str) -> Iterator[bool]:
    """Schedulers hold the lock for an instant to see whether it is free, so it is tried a few times."""
    for _ in range(LOCK_TRIES):
        with try_lock(schedules.database, lock_name(name), _stop) as is_ours:
            if is_ours:
                yield True
                return
        time.sleep(LOCK_PAUSE_SECONDS)
    yield False


def _stop() -> None:
    signal.raise_signal(signal.SIGTERM)


def _on_stop(handler: Callable[..., object] | signal.Handlers) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handler)


def main(name: str, deliver: Deliver) -> int:
    _on_stop(signal.default_int_handler)
    log_to_stderr(logger)
    try:
        outcome = run_if_due(name, os.environ["SITEGIST_DB"], deliver)
    except KeyboardInterrupt:
        outcome = RunOutcome.STOPPED
    except (StoreError, OSError) as error:
        logger.error("%s: %s", name, error)
        outcome = RunOutcome.FAILED
    return EXIT_STATUSES[outcome]
