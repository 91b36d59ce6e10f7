"""The item pipelines: class paragraphs as long or short, then as narrative or not, then store the pages."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Self, cast

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from crawler.analysis import steps
from crawler.items import FetchedPage, PageBatch
from crawler.outcomes import Outcome
from crawler.run import ledger
from crawler.run.job import Job
from crawler.spider import SiteSpider


class PagePipeline(ABC):
    """Works on batches of pages, and lets every other item pass."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @property
    def job(self) -> Job:
        return cast(SiteSpider, self._crawler.spider).job

    async def process_item(self, item: object) -> object:
        if isinstance(item, PageBatch):
            await self.process_pages(item.pages)
        return item

    @abstractmethod
    async def process_pages(self, pages: list[FetchedPage]) -> None: ...

    async def classify(self, step: Callable[[list[bytes]], list[bytes]], pages: list[FetchedPage]) -> None:
        """Run a step in a worker on the pages that need it. A page that it fails on is stored with the reason."""
        pages = [page for page in pages if page.parsed]
        results = await self.job.workers.map(step, [page.parsed for page in pages if page.parsed])
        for page, result in zip(pages, results, strict=True):
            if isinstance(result, bytes):
                page.parsed = result
            else:
                page.parsed, page.fetch.outcome, page.fetch.reason = None, Outcome.ERROR, result.reason


class LengthPipeline(PagePipeline):
    async def process_pages(self, pages: list[FetchedPage]) -> None:
        await self.classify(steps.class_by_length, pages)


class NarrativePipeline(PagePipeline):
    async def process_pages(self, pages: list[FetchedPage]) -> None:
        await self.classify(steps.class_narrative, pages)
        for page in pages:
            if page.parsed:
                page.fetch.analysis, page.parsed = page.parsed, None


class StorePipeline(PagePipeline):
    async def process_item(self, item: object) -> object:
        if isinstance(await super().process_item(item), PageBatch):
            raise DropItem("the pages are stored", log_level="DEBUG")  # feeds and later pipelines get only rows
        return item

    async def process_pages(self, pages: list[FetchedPage]) -> None:
        await self.job.record(ledger.save_fetches, [(page.site, page.fetch) for page in pages])
        self.job.tally.pages += sum(page.fetch.outcome == Outcome.OK for page in pages)
