"""`sitegist enqueue`: queue sites for workers."""

import click

from crawler.options import Options
from sitegist.cli.commands.run import crawl_options
from sitegist.cli.options import db_option
from sitegist.messages import say


@click.command("enqueue")
@click.argument("targets", metavar="TARGET...", nargs=-1, required=True)
@crawl_options
@db_option
def enqueue(targets: tuple[str, ...], db: str, **given: object) -> None:
    """Queue sites in PostgreSQL for `sitegist worker`.

    The targets and options are those of `sitegist run`. A site that is already in the queue is not queued again.

    \b
    Example:
      sitegist enqueue sites.csv --max-pages 30 --db postgresql://localhost/sitegist
    """
    from crawler.run.targets import parse_target
    from sitegist.queue import enqueue as queue

    parsed = [parse_target(target) for target in targets]
    result = queue.enqueue(parsed, Options.parse(given), db, lambda bad_line: say(str(bad_line)))
    say(f"{result.describe()}.")
    for name in queue.WORKER_OPTIONS:
        if given[name]:
            say(f"--{name.replace('_', '-')} has no effect here: give it to `sitegist worker`.")
    if result.logins_file:
        say(f"Passwords are kept in {result.logins_file}, not in the database. Each worker needs that file.")
