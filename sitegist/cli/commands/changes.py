"""`sitegist changes`: what happened to sites, and what the last crawl changed in their summaries."""

import sys
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from sitegist.cli.options import db_option, filter_options, format_option, limit_option
from sitegist.messages import count, say
from storage.records import OK, UNLISTED, EventKind, Filter

if TYPE_CHECKING:
    from sitegist.queries import Library


@click.command("changes")
@click.argument("site", required=False)
@click.option("--since", metavar="PERIOD", help="List all that happened in the last 12h, 30d or 2w, or since a date.")
@limit_option(20)
@filter_options
@db_option
@format_option
def changes(site: str | None, since: str | None, limit: int, db: str, format: str, **where: str) -> None:
    """Show what happened to sites, or to their summaries.

    With --since, it lists the sites that failed, took a new subject, moved, recovered or changed, the most serious
    first, and all of them unless --limit is given.

    Without it, it shows the phrases that entered or left the summary between the last two good crawls: of SITE, or of
    the sites that changed most.

    \b
    Examples:
      sitegist changes --since 30d
      sitegist changes --since 2026-01-31 --category Top/News --format csv
      sitegist changes example.org
    """
    from sitegist.queries import Library, missed_by_filter

    with Library(db) as library:
        if site is None and (message := missed_by_filter(library.store, where)):
            say(message)
        if since is not None:
            is_limited = click.get_current_context().get_parameter_source("limit") is not ParameterSource.DEFAULT
            _show_digest(library, site, since, limit if is_limited else None, format, where)
        elif site is not None:
            _show_site(library, site, format, where["list"])
        else:
            _show_most_changed(library, limit, format, where)


def _show_digest(
    library: "Library", site: str | None, since: str, limit: int | None, format: str, where: dict[str, str]
) -> None:
    from sitegist.cli.output.digest import write_digest
    from sitegist.queries import unmet_filter
    from sitegist.queries.digest import start_of

    start = start_of(since)
    events = library.changes(site, since=start, **where)
    write_digest(events, start, format, sys.stdout, limit)
    if limit and len(events) > limit:
        say(f"--limit leaves out {count(len(events) - limit, 'event')}.")
    if site is not None:
        if not events and (row := library.site(site, list=where["list"])).status != OK:
            say(f"{row.url} is as it was before this period ({row.state}).")
    elif not events and (message := unmet_filter(library.store, where)):
        say(message)
    elif format == "table":
        listed = {event.row.site for event in events if event.event == EventKind.FAILED}
        if others := len(library.store.overview.failing_sites(Filter(**where)) - listed):
            say(f"`sitegist status` also counts {count(others, 'site')} that failed earlier or never worked.")


def _show_site(library: "Library", site: str, format: str, in_list: str) -> None:
    from sitegist.cli.output.changes import write_changes

    row, found = library.site(site, list=in_list), library.changes(site, list=in_list)
    if row.status not in (OK, UNLISTED):
        say(f"The latest crawl of {row.url} failed ({row.state}). Its summary is from {row.crawled_at:%Y-%m-%d}.")
    write_changes(row, found, format)


def _show_most_changed(library: "Library", limit: int, format: str, where: dict[str, str]) -> None:
    from sitegist.cli.output.changes import write_most_changed
    from sitegist.queries import unmet_filter

    most = library.most_changed(limit, **where)
    if not most:
        say(unmet_filter(library.store, where) or "The latest good crawls changed no summary.")
    write_most_changed(most, format)
    if failing := len(library.store.overview.failing_sites(Filter(**where))):
        say(f"The latest crawl of {count(failing, 'site')} failed.")
    if failing or not most:
        say("`sitegist changes --since 30d` lists new failures, and all else that happened in that time.")
