"""Scrapy components such as a user might add."""

import os

from scrapy import Item, Request, signals
from scrapy.exceptions import DropItem, IgnoreRequest
from scrapy.extensions.feedexport import BlockingFeedStorage, S3FeedStorage


class Approving:
    """A user's pipeline, written for rows."""

    def process_item(self, item):
        return {"url": item["url"], "approved": item["status"] == "ok"}


class Signing:
    def process_request(self, request):
        request.headers["From"] = "ada@osier.test"


class Relaying:
    """Chooses a proxy, unless the request has one."""

    def process_request(self, request):
        request.meta.setdefault("proxy", os.environ["RELAY"])


class DroppingAll:
    def process_item(self, item):
        raise DropItem("not wanted")


class Failing:
    def process_item(self, item):
        if item["url"].endswith("/p1") or "phrases" in item:
            raise KeyError("my own bug")
        return item


class Copying:
    """Returns a new item, in which every paragraph is in capitals."""

    def process_item(self, item):
        return {**item, "paragraphs": [each | {"text": each["text"].upper()} for each in item["paragraphs"]]}


class Noting:
    """Notes whether a page has reached it before its menu was classed as boilerplate."""

    def process_item(self, item):
        print("classified:", any(each["kind"] == "boilerplate" for each in item["paragraphs"]))
        return item


class Ignoring:
    def process_request(self, request):
        if not request.url.endswith("robots.txt"):
            raise IgnoreRequest


class Crashing:
    def process_request(self, request):
        raise KeyError("my own bug")


class Collecting:
    """A spider middleware that holds a callback's output until it has all of it, and notes what came from where."""

    async def process_spider_output(self, response, result):
        for output in [each async for each in result]:
            print("from a callback:", type(output).__name__, output["url"] if isinstance(output, Item) else output.url)
            yield output


class Slowing:
    """An add-on."""

    def update_settings(self, settings):
        settings.set("DOWNLOAD_DELAY", 0.4, priority="addon")
        settings.set("FEEDS", {"stdout:": {"format": "jsonlines"}}, priority="addon")


class Notifying:
    """An extension that tells a local service of each scheduled page."""

    @classmethod
    def from_crawler(cls, crawler):
        self = cls()
        self.crawler, self.scheduled = crawler, []
        crawler.signals.connect(self.note, signals.request_scheduled)
        crawler.signals.connect(self.tell, signals.item_scraped)
        return self

    def note(self, request):
        self.scheduled.append(request.url)

    async def tell(self, item):
        if "phrases" in item:
            meta = {"allow_private": True, "dont_obey_robotstxt": True}
            await self.crawler.engine.download_async(Request(f"{os.environ['RELAY']}{len(self.scheduled)}", meta=meta))


class KeepingHome:
    def process_item(self, item):
        if not item["url"].endswith("/"):
            raise DropItem("not the home page")
        return item


class Bucket(BlockingFeedStorage):
    """A feed storage with the modes of Scrapy's for S3."""

    supported_modes = S3FeedStorage.supported_modes

    def __init__(self, uri, *, feed_options=None):
        pass

    def _store_in_thread(self, file):
        file.seek(0)
        print(file.read().decode(), end="")
