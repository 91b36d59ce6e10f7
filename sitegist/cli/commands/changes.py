"""`sitegist changes`: what the last crawl changed."""

import click

from sitegist.cli.options import db_option, filter_options, format_option, limit_option
from sitegist.messages import say


@click.command("changes")
@click.argument("site", required=False)
@limit_option(20)
@filter_options
@db_option
@format_option
def changes(site: str | None, limit: int, db: str, format: str, **where: str) -> None:
    """Show the phrases that came, went or moved.

    It compares the last two good crawls. With no SITE, it lists the sites that changed most.

    \b
    Examples:
      sitegist changes example.org
      sitegist changes --category Top/News --format csv
    """
    from sitegist.cli.output.changes import write_changes, write_most_changed
    from sitegist.queries import Library, missed_by_filter, unmet_filter

    with Library(db) as library:
        if site is not None:
            write_changes(library.site(site, list=where["list"]), library.changes(site, list=where["list"]), format)
            return
        most = library.most_changed(limit, **where)
        if message := missed_by_filter(library.store, where):
            say(message)
        if not most:
            say(unmet_filter(library.store, where) or "No site has two crawls whose summaries differ.")
    write_most_changed(most, format)
