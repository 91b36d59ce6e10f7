"""Running a job in this process. Twisted's reactor starts only once, so this works once in a process."""

import gc
import logging
from collections.abc import Callable

from crawler.job import Job
from crawler.lists import BadLine


def crawl(job: Job, on_bad_line: Callable[[BadLine], None], on_begin: Callable[[], None] = lambda: None) -> None:
    """Crawl until the job is finished or interrupted; `job.tally` tells which. Raises what ended it early."""
    gc.disable()
    from scrapy.crawler import AsyncCrawlerProcess
    from scrapy.settings import Settings

    from crawler.spider import SiteSpider

    settings = Settings()
    settings.setmodule("crawler.settings", priority="project")
    settings["EXTENSIONS"].update(dict.fromkeys(settings["EXTENSIONS_BASE"]), priority="cmdline")
    settings["LOG_INSTALL_ROOT_HANDLER"] = False
    process = AsyncCrawlerProcess(settings)
    logging.getLogger("crawler").addHandler(logging.NullHandler())  # callers read the rows instead
    tune_collector()

    job.begin(on_bad_line)
    on_begin()
    crawling = process.crawl(SiteSpider, job, yield_rows=False)
    process.start()
    if job.failure:
        raise job.failure
    if crawling.done() and not crawling.cancelled():
        crawling.result()


def tune_collector() -> None:
    """Collect cycles less often than Python does by default, and never look through the loaded libraries."""
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)
    gc.enable()
