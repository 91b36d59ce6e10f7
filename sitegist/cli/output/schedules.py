"""Schedules and their runs. A table has each schedule's own time; the other formats have UTC."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from sitegist.cli.output.records import write_records
from sitegist.messages import say
from sitegist.schedules.plan import CrawlPlan
from storage.schedules import Schedule, ScheduleRun

_SCHEDULE_COLUMNS = ("name", "cron", "timezone", "next_at", "last_started_at", "last_outcome", "command")
_RUN_COLUMNS = ("name", "due_at", "started_at", "finished_at", "outcome", "message")


def write_schedules(schedules: Sequence[tuple[Schedule, ScheduleRun | None]], format: str) -> None:
    if not schedules and format == "table":
        say("There are no schedules. `sitegist schedule add` makes one.")
    records = []
    for schedule, last in schedules:
        plan = CrawlPlan.of(schedule)
        record = {
            "name": schedule.name,
            "cron": schedule.cron,
            "timezone": schedule.timezone,
            "next_at": schedule.next_at,
            "last_started_at": last and last.started_at,
            "last_outcome": last and last.outcome,
            "command": f"{schedule.command} {plan.as_typed()}",
            "targets": plan.targets,
        }
        records.append(_in_zone(record, schedule.timezone, format))
    write_records(records, format, _SCHEDULE_COLUMNS)


def write_history(runs: Sequence[ScheduleRun], zones: Mapping[str, str], format: str) -> None:
    if not runs and format == "table":
        say("Nothing has run yet. `sitegist schedule run` runs what is due.")
    records = (
        _in_zone({name: getattr(run, name) for name in _RUN_COLUMNS}, zones.get(run.name, "UTC"), format)
        for run in runs
    )
    write_records(records, format, _RUN_COLUMNS)


def _in_zone(record: Mapping[str, object], zone: str, format: str) -> Mapping[str, object]:
    if format != "table":
        return record
    times = {name: value for name, value in record.items() if isinstance(value, datetime)}
    return {**record, **{name: f"{time.astimezone(ZoneInfo(zone)):%Y-%m-%d %H:%M %Z}" for name, time in times.items()}}
