"""What Scrapy logs of our items."""

import logging
from typing import Any

from scrapy import Spider
from scrapy.logformatter import LogFormatter, LogFormatterResult

from crawler.workers.process import HelperLost
from storage import StoreError


class QuietFormatter(LogFormatter):
    def item_error(self, item: Any, exception: BaseException, response: Any, spider: Spider) -> LogFormatterResult:
        """A failure of the database is reported once, in one line, by whoever started the crawl."""
        entry = super().item_error(item, exception, response, spider)
        return entry | {"level": logging.DEBUG} if isinstance(exception, StoreError | HelperLost) else entry
