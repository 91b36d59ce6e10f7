"""Running a job in this process. Twisted's reactor starts only once, so this works once in a process."""

import gc
import logging
import signal
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from crawler.lists import BadLine
from crawler.run.job import Job

if TYPE_CHECKING:
    from scrapy.crawler import AsyncCrawlerProcess

OPEN_FILES = 4096


def crawl(job: Job, on_bad_line: Callable[[BadLine | str], None], on_begin: Callable[[], None] = lambda: None) -> None:
    """Crawl until the job is finished or interrupted; `job.tally` tells which. Raises what ended it early."""
    process = new_process()
    from crawler.spider import SiteSpider

    job.begin(on_bad_line)
    on_begin()
    crawling = process.crawl(SiteSpider, job, yield_rows=False)
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    process.start()
    for number, handler in handlers.items():  # Scrapy leaves its own in place
        signal.signal(number, handler)
    if job.failure:
        raise job.failure
    if crawling.done() and not crawling.cancelled():
        crawling.result()


def new_process() -> "AsyncCrawlerProcess":
    """Scrapy with the project's settings, and silent."""
    gc.disable()
    from scrapy.crawler import AsyncCrawlerProcess
    from scrapy.settings import Settings

    import crawler.spider  # noqa: F401  (loaded while the collector is off)

    settings = Settings()
    settings.setmodule("crawler.settings", priority="project")
    settings["DIRECT_DOWNLOADS"] = True
    settings["LOG_INSTALL_ROOT_HANDLER"] = False
    process = AsyncCrawlerProcess(settings)
    logging.getLogger("crawler").addHandler(logging.NullHandler())  # callers read the rows instead
    tune_process()
    return process


def tune_process() -> None:
    """Allow enough sockets, collect cycles less often, and never look for them in the loaded libraries."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < OPEN_FILES:
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(OPEN_FILES, hard) if hard > 0 else OPEN_FILES, hard))
    gc.freeze()
    gc.set_threshold(40_000, 10, 10)
    gc.enable()
