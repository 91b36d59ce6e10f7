"""Schedules, and the history of their runs."""

from collections.abc import Callable
from datetime import datetime
from enum import StrEnum
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import ColumnElement, Connection, delete, func, select, update

from storage.database import Database
from storage.errors import StoreError
from storage.schema.tables import schedule_runs, schedules

RUNS_KEPT = 1000  # of each schedule
MAX_KILLS_IN_A_ROW = 3  # after these, a schedule waits for its next time


class RunOutcome(StrEnum):
    RUNNING = "running"
    OK = "ok"
    PARTIAL = "partial"
    FAILED = "failed"
    STOPPED = "stopped"  # by a signal
    KILLED = "killed"  # its process vanished


class Schedule(Struct, frozen=True):
    name: str
    cron: str
    timezone: str
    command: str  # run or enqueue
    crawl: dict[str, Any]
    next_at: datetime
    reported_at: datetime | None = None  # where its next digest starts


class ScheduleRun(Struct, frozen=True):
    id: int
    name: str
    due_at: datetime
    started_at: datetime
    finished_at: datetime | None
    outcome: str
    message: str


class Schedules:
    """Call `begin` and `record_if_killed` only with the schedule's lock held, which proves that it is not running."""

    def __init__(self, database: Database) -> None:
        self.database = database

    def add(self, schedule: Schedule, *, replace: bool = False) -> Schedule | None:
        """Return the schedule that was replaced, if any."""
        with self.database.write(lock="schedules") as connection:
            earlier = _find(connection, schedule.name)
            if earlier and not replace:
                raise StoreError(f"There is already a schedule named {schedule.name}; --replace changes it.")
            row = asdict(schedule) | {"reported_at": earlier and earlier.reported_at}
            connection.execute(self.database.upsert(schedules, replace=True), row)
            return earlier

    def remove(self, name: str) -> Schedule:
        with self.database.write(lock="schedules") as connection:
            schedule = _require(connection, name)
            connection.execute(delete(schedule_runs).where(schedule_runs.c.name == name))
            connection.execute(delete(schedules).where(schedules.c.name == name))
            return schedule

    def all(self) -> list[tuple[Schedule, ScheduleRun | None]]:
        """Each schedule with its latest run, the soonest first."""
        latest = schedule_runs.c.id.in_(select(func.max(schedule_runs.c.id)).group_by(schedule_runs.c.name))
        with self.database.read() as connection:
            last = {run.name: run for run in _runs(connection, latest)}
            rows = connection.execute(select(schedules).order_by(schedules.c.next_at, schedules.c.name))
            return [(Schedule(*row), last.get(row.name)) for row in rows]

    def history(self, name: str | None, limit: int) -> list[ScheduleRun]:
        """The latest runs of one schedule or of all, newest first."""
        with self.database.read() as connection:
            which = [] if name is None else [schedule_runs.c.name == _require(connection, name).name]
            return _runs(connection, *which, limit=limit)

    def move(self, name: str, next_at: datetime) -> None:
        with self.database.write(lock="schedules") as connection:
            _move(connection, name, next_at)

    def set_reported(self, name: str, moment: datetime) -> None:
        """Have the schedule's next digest start at this time."""
        with self.database.write(lock="schedules") as connection:
            connection.execute(update(schedules).where(schedules.c.name == name).values(reported_at=moment))

    def begin(
        self, name: str, now: datetime, following: Callable[[Schedule], datetime]
    ) -> tuple[Schedule, ScheduleRun] | None:
        """If the schedule is due, record the start of a run and move it on to its `following` time."""
        with self.database.write(lock="schedules") as connection:
            if (schedule := _find(connection, name)) is None or schedule.next_at > now:
                return None
            _move(connection, name, following(schedule))
            start = {"name": name, "due_at": schedule.next_at, "started_at": now, "outcome": RunOutcome.RUNNING}
            connection.execute(schedule_runs.insert(), start)
            own = schedule_runs.c.name == name
            kept = select(schedule_runs.c.id).where(own).order_by(schedule_runs.c.id.desc()).limit(RUNS_KEPT)
            connection.execute(delete(schedule_runs).where(own, schedule_runs.c.id.not_in(kept)))
            return schedule, _runs(connection, own, limit=1)[0]

    def finish(self, run: ScheduleRun, outcome: RunOutcome, message: str, now: datetime) -> None:
        """Record the end of a run. One that was stopped by a signal becomes due again."""
        with self.database.write(lock="schedules") as connection:
            if _end(connection, run, outcome, message, now) and outcome is RunOutcome.STOPPED:
                _move(connection, run.name, run.due_at)

    def record_if_killed(self, name: str, now: datetime) -> ScheduleRun | None:
        """End and return the run that is still marked as running, if any. It is due again, unless it keeps dying."""
        with self.database.write(lock="schedules") as connection:
            latest = _runs(connection, schedule_runs.c.name == name, limit=MAX_KILLS_IN_A_ROW)
            if not latest or (run := latest[0]).outcome != RunOutcome.RUNNING:
                return None
            if sum(each.outcome == RunOutcome.KILLED for each in latest) + 1 < MAX_KILLS_IN_A_ROW:
                _end(connection, run, RunOutcome.KILLED, "its process vanished; the next run carries on", now)
                _move(connection, name, run.due_at)
            else:
                _end(connection, run, RunOutcome.KILLED, "its process vanished again; it waits for its next time", now)
            return run


def _find(connection: Connection, name: str) -> Schedule | None:
    row = connection.execute(select(schedules).where(schedules.c.name == name)).first()
    return Schedule(*row) if row else None


def _require(connection: Connection, name: str) -> Schedule:
    if (schedule := _find(connection, name)) is None:
        raise StoreError(f"There is no schedule named {name}. `sitegist schedule list` shows them.")
    return schedule


def _runs(connection: Connection, *which: ColumnElement[bool], limit: int | None = None) -> list[ScheduleRun]:
    query = select(schedule_runs).where(*which).order_by(schedule_runs.c.id.desc()).limit(limit)
    return [ScheduleRun(*row) for row in connection.execute(query)]


def _move(connection: Connection, name: str, next_at: datetime) -> None:
    connection.execute(update(schedules).where(schedules.c.name == name).values(next_at=next_at))


def _end(connection: Connection, run: ScheduleRun, outcome: RunOutcome, message: str, now: datetime) -> bool:
    values = {"outcome": outcome, "message": message, "finished_at": now}
    return bool(connection.execute(update(schedule_runs).where(schedule_runs.c.id == run.id).values(values)).rowcount)
