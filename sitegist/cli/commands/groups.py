"""`sitegist groups`: the sites in groups of alike ones."""

from typing import TYPE_CHECKING, Any

import click

from sitegist import messages
from sitegist.choices import MAX_GROUPS
from sitegist.cli.options import db_option, filter_options, format_option
from sitegist.messages import say
from storage.layout import user_headers, with_user_columns
from storage.records import Filter

if TYPE_CHECKING:
    from sitegist.queries.groups import Group

SITES_SHOWN = 8  # of each group, in the table
_CSV_COLUMNS = ["id", "url", "list", "category", "group", "group_name"]


@click.command("groups")
@click.option(
    "--count",
    type=click.IntRange(1, MAX_GROUPS),
    metavar="N",
    help="How many groups to make. By default this depends on the sites, and is at most 30.",
)
@filter_options
@db_option
@format_option
def groups(count: int | None, db: str, format: str, **where: str) -> None:
    """Divide the sites into named groups of alike sites.

    The table shows the most typical sites of each group. CSV has a row for every site, with its group.

    \b
    Examples:
      sitegist groups
      sitegist groups --count 8 --list clients.csv --format csv > groups.csv
    """
    from sitegist.cli.output import write_records
    from sitegist.queries import Library, missing_vectors, unmet_filter

    with Library(db) as library:
        found = library.groups(count, **where)
        columns = library.store.overview.user_columns(Filter(**where)) if format == "csv" else []
        if message := missing_vectors(library.store, where):
            say(message)
        if not found:
            say(unmet_filter(library.store, where) or "None of these sites has a summary.")
        elif left := library.status(**where).sites - sum(len(group.rows) for group in found):
            say(f"Left out, for want of a summary: {messages.count(left, 'row')}. `sitegist status` says why.")
    if count and 0 < len(found) < count:
        say(f"There are too few different sites for {count:,} groups.")
    if format == "table":
        write_records(map(_for_table, found), format)
    elif format == "csv":
        headers = user_headers(columns, _CSV_COLUMNS)
        records = (
            with_user_columns(site, headers) | {"group": group.number, "group_name": group.name}
            for group in found
            for site in _record(group)["sites"]
        )
        write_records(records, format, [*_CSV_COLUMNS, *headers.values()])
    else:
        write_records(map(_record, found), format)


def _record(group: "Group") -> dict[str, Any]:
    from sitegist.cli.output.site import identity

    sites = [identity(row) | {"columns": row.columns} for row in group.rows]
    return {"group": group.number, "name": group.name, "phrases": group.phrases, "size": len(sites), "sites": sites}


def _for_table(group: "Group") -> dict[str, Any]:
    more = [f"and {len(group.rows) - SITES_SHOWN:,} more"] if group.rows[SITES_SHOWN:] else []
    sites = [row.id for row in group.rows[:SITES_SHOWN]] + more
    return {"group": group.number, "size": len(group.rows), "name": group.name, "sites": sites}
