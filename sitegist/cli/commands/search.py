"""`sitegist search`: find sites by their phrases and narrative text."""

import re
import sys

import click

from sitegist.cli.options import db_option, filter_options, format_option, limit_option
from sitegist.messages import say

_NOT_AN_OPTION = re.compile(r"^-(?!h$|-[a-z]|-$)")  # a first dash, unless that of -h, --name or --


class SearchCommand(click.Command):
    """Takes a word such as -foo as part of the query; a mistyped --option is still an error."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [_NOT_AN_OPTION.sub(" -", arg) for arg in args])


@click.command("search", cls=SearchCommand)
@click.argument("query", nargs=-1, required=True)
@limit_option(20)
@filter_options
@db_option
@format_option
def search(query: tuple[str, ...], limit: int, db: str, format: str, **where: str) -> None:
    """Find sites by their phrases and narrative text.

    A site must have every word of QUERY, in any of its forms. Words in double quotes must stand together.

    \b
    Examples:
      sitegist search heat pumps
      sitegist search '"family law" mediation' --category Top/Society --format csv
    """
    from sitegist.cli.output import write_records
    from sitegist.cli.output.site import identity, write_text, write_title
    from sitegist.queries import Library, unmet_filter

    with Library(db) as library:
        matches = library.search(" ".join(query), limit, **where)
        if not matches:
            say(unmet_filter(library.store, where) or "No site matches.")
    if format == "table":
        for match in matches:
            write_title(match.row, sys.stdout, match.row.category)
            write_text(match.snippet, sys.stdout, lead="  ", marked=match.words)
            click.echo()
    else:
        records = (identity(match.row) | {"score": match.score, "snippet": match.snippet} for match in matches)
        write_records(records, format, ["id", "url", "list", "category", "score", "snippet"])
