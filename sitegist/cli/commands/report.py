"""`sitegist report`."""

from pathlib import Path

import click

from sitegist.cli.options import db_option, filter_options
from sitegist.messages import count, say
from storage.records import Filter


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--column", "columns", metavar="NAME", multiple=True, help="Also show this column of your list.")
@click.option(
    "--since", metavar="PERIOD", default="30d", help="How far back the page of what happened goes, or a date."
)
@filter_options
@db_option
def report(folder: Path, columns: tuple[str, ...], since: str, db: str, **filters: str) -> None:
    """Write the results as web pages that need no server.

    Start at DIR/index.html. Running it again renews the report, and leaves other files in DIR alone.

    \b
    Examples:
      sitegist report out
      sitegist report out --list clients.csv --status ok
      sitegist report out --column title --column owner
    """
    from rich.console import Console
    from rich.progress import Progress

    from sitegist.queries import missed_by_filter
    from sitegist.report import write_report
    from storage import Store

    console = Console(stderr=True)
    progress = Progress(console=console, transient=True, disable=not console.is_terminal)
    with Store.open(db, create=False) as store, progress:
        if message := missed_by_filter(store, filters):
            say(message)
        task = progress.add_task("Writing pages", total=None)

        def on_page(done: int, due: int) -> None:
            progress.update(task, completed=done, total=due)

        sites = write_report(store, folder, Filter(**filters), on_page, columns, since)
    say(f"Wrote a report of {count(sites, 'site')}. Open {(folder / 'index.html').resolve().as_uri()}")
