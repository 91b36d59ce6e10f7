"""`sitegist schedule`: crawls that repeat."""

import click

from sitegist.cli.commands.schedule.editing import add, remove
from sitegist.cli.commands.schedule.running import run
from sitegist.cli.commands.schedule.viewing import history, list_


@click.group("schedule", commands=[add, list_, history, remove, run])
def schedule() -> None:
    """Crawl sites again at set times.

    \b
    Examples:
      sitegist schedule add weekly sites.csv --cron "0 3 * * 1" --timezone Europe/Berlin
      sitegist schedule run
    """
