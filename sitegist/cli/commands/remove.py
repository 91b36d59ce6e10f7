"""`sitegist remove`: delete sites."""

import click

from crawler.outcomes import PARTIAL
from sitegist.cli.options import db_option
from sitegist.messages import say

_ON_POSTGRES = "PostgreSQL keeps deleted rows in its files until a VACUUM FULL, and in its write-ahead log and backups."


@click.command("remove")
@click.argument("sites", metavar="SITE...", nargs=-1)
@click.option("--leftovers", is_flag=True, help="Take no SITE, and erase what earlier removals left in the file.")
@db_option
def remove(sites: tuple[str, ...], leftovers: bool, db: str) -> None:
    """Delete all that is stored of a site.

    Its pages, summaries and history go, and so does its row in every list. A SQLite file is then rewritten, so that
    none of it can be recovered. That takes longer the larger the file is, so name all the sites at once.

    \b
    Example:
      sitegist remove example.org
    """
    from sitegist.cli.output.site import title
    from sitegist.queries import Library
    from sitegist.queries.removal import erase

    if bool(sites) == leftovers:
        raise click.UsageError("Give either the sites to remove or --leftovers.")
    left: list[str] = []
    with Library(db) as library:
        for row in library.remove(*sites, on_left=left.append) if sites else []:
            say(f"Removed {title(row)}".rstrip())
        if leftovers:
            erase(library.store.database, left.append)
        if not library.store.database.is_sqlite:
            say(_ON_POSTGRES)
    for message in left:
        say(message)
    if left:
        click.get_current_context().exit(PARTIAL)
