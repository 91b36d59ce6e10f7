"""`sitegist similar`: the sites nearest to one."""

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
    """List the sites most like one, with what they share.

    \b
    Examples:
      sitegist similar example.org
      sitegist similar 1042 --list competitors.csv
    """
    from sitegist.cli.output import write_records
    from sitegist.cli.output.site import identity
    from sitegist.queries import Library, unmet_filter

    with Library(db) as library:
        found = library.similar(site, limit, **where)
        if not found:
            say(unmet_filter(library.store, where) or "No other summary has a word in common with this one.")
    records = (identity(near.row) | {"score": near.score, "shared": near.shared} for near in found)
    write_records(records, format, ["id", "url", "score", "shared"])
