"""Scrapy's download handler and middlewares, as the crawl needs them."""

from typing import Any, cast
from urllib.parse import urlsplit

from scrapy import Request, signals
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.downloadermiddlewares.httpproxy import HttpProxyMiddleware
from scrapy.exceptions import DecompressionError
from scrapy.http import Response

from crawler.analysis.content_types import is_html
from crawler.fetching import heads, names, trust


class WebHandler(HTTP11DownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        heads.install()
        if crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"):
            self._contextFactory = trust.Policy()  # the setting for this is deprecated

    async def download_request(self, request: Request) -> Response:
        # A user's middleware may have chosen a proxy, which can be dialled only while its name is held.
        proxy = request.meta.get("proxy")
        _held = proxy and await names.find(urlsplit(proxy).hostname or "")
        return await super().download_request(request)


class ProxyMiddleware(HttpProxyMiddleware):
    """Uses only the proxy that a request names, and none from the environment."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.proxies.clear()


class DecompressionMiddleware(HttpCompressionMiddleware):
    async def process_response(self, request: Request, response: Response) -> Any:  # type: ignore[override]
        try:
            return await super().process_response(request, response)
        except DecompressionError:
            # Some servers call every answer compressed. A redirect or an error needs no body.
            if response.status >= 300 or is_html("", response.body):
                return response
            raise


class DirectDownloader:
    """The crawl's own components, called in turn. Without Scrapy's queues and signals, a request takes a fifth less."""

    def __init__(self, crawler: Crawler) -> None:
        self._handler = WebHandler.from_crawler(crawler)
        self._proxy = ProxyMiddleware.from_crawler(crawler)
        self._decompression = DecompressionMiddleware.from_crawler(crawler)
        crawler.signals.connect(self._handler.close, signals.spider_closed)

    async def download_async(self, request: Request) -> Response:
        self._decompression.process_request(request)
        if "proxy" in request.meta:
            self._proxy.process_request(request)
        response = await self._handler.download_request(request)
        return cast(Response, await self._decompression.process_response(request, response))
