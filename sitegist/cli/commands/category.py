"""`sitegist category`: the categories of the lists, and what each is about."""

import sys

import click
from msgspec import to_builtins

from extraction.results import Phrase
from sitegist.cli.options import db_option, format_option
from sitegist.messages import say


@click.command("category")
@click.argument("path", required=False)
@click.option("--top", type=click.IntRange(min=1), default=25, metavar="N", help="How many phrases to show.")
@db_option
@format_option
def category(path: str | None, top: int, db: str, format: str) -> None:
    """Summarise a category from its sites, or list the categories.

    PATH includes the categories below it; / stands for all sites.

    \b
    Examples:
      sitegist category
      sitegist category Top/Health
    """
    from sitegist.cli.output import write_records
    from sitegist.cli.output.site import write_phrases
    from sitegist.queries import Library

    with Library(db) as library:
        if path is None:
            records = [{"category": name, "sites": sites} for name, sites in library.categories().items() if name]
            if not records:
                say("No list has given a category. `sitegist category /` summarises all sites.")
            write_records(records, format, ["category", "sites"])
            return
        phrases = library.category(path, top)
    if not phrases:
        raise click.ClickException("No site in that category has a summary. `sitegist category` lists the categories.")
    if format == "table":
        write_phrases([Phrase(item.phrase, item.score, item.sites) for item in phrases], sys.stdout, counted="site")
    else:
        write_records(to_builtins(phrases), format)
