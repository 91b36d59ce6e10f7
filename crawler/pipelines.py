"""The item pipelines: class a page's paragraphs as long or short, then as narrative or not, then store the page.

Each of the first two costs a trip to a worker. So if no component of the user's could see a page before the second, the
worker that parses the page runs both steps at once, and they pass it on as they do a page that has not changed.
"""

from collections.abc import Callable, Sequence
from typing import Any, Generic, Self, cast

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem
from scrapy.pipelines import ItemPipelineManager
from scrapy.utils.misc import load_object

from crawler.analysis import steps
from crawler.fetching.failures import component_failure
from crawler.items import PageItem
from crawler.outcomes import FetchError, Outcome
from crawler.workers.batcher import Batcher
from crawler.workers.pool import Workers
from crawler.workers.process import Result
from extraction.pages.page import Page

LAST_PAGE_PIPELINE = 30


class _WorkerPipeline(Generic[Result]):
    """Runs a step in the worker processes, on batches of the pages that are not yet classified."""

    def __init__(self, workers: Workers, step: Callable[[list[Page]], list[Result]]) -> None:
        async def run(pages: list[Page]) -> Sequence[Result | FetchError]:
            return await workers.map(step, pages)

        self._batcher = Batcher(run, size=96, concurrency=workers.size, linger=workers.scheduler.linger)

    async def run_step(self, page: Page) -> Result:
        result = await self._batcher.submit(page)
        if isinstance(result, FetchError):
            raise result
        return result


class LengthPipeline(_WorkerPipeline[Page]):
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(cast(Any, crawler.spider).job.workers, steps.class_by_length)

    async def process_item(self, item: PageItem) -> PageItem:
        if item.page.unclassified:
            item.page.unclassified = await self.run_step(item.page.unclassified)
        return item


class NarrativePipeline(_WorkerPipeline[bytes]):
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(cast(Any, crawler.spider).job.workers, steps.class_narrative)

    async def process_item(self, item: PageItem) -> PageItem:
        if item.page.unclassified:
            item.page.fetch.analysis, item.page.unclassified = await self.run_step(item.page.unclassified), None
        return item


class StorePipeline:
    async def process_item(self, item: PageItem) -> PageItem:
        await item.page.store()
        return item


class PipelineRouter(ItemPipelineManager):
    """Scrapy's `ITEM_PROCESSOR`. Pages go through the pipelines numbered up to 30, and rows through the others."""

    def __init__(self, *pipelines: object, crawler: Crawler) -> None:
        super().__init__(*pipelines, crawler=crawler)
        self._job = cast(Any, crawler.spider).job
        listed = crawler.settings.get_component_priority_dict_with_base("ITEM_PIPELINES").items()
        classes = [load_object(path) for path, number in listed if number <= LAST_PAGE_PIPELINE]
        # Pipelines come in order. `from_crawler` may return any class, so the last known one for pages divides them.
        known = (n for n, each in enumerate(pipelines, 1) if type(each) in classes or isinstance(each, StorePipeline))
        split = max(known, default=0)
        store_last = sorted(pipelines[:split], key=lambda each: isinstance(each, StorePipeline))
        self._for_pages = [ItemPipelineManager(each, crawler=crawler) for each in store_last]
        self._for_rows = ItemPipelineManager(*pipelines[split:], crawler=crawler)
        are_first = list(map(type, store_last[:2])) == [LengthPipeline, NarrativePipeline]
        self._job.classifies_while_parsing = are_first and not cast(Any, crawler.spider).has_custom_output

    async def process_item_async(self, item: Any) -> Any:
        if not isinstance(item, PageItem):
            return await self._for_rows.process_item_async(item)
        try:
            for pipeline in self._for_pages:
                item.apply_edits()
                result = await pipeline.process_item_async(item)
                if result is not item and ItemAdapter.is_item(result):  # it has made a new item
                    item.update(ItemAdapter(result))
        except DropItem as error:
            item.page.drop(f"a pipeline dropped it: {error}".removesuffix(": ")[:300])
            raise
        except Exception as error:
            failure = error if isinstance(error, FetchError) else component_failure("a pipeline", error)
            item.page.drop(failure.reason, Outcome.ERROR)
            raise
        if item.page.is_stored:
            item.page.finish()
        else:
            item.page.drop("StorePipeline is switched off")
        return item

    async def close_spider_async(self) -> None:
        try:
            await super().close_spider_async()
        except Exception:  # the pipeline may not have written what it had gathered
            self._job.counts.has_lost_output = True
            raise
