"""The `site` spider: `scrapy crawl site -a url=https://example.org`, or `-a list=sites.csv`."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any, Self, cast

import msgspec
from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from twisted.python.failure import Failure

from crawler.fetching.names import CheckedResolver
from crawler.items import PageBatch
from crawler.run.arguments import job_from_arguments
from crawler.run.job import Job
from crawler.run.sites import SiteCrawler
from crawler.scrapy_settings import fit_to_spider, without_effect


class SiteSpider(Spider):
    """Yields batches of pages while it crawls, and each site's row at the end."""

    name = "site"

    def __init__(self, job: Job, *, owns_job: bool, yield_rows: bool) -> None:
        super().__init__()
        self.job, self._owns_job, self._yield_rows = job, owns_job, yield_rows
        self._batches: asyncio.Queue[PageBatch | None] = asyncio.Queue()
        self._in_pipelines: dict[PageBatch, asyncio.Future[None]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler, job: Job | None = None, yield_rows: bool = True, **arguments: Any) -> Self:
        """Takes a job that has begun, or else the arguments from which to make one."""
        owns_job = job is None
        job = job or job_from_arguments(arguments, crawler.settings)
        spider = super().from_crawler(crawler, job, owns_job=owns_job, yield_rows=yield_rows)
        for warning in without_effect(crawler.settings):
            spider.logger.warning("%s", warning)
        fit_to_spider(crawler.settings)
        crawler.signals.connect(spider._item_done, signals.item_scraped)
        crawler.signals.connect(spider._item_done, signals.item_dropped)
        crawler.signals.connect(spider._item_failed, signals.item_error)
        return spider

    async def start(self) -> AsyncIterator[Any]:
        from twisted.internet import reactor

        cast(Any, reactor).installNameResolver(CheckedResolver())
        if self._owns_job:
            self.job.begin()
        self._crawling = crawling = asyncio.create_task(self._crawl())
        # On Ctrl-C, Scrapy cancels the task that reads this generator.
        if reader := asyncio.current_task():
            reader.add_done_callback(lambda _: crawling.cancel())
        while batch := await self._batches.get():
            yield batch
        if not self.job.tally.finished:
            raise CloseSpider("failed", error=True)
        for row in self.job.rows() if self._yield_rows else ():
            yield msgspec.to_builtins(row.as_dict())
        if not self.job.tally.ok:
            raise CloseSpider("no_summary", error=True)

    def closed(self, reason: str) -> None:
        tally = self.job.tally
        if reason.startswith(("closespider_", "memusage_")) and not tally.finished:
            self.logger.warning(
                "Stopped by %s with %d of %d sites done, and no rows exported. The same command carries on. "
                "To summarise sites from fewer pages, use -a max_pages or -a max_time.",
                reason,
                tally.done,
                tally.sites,
            )
        if self._owns_job:
            self.job.close()

    async def _crawl(self) -> None:
        try:
            await self.job.perform(SiteCrawler(self.crawler, self.job, self._process))
            self.job.tally.finished = True
        except Exception as error:
            self._fail(error.exceptions[0] if isinstance(error, ExceptionGroup) else error)
        finally:
            self._batches.put_nowait(None)

    async def _process(self, batch: PageBatch) -> None:
        """Send a batch through the item pipelines, and wait until it is through."""
        self._in_pipelines[batch] = through = asyncio.get_running_loop().create_future()
        self._batches.put_nowait(batch)
        await through

    def _item_done(self, item: object) -> None:
        if isinstance(item, PageBatch) and not (through := self._in_pipelines.pop(item)).done():
            through.set_result(None)

    def _item_failed(self, failure: Failure) -> None:
        """Pages that could not be stored end the run, which the same command will resume."""
        if isinstance(failure.value, Exception):
            self._fail(failure.value)
        self._crawling.cancel()

    def _fail(self, error: Exception) -> None:
        if self.job.failure is None:
            self.job.failure = error
            if self._owns_job:
                self.logger.error("%s", error)
