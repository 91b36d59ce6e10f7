"""`sitegist category`: the categories of the lists, and what each is about."""

import sys

import click
from msgspec import to_builtins

from extraction.results import Phrase
from sitegist.cli.options import db_option, filter_options, format_option
from sitegist.messages import say


@click.command("category")
@click.argument("path", required=False)
@click.option("--top", type=click.IntRange(min=1), default=25, metavar="N", help="How many phrases to show.")
@filter_options
@db_option
@format_option
def category(path: str | None, top: int, db: str, format: str, **where: str) -> None:
    """Summarise a category from its sites, or list the categories.

    PATH includes the categories below it; / stands for all sites.

    \b
    Examples:
      sitegist category
      sitegist category Top/Health
      sitegist category Top/Health --country DE
    """
    from sitegist.cli.output import write_records
    from sitegist.cli.output.site import write_phrases
    from sitegist.queries import Library, unmet_filter

    if path is not None and where.pop("category"):
        raise click.UsageError("Give the category as PATH or with --category, not both.")
    with Library(db) as library:
        unmet = unmet_filter(library.store, where)
        if path is None:
            records = [
                {"category": name, "sites": sites} for name, sites in library.categories(**where).items() if name
            ]
            if not records:
                say(unmet or "No list has given a category. `sitegist category /` summarises all sites.")
            write_records(records, format, ["category", "sites"])
            return
        phrases = library.category(path, top, **where)
    if not phrases:
        raise click.ClickException(
            unmet or "No site in that category has a summary. `sitegist category` lists the categories."
        )
    if format == "table":
        write_phrases([Phrase(item.phrase, item.score, item.sites) for item in phrases], sys.stdout, counted="site")
    else:
        write_records(to_builtins(phrases), format)
