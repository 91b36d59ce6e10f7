"""Scrapy's extensions and log, made to tell pages from rows."""

import logging
import warnings
from typing import Any, cast

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.extensions import closespider, feedexport
from scrapy.http import Response
from scrapy.logformatter import LogFormatter, LogFormatterResult

from crawler.items import PageItem
from crawler.outcomes import FetchError
from crawler.workers.process import HelperLost
from storage import StoreError

_ENGINE_LOG = logging.getLogger("scrapy.core.engine")
_FEED_FAILURES = ("feedexport/failed_count/", "feedexport/conflicts/")  # the starts of the names of stats


class FeedExporter(feedexport.FeedExporter):
    """Exports the rows, and no pages. A feed that lacks rows keeps the run from ending as a success."""

    def __init__(self, crawler: Crawler) -> None:
        with warnings.catch_warnings():  # no one FEED_MODE suits both files and S3, so each keeps its own default
            warnings.filterwarnings("ignore", "The default value of the FEED_MODE")
            super().__init__(crawler)
        self._job = cast(Any, crawler.spider).job

    async def item_scraped(self, item: Any, spider: Spider) -> None:
        try:
            if not isinstance(item, PageItem):
                await super().item_scraped(item, spider)
        except Exception:
            self._job.counts.has_lost_output = True
            raise

    async def close_spider(self, spider: Spider) -> None:
        await super().close_spider(spider)
        if any(name.startswith(_FEED_FAILURES) for name in self.crawler.stats.get_stats()):
            self._job.counts.has_lost_output = True


class CloseSpider(closespider.CloseSpider):
    """`CLOSESPIDER_ITEMCOUNT` counts rows. `CLOSESPIDER_PAGECOUNT_NO_ITEM` counts errors in a row.

    Pages are classified in batches, so a healthy crawl may get hundreds of responses before its next item.
    """

    def page_count(self, response: Response, request: Request, spider: Spider) -> None:
        if response.status < 400 or not request.meta.get("html_only"):
            self.counter["pagecount_since_last_item"] = -1
        super().page_count(response, request, spider)

    def item_scraped(self, item: Any, spider: Spider) -> None:
        if not isinstance(item, PageItem):
            super().item_scraped(item, spider)


class QuietLogFormatter(LogFormatter):
    def crawled(self, request: Request, response: Response, spider: Spider) -> LogFormatterResult | None:  # type: ignore[override]
        """Scrapy would build this message for each response, even if it is not logged."""
        return super().crawled(request, response, spider) if _ENGINE_LOG.isEnabledFor(logging.DEBUG) else None

    def item_error(self, item: Any, exception: BaseException, response: Any, spider: Spider) -> LogFormatterResult:
        """A page's own failure is in the database, and that of the database is reported once, in one line."""
        entry = super().item_error(item, exception, response, spider)
        is_reported = isinstance(exception, FetchError | StoreError | HelperLost)
        return entry | {"level": logging.DEBUG} if is_reported else entry
