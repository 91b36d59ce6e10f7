"""`sitegist schedule list` and `history`."""

import click

from sitegist.cli.commands.schedule.opening import open_schedules
from sitegist.cli.options import NO_LIMIT, db_option, format_option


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
