"""`sitegist copy`: move to another database."""

import click

from sitegist.cli.options import db_option
from sitegist.messages import count, say


@click.command("copy")
@click.argument("databases", metavar="[SOURCE] TARGET", nargs=-1, required=True)
@db_option
def copy(databases: tuple[str, ...], db: str) -> None:
    """Copy a whole database into an empty one.

    Each is a SQLite file or a postgresql:// URL. SOURCE is --db unless it is given. A new file gets the permissions
    of the source file; a copy of a PostgreSQL database is for its owner only.

    \b
    Example:
      sitegist copy sitegist.db postgresql://localhost/sitegist
    """
    from storage.copying import copy_database, open_target
    from storage.store import Store

    if len(databases) > 2:
        raise click.UsageError("Give a source and a target, or only a target.")
    source_name, target_name = (db, *databases)[-2:]
    with Store.open(source_name, create=False) as source, open_target(target_name, source.database) as target:
        copied = copy_database(source.database, target)
        say(f"Copied {count(copied, 'site')} from {source.database.name} to {target.name}.")
