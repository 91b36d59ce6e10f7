"""Running a job in this process. Twisted's reactor starts only once, so this works once in a process."""

import gc
import logging
import signal
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from crawler.run.job import Job
from crawler.run.targets import Warn

if TYPE_CHECKING:  # Scrapy is imported later, while the job's helpers load their own libraries
    from scrapy.crawler import AsyncCrawlerProcess

OPEN_FILES = 4096


def crawl(
    job: Job,
    warn: Warn,
    on_begin: Callable[[], None] = lambda: None,
    process: "AsyncCrawlerProcess | None" = None,
) -> None:
    """Crawl until the job is finished or interrupted; `job.counts` tells which. Raises what ended it early."""
    process = process or new_process(job)
    from crawler.spider import SiteSpider

    SiteSpider.configure(job, process.settings)
    job.begin(warn)
    on_begin()
    _tune_process()
    crawling = process.crawl(SiteSpider, job)
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    process.start()
    for number, handler in handlers.items():  # Scrapy leaves its own in place
        signal.signal(number, handler)
    if job.failure:
        raise job.failure
    if crawling.done() and not crawling.cancelled():
        crawling.result()


def new_process(job: Job | None = None) -> "AsyncCrawlerProcess":
    """Scrapy with the project's settings. It logs only trouble, unless they name a log file or level."""
    gc.disable()
    from scrapy.crawler import AsyncCrawlerProcess

    from crawler.configuration import is_set, load_settings
    from crawler.spider import SiteSpider

    settings = load_settings()
    if job:
        SiteSpider.configure(job, settings)  # before the log file is opened, which must not be an input
    settings.set("LOG_INSTALL_ROOT_HANDLER", is_set(settings, "LOG_FILE") or is_set(settings, "LOG_LEVEL"), "default")
    process = AsyncCrawlerProcess(settings)
    logging.getLogger("crawler").addHandler(logging.NullHandler())  # callers read the rows instead
    if not settings.getbool("LOG_INSTALL_ROOT_HANDLER") and settings.getbool("LOG_ENABLED"):
        errors = logging.StreamHandler()  # such as those of a user's pipeline, or of a feed
        errors.setLevel(logging.ERROR)
        logging.getLogger("scrapy").addHandler(errors)
    _tune_process()
    return process


def _tune_process() -> None:
    """Allow enough sockets, collect cycles less often, and never look for them in the loaded libraries."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < OPEN_FILES:
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(OPEN_FILES, hard) if hard > 0 else OPEN_FILES, hard))
    gc.freeze()
    gc.set_threshold(40_000, 10, 10)
    gc.enable()
