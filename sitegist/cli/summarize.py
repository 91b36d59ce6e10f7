"""`sitegist summarize`: rank the phrases of stored pages again."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

import click

from sitegist.cli.options import db_option, exit_status, filter_options, format_option, method_option, text_option
from sitegist.cli.terminal import say


@click.command("summarize")
@click.argument("sites", metavar="[SITE]...", nargs=-1)
@method_option
@text_option
@click.option(
    "--top", type=click.IntRange(min=1), metavar="N", help="Print N phrases instead of 25, and store nothing."
)
@filter_options
@db_option
@format_option
def summarize(
    sites: tuple[str, ...],
    method: str,
    text: Literal["narrative", "all"],
    top: int | None,
    db: str,
    format: str,
    **where: str,
) -> None:
    """Summarise stored pages again, with no requests.

    A SITE is an id or an address; with none, all sites are summarised. The list is stored under its
    method and text. With any other option it is only printed.

    \b
    Examples:
      sitegist summarize example.org --method kea --text all
      sitegist summarize --top 10 --format csv
    """
    from sitegist.cli.output import write_rows
    from sitegist.queries import Library
    from sitegist.resummarize import Recipe, resummarize
    from storage.records import Filter, Row

    outcomes = Counter[bool]()

    def counted(rows: Iterator[Row]) -> Iterator[Row]:
        for row in rows:
            outcomes[bool(row.phrases)] += 1
            yield row

    with Library(db) as library:
        rows = [library.site(name) for name in sites] or library.sites(**where)
        columns = library.store.overview.user_columns(Filter(**where)) if format == "csv" and not sites else None
        write_rows(counted(resummarize(library.store, rows, Recipe(method, text, top))), format, user_columns=columns)
    if not outcomes:
        say("No stored site fits.")
    click.get_current_context().exit(exit_status(outcomes[True], outcomes.total()))
