"""Starting a process for each schedule that is due."""

import logging
import os
import signal
import subprocess
import time
from collections.abc import Sequence
from datetime import timedelta

from crawler.outcomes import FAILURE, INTERRUPTED, PARTIAL, SUCCESS
from sitegist.schedules.timetable import Timetable
from storage import StoreError
from storage.locks import try_lock
from storage.schedules import RunOutcome, Schedules
from storage.schema.types import now

logger = logging.getLogger("sitegist.schedules")

POLL_SECONDS = 2
SIGNAL_POLL_SECONDS = 0.05
MAX_CLOCK_SETBACK = timedelta(days=7)  # if the clock goes back further, the next times are computed again
# The exit statuses of a job's process. `None` means that another process had already started the run.
EXIT_STATUSES = {
    RunOutcome.OK: SUCCESS,
    RunOutcome.FAILED: FAILURE,
    RunOutcome.PARTIAL: PARTIAL,
    RunOutcome.STOPPED: INTERRUPTED,
    None: 4,
}


def lock_name(schedule: str) -> str:
    return f"schedule {schedule}"


def record_if_killed(schedules: Schedules, name: str) -> None:
    if schedules.record_if_killed(name, now()):
        logger.warning("%s: its last run was killed", name)


def record_killed_runs(schedules: Schedules) -> None:
    """Correct the history of runs whose processes have vanished."""
    for schedule, last in schedules.all():
        if last and last.outcome == RunOutcome.RUNNING:
            with try_lock(schedules.database, lock_name(schedule.name)) as is_free:
                if is_free:
                    record_if_killed(schedules, schedule.name)


class Scheduler:
    """Starts the schedules that are due. Any number of schedulers may run on one database."""

    def __init__(self, schedules: Schedules, db: str, most_jobs: int, job_command: Sequence[str]) -> None:
        """`job_command`, followed by a schedule's name, runs that schedule."""
        self._job_command = job_command
        self._schedules, self._db, self._most_jobs = schedules, db, most_jobs
        self._jobs: dict[str, subprocess.Popen[bytes]] = {}
        self._stopping = False

    def run_forever(self) -> None:
        """Run until a signal arrives, through any outage of the database."""
        self._catch_signals()
        trouble = ""
        while not self._stopping:
            try:
                self._start(self.due())
                trouble = ""
            except (StoreError, OSError) as error:
                if str(error) != trouble:
                    logger.error("%s", error)
                trouble = str(error)
            self._wait(POLL_SECONDS)
        self._stop_jobs()

    def run_once(self) -> int:
        """Run what is due now, and return an exit status."""
        self._catch_signals()
        waiting, statuses = self.due(), set[int]()
        while (waiting or self._jobs) and not self._stopping:
            waiting = self._start(waiting)
            statuses |= self._wait(SIGNAL_POLL_SECONDS)
        self._stop_jobs()
        statuses.discard(EXIT_STATUSES[None])
        if self._stopping:
            return INTERRUPTED
        if statuses <= {SUCCESS}:
            return SUCCESS
        return PARTIAL if statuses & {SUCCESS, PARTIAL} else FAILURE

    def due(self) -> list[str]:
        """The schedules that should start now."""
        record_killed_runs(self._schedules)
        due, moment = [], now()
        for schedule, last in self._schedules.all():
            if schedule.name in self._jobs or (last and last.outcome == RunOutcome.RUNNING):
                continue
            if schedule.next_at <= moment:
                due.append(schedule.name)
            elif schedule.next_at > moment + MAX_CLOCK_SETBACK:
                timetable = Timetable(schedule.cron, schedule.timezone)
                if schedule.next_at > timetable.after(moment + MAX_CLOCK_SETBACK):
                    self._schedules.move(schedule.name, timetable.after(moment))
        return due

    def _start(self, names: list[str]) -> list[str]:
        """Start as many as there is room for, and return the rest."""
        room = self._most_jobs - len(self._jobs)
        for name in names[:room]:
            self._jobs[name] = subprocess.Popen(
                [*self._job_command, name],
                stdin=subprocess.DEVNULL,
                env=os.environ | {"SITEGIST_DB": self._db},  # an argument would show its password to other users
                start_new_session=True,  # Ctrl-C reaches it once, through us
            )
        return names[room:]

    def _wait(self, seconds: float) -> set[int]:
        """Return the exit statuses of the jobs that have ended."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and not self._stopping:
            time.sleep(SIGNAL_POLL_SECONDS)
        ended = [name for name, job in self._jobs.items() if job.poll() is not None]
        return {self._jobs.pop(name).returncode for name in ended}

    def _catch_signals(self) -> None:
        def stop(*_: object) -> None:
            self._stopping = True

        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, stop)

    def _stop_jobs(self) -> None:
        for job in self._jobs.values():
            job.terminate()
        for job in self._jobs.values():
            job.wait()
