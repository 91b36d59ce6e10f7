"""Scrapy's extensions and log, made to tell pages from rows."""

import logging
import warnings
from typing import Any

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.extensions import closespider, feedexport
from scrapy.http import Response
from scrapy.logformatter import LogFormatter, LogFormatterResult

from crawler.items import PageItem
from crawler.outcomes import FetchError
from crawler.workers.process import HelperLost
from storage import StoreError


class FeedExporter(feedexport.FeedExporter):
    """Exports the rows, and no pages."""

    def __init__(self, crawler: Crawler) -> None:
        with warnings.catch_warnings():  # no one FEED_MODE suits both files and S3, so each keeps its own default
            warnings.filterwarnings("ignore", "The default value of the FEED_MODE")
            super().__init__(crawler)

    async def item_scraped(self, item: Any, spider: Spider) -> None:
        if not isinstance(item, PageItem):
            await super().item_scraped(item, spider)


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
    def item_error(self, item: Any, exception: BaseException, response: Any, spider: Spider) -> LogFormatterResult:
        """A page's own failure is in the database, and that of the database is reported once, in one line."""
        entry = super().item_error(item, exception, response, spider)
        is_reported = isinstance(exception, FetchError | StoreError | HelperLost)
        return entry | {"level": logging.DEBUG} if is_reported else entry
