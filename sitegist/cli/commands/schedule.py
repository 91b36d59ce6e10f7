"""`sitegist schedule`: crawls that repeat."""

import json
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from msgspec import to_builtins

from sitegist import logins
from sitegist.cli.commands.run import crawl_options
from sitegist.cli.options import NO_LIMIT, db_option, format_option
from sitegist.messages import count, log_to_stderr, say

LONGEST_NAME = 100


@click.command("add")
@click.argument("name")
@click.argument("targets", metavar="TARGET...", nargs=-1, required=True)
@click.option("--cron", required=True, metavar="EXPRESSION", help='When to crawl, such as "0 3 * * 1" or @daily.')
@click.option("--timezone", "--tz", metavar="ZONE", help="Such as Europe/Berlin.  [default: this machine's]")
@click.option("--now", is_flag=True, help="Make the first run due at once.")
@click.option("--enqueue", is_flag=True, help="Queue the sites for `sitegist worker` instead of crawling them.")
@click.option("--replace", is_flag=True, help="Change the schedule of this name, and keep its history.")
@crawl_options
@db_option
def add(
    name: str,
    targets: tuple[str, ...],
    cron: str,
    timezone: str | None,
    now: bool,
    enqueue: bool,
    replace: bool,
    db: str,
    **given: Any,
) -> None:
    """Add a schedule, with the targets and options of `sitegist run`.

    A list is read afresh at each run. Nothing is crawled unless `sitegist schedule run` is running.

    \b
    Example:
      sitegist schedule add weekly sites.csv --cron "0 3 * * 1" --max-pages 30
    """
    from sitegist.schedules.plan import CrawlPlan
    from sitegist.schedules.timetable import ScheduleError, Timetable, local_timezone
    from storage.schedules import Schedule

    if not (name.strip() and name.isprintable() and len(name) <= LONGEST_NAME) or "@" in name:
        raise ScheduleError(f"A schedule's name is one line of up to {LONGEST_NAME} characters, with no @.")
    timetable = Timetable(cron, timezone or local_timezone())
    plan = CrawlPlan.check(targets, given, for_queue=enqueue)
    first = datetime.now(UTC) if now else timetable.after(datetime.now(UTC))
    new = Schedule(name, timetable.cron, timetable.zone.key, "enqueue" if enqueue else "run", to_builtins(plan), first)
    try:
        with open_schedules(db, create=True, for_queue=enqueue) as schedules:
            replaced = schedules.add(new, replace=replace)
    except BaseException:
        plan.discard()
        raise
    if replaced:
        CrawlPlan.of(replaced).discard()
    say(f"{'Changed' if replaced else 'Added'} {name}. {timetable.explain()}, {new.timezone} time.")
    say(f"It is next due on {first.astimezone(timetable.zone):%a %Y-%m-%d at %H:%M}.")
    where = schedules.database.name if "://" in db else Path(db).expanduser().absolute()
    say(f"Nothing is crawled unless `sitegist schedule run` is running on the same database, {where}.")
    if plan.logins:
        say(f"Its passwords are kept in {logins.path_of(plan.logins)}, not in the database.")


@click.command("remove")
@click.argument("name")
@db_option
def remove(name: str, db: str) -> None:
    """Remove a schedule and its history.

    Its sites stay, and a run that has begun goes on to its end.

    \b
    Example:
      sitegist schedule remove weekly
    """
    from sitegist.schedules.plan import CrawlPlan

    with open_schedules(db) as schedules:
        CrawlPlan.of(schedules.remove(name)).discard()
    say(f"Removed {name}.")


@click.command("list")
@db_option
@format_option
def list_(db: str, format: str) -> None:
    """Show the schedules, with their next times and last outcomes.

    \b
    Example:
      sitegist schedule list --format json
    """
    from sitegist.cli.output.schedules import write_schedules

    with open_schedules(db, up_to_date=True) as schedules:
        write_schedules(schedules.all(), format)


@click.command("history")
@click.argument("name", required=False)
@click.option("--limit", type=click.IntRange(1, NO_LIMIT), default=20, metavar="N", help="How many runs to show.")
@db_option
@format_option
def history(name: str | None, limit: int, db: str, format: str) -> None:
    """Show the latest runs of one schedule, or of all.

    \b
    Example:
      sitegist schedule history weekly --limit 5
    """
    from sitegist.cli.output.schedules import write_history

    with open_schedules(db, up_to_date=True) as schedules:
        runs = schedules.history(name, limit)
        write_history(runs, {each.name: each.timezone for each, _ in schedules.all()}, format)


@click.command("run")
@click.option("--once", is_flag=True, help="Run what is due and exit, for cron or a systemd timer.")
@click.option("--jobs", type=click.IntRange(min=1), default=4, metavar="N", help="Schedules to run at a time.")
@click.option(
    "--output",
    "-o",
    metavar="DIR",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    help="Write each run's digest, and the report, to this folder.",
)
@click.option("--pipe", metavar="COMMAND", help="Give each run's digest to this command, which is run with no shell.")
@click.option(
    "--pipe-timeout", type=click.IntRange(1, 86400), default=60, metavar="SECONDS", help="When to stop that command."
)
@click.option("--skip-empty", is_flag=True, help="Neither print nor pipe a digest in which nothing has happened.")
@db_option
@format_option
def run(
    once: bool,
    jobs: int,
    output: Path | None,
    pipe: str | None,
    pipe_timeout: int,
    skip_empty: bool,
    db: str,
    format: str,
) -> None:
    """Run schedules as they fall due, until stopped.

    Times that were missed make one run, and a schedule never overlaps itself. Each run ends with a digest of what
    has happened to its sites since the last one.

    \b
    Examples:
      sitegist schedule run
      sitegist schedule run --once --output digests --pipe "mail -s Sites me@example.org"
    """
    from sitegist.schedules.delivery import Destinations, split_command
    from sitegist.schedules.scheduler import Scheduler

    command = [] if pipe is None else split_command(pipe)
    destinations = Destinations(str(output or ""), command, pipe_timeout, format, skip_empty)
    job_command = [sys.executable, "-P", "-m", "sitegist.cli.scheduled_run", json.dumps(to_builtins(destinations))]
    log_to_stderr(logger := logging.getLogger("sitegist.schedules"))
    with open_schedules(db) as schedules:
        if output:
            output.mkdir(parents=True, exist_ok=True)  # so that a wrong folder is refused now
        scheduler = Scheduler(schedules, db, jobs, job_command)
        if once:
            click.get_current_context().exit(scheduler.run_once())
        logger.info("Watching %s in %s.", count(len(schedules.all()), "schedule"), schedules.database.name)
        scheduler.run_forever()


if TYPE_CHECKING:
    from storage.schedules import Schedules


@contextmanager
def open_schedules(
    db: str, *, create: bool = False, for_queue: bool = False, up_to_date: bool = False
) -> Iterator["Schedules"]:
    """Open a database's schedules. With `up_to_date`, first mark the runs whose processes have died."""
    from sitegist.schedules.scheduler import record_killed_runs
    from storage import Store, StoreError
    from storage.queue import require_postgres
    from storage.schedules import Schedules

    if for_queue:
        require_postgres(db)
    with Store.open(db, create=create) as store:
        schedules = Schedules(store.database)
        if up_to_date:
            with suppress(StoreError, OSError):  # a reader may have no right to write
                record_killed_runs(schedules)
        yield schedules


@click.group("schedule", commands=[add, list_, history, remove, run])
def schedule() -> None:
    """Crawl sites again at set times.

    \b
    Examples:
      sitegist schedule add weekly sites.csv --cron "0 3 * * 1" --timezone Europe/Berlin
      sitegist schedule run
    """
