"""`sitegist remove`: delete sites."""

import click

from sitegist.cli.options import db_option
from sitegist.messages import say


@click.command("remove")
@click.argument("sites", metavar="SITE...", nargs=-1, required=True)
@db_option
def remove(sites: tuple[str, ...], db: str) -> None:
    """Delete all that is stored of a site.

    Its pages, summaries and history go, and so does its row in every list.

    \b
    Example:
      sitegist remove example.org
    """
    from sitegist.cli.output.site import title
    from sitegist.queries import Library

    with Library(db) as library:
        for row in library.remove(*sites):
            say(f"Removed {title(row)}".rstrip())
