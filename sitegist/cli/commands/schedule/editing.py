"""`sitegist schedule add` and `remove`."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click

from sitegist.cli.commands.run import crawl_options
from sitegist.cli.commands.schedule.opening import open_schedules
from sitegist.cli.options import db_option
from sitegist.messages import say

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
    from msgspec import to_builtins

    from sitegist import logins
    from sitegist.schedules.plan import Plan
    from sitegist.schedules.timetable import ScheduleError, Timetable, local_timezone
    from storage.schedules import Schedule

    if not (name.strip() and name.isprintable() and len(name) <= LONGEST_NAME) or "@" in name:
        raise ScheduleError(f"A schedule's name is one line of up to {LONGEST_NAME} characters, with no @.")
    timetable = Timetable(cron, timezone or local_timezone())
    plan = Plan.check(targets, given, for_queue=enqueue)
    first = datetime.now(UTC) if now else timetable.after(datetime.now(UTC))
    new = Schedule(name, timetable.cron, timetable.zone.key, "enqueue" if enqueue else "run", to_builtins(plan), first)
    try:
        with open_schedules(db, create=True, for_queue=enqueue) as schedules:
            replaced = schedules.add(new, replace=replace)
    except BaseException:
        plan.discard()
        raise
    if replaced:
        Plan.of(replaced).discard()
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
    from sitegist.schedules.plan import Plan

    with open_schedules(db) as schedules:
        Plan.of(schedules.remove(name)).discard()
    say(f"Removed {name}.")
