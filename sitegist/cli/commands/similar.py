"""`sitegist similar`: the sites nearest to one."""

import sys

import click

from sitegist.cli.options import db_option, filter_options, format_option, limit_option
from sitegist.messages import say


@click.command("similar")
@click.argument("site")
@limit_option(10)
@filter_options
@db_option
@format_option
def similar(site: str, limit: int, db: str, format: str, **where: str) -> None:
    """List the sites most like one in subject, with what they share.

    \b
    Examples:
      sitegist similar example.org
      sitegist similar 1042 --list competitors.csv
    """
    from sitegist.cli.output.rows import write_results
    from sitegist.cli.output.site import write_result
    from sitegist.queries import Library, missing_vectors, unmet_filter

    with Library(db) as library:
        found = library.similar(site, limit, **where)
        if message := missing_vectors(library.store, where):
            say(message)
        if not found:
            say(unmet_filter(library.store, where) or "No other site is on a like subject.")
    if format == "table":
        for near in found:
            shared = f"Both have: {'; '.join(near.shared)}" if near.shared else ""
            write_result(near.row, shared, sys.stdout, f"{near.score:.0%} alike")
    else:
        results = [(near.row, {"score": near.score, "shared": near.shared}) for near in found]
        write_results(results, format, ["id", "url", "score", "shared", "list", "category"])
