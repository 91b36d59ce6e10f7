"""`sitegist status`: how far the crawls are, and how they ended."""

import click

from sitegist.cli.options import db_option, filter_options, format_option
from sitegist.messages import say
from storage.records import Filter


@click.command("status")
@filter_options
@db_option
@format_option
def status(db: str, format: str, **where: str) -> None:
    """Show progress, counts by status and reason, and new failures.

    It can be used while a crawl runs. On PostgreSQL it also shows the queue, its workers and their rate.

    \b
    Examples:
      sitegist status
      sitegist status --list sites.csv --format json
    """
    from sitegist.cli.output.status import write_status
    from sitegist.queries import missed_by_filter, unmet_filter
    from storage.queue import Queue
    from storage.store import Store

    with Store.open(db, create=False) as store:
        found = store.overview.status(Filter(**where))
        write_status(found, format, Queue(store.database).state())
        if message := missed_by_filter(store, where):
            say(message)
        if not found.sites and (message := unmet_filter(store, where)):
            say(message)
