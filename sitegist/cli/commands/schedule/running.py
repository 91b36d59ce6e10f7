"""`sitegist schedule run`: the scheduler."""

import logging

import click

from sitegist.cli.commands.schedule.opening import open_schedules
from sitegist.cli.options import db_option
from sitegist.messages import count, log_to_stderr


@click.command("run")
@click.option("--once", is_flag=True, help="Run what is due and exit, for cron or a systemd timer.")
@click.option("--jobs", type=click.IntRange(min=1), default=4, metavar="N", help="Schedules to run at a time.")
@db_option
def run(once: bool, jobs: int, db: str) -> None:
    """Run schedules as they fall due, until stopped.

    Times that were missed make one run, and a schedule never overlaps itself.

    \b
    Examples:
      sitegist schedule run
      sitegist schedule run --once
    """
    from sitegist.schedules.scheduler import Scheduler

    log_to_stderr(logger := logging.getLogger("sitegist.schedules"))
    with open_schedules(db) as schedules:
        scheduler = Scheduler(schedules, db, jobs)
        if once:
            click.get_current_context().exit(scheduler.run_once())
        logger.info("Watching %s in %s.", count(len(schedules.all()), "schedule"), schedules.database.name)
        scheduler.run_forever()
