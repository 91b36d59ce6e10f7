"""`sitegist search`: find sites by words and meaning."""

import re
import sys

import click

from sitegist.cli.options import db_option, filter_options, format_option, limit_option
from sitegist.messages import say
from storage.records import Filter, Row

NEAR_MISSES = 3
_NOT_AN_OPTION = re.compile(r"^-(?!h$|-[a-z]|-$)")  # a first dash, unless that of -h, --name or --


class SearchCommand(click.Command):
    """Takes a word such as -foo as part of the query; a mistyped --option is still an error."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [_NOT_AN_OPTION.sub(" -", arg) for arg in args])


@click.command("search", cls=SearchCommand)
@click.argument("query", nargs=-1, required=True)
@click.option("--exact", is_flag=True, help="Only sites that have every word, and none by meaning.")
@limit_option(20)
@filter_options
@db_option
@format_option
def search(query: tuple[str, ...], exact: bool, limit: int, db: str, format: str, **where: str) -> None:
    """Find sites by words and meaning, in any language.

    Words in double quotes must stand together in the site's text.

    \b
    Examples:
      sitegist search somewhere to stay
      sitegist search '"family law" mediation' --category Top/Society --format csv
      sitegist search --exact heat pumps
    """
    from sitegist.cli.output.rows import write_results
    from sitegist.cli.output.site import write_result
    from sitegist.queries import Library, missing_vectors, unmet_filter

    text, near_misses = " ".join(query), list[Row]()
    with Library(db) as library:
        if exact:
            matches = library.search(text, limit, exact=True, **where)
        else:
            from sitegist.queries import search as by_meaning  # loads NumPy

            matches, near_misses = by_meaning.search(library.store, text, Filter(**where), limit)
            if message := missing_vectors(library.store, where):
                say(message)
        if not matches:
            is_mentioned = not exact and bool(library.search(text, 1, exact=True, **where))
            say(unmet_filter(library.store, where) or _no_match(near_misses, is_mentioned))
    if format == "table":
        for match in matches:
            write_result(match.row, match.snippet, sys.stdout, marked=match.words)
    else:
        results = [(match.row, {"score": match.score, "snippet": match.snippet}) for match in matches]
        write_results(results, format, ["id", "url", "list", "category", "score", "snippet"])


def _no_match(near_misses: list[Row], is_mentioned: bool) -> str:
    message = "No site matches."
    if near_misses:
        message += f" Nearest: {', '.join(row.id for row in near_misses[:NEAR_MISSES])}."
    return message + (" --exact lists those that mention these words." if is_mentioned else "")
