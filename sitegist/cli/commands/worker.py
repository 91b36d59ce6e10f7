"""`sitegist worker`: crawl the sites in the queue."""

import logging
from functools import partial

import click

from crawler.options import Options
from sitegist.cli.commands.run import crawl_options
from sitegist.cli.options import db_option
from sitegist.messages import log_to_stderr


@click.command("worker")
@partial(crawl_options, only=("open_sites", "workers"))
@click.option("--until-empty", is_flag=True, help="Exit when no site is waiting or being crawled.")
@click.option(
    "--lost-after",
    type=click.IntRange(2, 3600),
    default=30,
    metavar="SECONDS",
    help="Silence after which a worker's sites go to others. Give all workers the same.",
)
@db_option
def worker(until_empty: bool, lost_after: int, db: str, **given: object) -> None:
    """Crawl the sites that `sitegist enqueue` has queued.

    Run any number, on any machines that reach the database. On SIGTERM or Ctrl-C a worker hands its open sites back,
    and others carry on from their stored pages.

    \b
    Example:
      sitegist worker --db postgresql://localhost/sitegist
    """
    from sitegist.queue.records import WorkerSettings
    from sitegist.queue.worker import work

    options = Options.parse(given)
    log_to_stderr(logging.getLogger("sitegist.queue"), logging.getLogger("crawler.run.sites"))
    work(db, WorkerSettings(options.open_sites, options.workers, lost_after, until_empty))
