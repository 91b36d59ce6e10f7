"""Scrapy components that do what Scrapy allows, with no thought for this spider. Most act on the page `/p1` alone."""

import asyncio
import time

from scrapy import Request, signals
from scrapy.exceptions import CloseSpider, IgnoreRequest, StopDownload

from crawler.spider import SiteSpider


def is_chosen(message):
    return message is not None and message.url.endswith("/p1")


def other_address(request):
    return request.url.replace("/p1", "/other")


class WithCrawler:
    @classmethod
    def from_crawler(cls, crawler):
        self = cls()
        self.crawler = crawler
        for name in ("request_scheduled", "headers_received"):
            if hasattr(self, name):
                crawler.signals.connect(getattr(self, name), getattr(signals, name))
        return self


# Downloader middlewares


class NewRequest:
    def process_request(self, request):
        return Request(other_address(request)) if is_chosen(request) else None


class NewRequestForResponse:
    def process_response(self, request, response):
        return request.replace(url=other_address(request), meta={}) if is_chosen(request) else response


class OwnDownload(WithCrawler):
    async def process_request(self, request):
        if is_chosen(request):
            return await self.crawler.engine.download_async(
                Request(other_address(request), meta={"site": request.meta["site"]})
            )
        return None


class OwnCallback:
    def process_request(self, request):
        return Request(other_address(request), lambda response: None) if is_chosen(request) else None


class WrongValue:
    def process_request(self, request):
        if is_chosen(request):
            raise ValueError("my own bug")


class NoResponse:
    def process_response(self, request, response):
        return None if is_chosen(request) else response


class Unscheduling(WithCrawler):
    def request_scheduled(self, request):
        if is_chosen(request):
            raise IgnoreRequest


class Stopping(WithCrawler):
    def headers_received(self, request):
        if is_chosen(request):
            raise StopDownload


class Closing:
    def process_request(self, request):
        raise CloseSpider("enough")


class Consenting:
    def process_request(self, request):
        request.cookies["consent"] = "yes"


class Limiting(WithCrawler):
    """Sizes itself by a setting, as scrapy-playwright does."""

    async def process_request(self, request):
        async with asyncio.Semaphore(self.crawler.settings.getint("CONCURRENT_REQUESTS")):
            pass


# Spider middlewares


class Skipping:
    async def process_spider_output(self, response, result):
        if not is_chosen(response):
            async for output in result:
                yield output


class FailingAtOnce:
    async def process_spider_output(self, response, result):
        if is_chosen(response):
            raise KeyError("my own bug")
        async for output in result:
            yield output


class WrongInput:
    def process_spider_input(self, response):
        return response if is_chosen(response) else None


class AskingAgain:
    async def process_spider_output(self, response, result):
        if is_chosen(response):
            yield response.request.replace(url=other_address(response))
        else:
            async for output in result:
                yield output


class AddingCopies:
    """Asks for one more page, with a copy of another request's `meta`."""

    async def process_spider_output(self, response, result):
        async for output in result:
            yield output
            if isinstance(output, Request) and is_chosen(output):
                yield output.replace(url=other_address(output))


class FailingStart:
    async def process_start(self, start):
        async for output in start:
            yield output.no_such_attribute


# Pipelines


class Counting:
    def process_item(self, item):
        copy = item.deepcopy()
        copy["words"] = len(copy["title"].split())
        return copy


class Titling:
    def process_item(self, item):
        item["title"] = f"{item['words']} words"
        return item


class Untitling:
    def process_item(self, item):
        item["title"] = None
        return item


class Forgetting:
    def process_item(self, item):
        pass


class FailingAtClose:
    def close_spider(self):
        raise KeyError("my own bug")


class Printing:
    async def process_item(self, item):
        await asyncio.sleep(0.05)
        self.last = time.monotonic()
        print(type(item).__name__)
        return item

    def close_spider(self):
        print("late" if time.monotonic() - self.last > 3 else "prompt")


class Factory:
    @classmethod
    def from_crawler(cls, crawler):
        return Printing()


# Spiders


class Extended(SiteSpider):
    name = "extended"
    custom_settings = {"DOWNLOAD_DELAY": 0, "FEEDS": {"stdout:": {"format": "jsonlines"}}}  # noqa: RUF012

    async def parse(self, response):
        if not is_chosen(response):
            async for output in super().parse(response):
                yield output
        yield {"seen": response.url}


class Regional(SiteSpider):
    name = "regional"

    def __init__(self, category, *arguments, **more):
        super().__init__(*arguments, **more)
        print(category, self.label)
