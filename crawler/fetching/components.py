"""Scrapy's download handler and middlewares, as the crawl needs them."""

import asyncio
from functools import partial
from time import monotonic
from typing import Any, cast
from urllib.parse import unquote, urlsplit

from scrapy import Request, signals
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.downloadermiddlewares.httpproxy import HttpProxyMiddleware
from scrapy.exceptions import DownloadTimeoutError
from scrapy.http import Response
from scrapy.responsetypes import responsetypes
from scrapy.utils.asyncio import run_in_thread

from crawler.fetching import heads, names, trust
from crawler.fetching.bodies import Completeness, Framing, read_body
from crawler.fetching.failures import check_status, header_list
from crawler.fetching.proxies import basic_credentials

TIMED_OUT = "timed_out"  # the flag of a response that holds what had come when its time ran out

_CLOSING_SECONDS = 1
_CLOCK_ERROR_SECONDS = 0.02
_THREAD_BYTES = 2**16  # a smaller body is decompressed in less time than a thread takes to start on it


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
        if request.meta.get("download_fail_on_dataloss", True) or not (seconds := request.meta.get("download_timeout")):
            return await super().download_request(request)
        # At its timeout Scrapy only asks such a connection to close, which over TLS a silent server never does.
        started = monotonic()
        try:
            async with asyncio.timeout(seconds + _CLOSING_SECONDS):
                response = await super().download_request(request)
        except TimeoutError:
            raise DownloadTimeoutError from None
        if monotonic() - started > seconds - _CLOCK_ERROR_SECONDS and {"dataloss", "partial"} & set(response.flags):
            response.flags.append(TIMED_OUT)
        return response


class ProxyMiddleware(HttpProxyMiddleware):
    """Uses the proxy that a request names, else its `environment_proxy`. It does not read the environment itself."""

    def __init__(self, auth_encoding: str | None = "latin-1") -> None:
        self.auth_encoding, self.proxies = auth_encoding, {}

    def process_request(self, request: Request) -> Any:  # type: ignore[override]
        if proxy := request.meta.pop("environment_proxy", None):
            request.meta.setdefault("proxy", proxy)
        return super().process_request(request) if "proxy" in request.meta else None

    def _basic_auth_header(self, username: str, password: str) -> bytes:
        return basic_credentials(unquote(username), unquote(password or ""), self.auth_encoding or "utf-8")


class BodyMiddleware(HttpCompressionMiddleware):
    """Decompresses a body, and flags the response with its `Completeness`."""

    async def process_response(self, request: Request, response: Response) -> Any:  # type: ignore[override]
        check_status(response.status)
        header, up_to = partial(header_list, response), request.meta.get("up_to", 0)
        if "download_stopped" in response.flags and not up_to:  # it is not a page, and no body was wanted
            return response
        is_compressed = b"Content-Encoding" in response.headers
        read = partial(read_body, response.body, response.status, header, _framing(response), up_to)
        content, completeness = (
            await run_in_thread(read) if is_compressed and len(response.body) > _THREAD_BYTES else read()
        )
        if "download_stopped" in response.flags:
            completeness = Completeness.OVER_LIMIT
        if completeness is not Completeness.WHOLE:  # neither Scrapy's cache nor a later 304 may keep such a body
            request.meta["dont_cache"] = True
            for name in (b"ETag", b"Last-Modified"):
                response.headers.pop(name, None)
        if content is not response.body:
            response.headers.pop(b"Content-Encoding", None)
            kind = responsetypes.from_args(headers=response.headers, url=response.url, body=content)
            kept = {name: getattr(response, name) for name in Response.attributes if name != "body"}
            response = kind(body=content, **kept)
        if response.status == 206 and completeness is Completeness.WHOLE:
            response.headers.pop(b"Content-Range", None)  # it counts compressed bytes, and would mislead from a cache
            response.status = 200
        response.flags.append(completeness)
        return response


def completeness_of(response: Response) -> Completeness:
    return next((each for each in Completeness if each in response.flags), Completeness.WHOLE)


def _framing(response: Response) -> Framing:
    if "dataloss" in response.flags or TIMED_OUT in response.flags:
        return Framing.SHORT
    return Framing.UNKNOWN if "partial" in response.flags else Framing.COMPLETE


class DirectDownloader:
    """The crawl's own components, called in turn. Without Scrapy's queues and signals, a request takes a fifth less."""

    def __init__(self, crawler: Crawler) -> None:
        self._handler = WebHandler.from_crawler(crawler)
        self._proxy = ProxyMiddleware.from_crawler(crawler)
        self._body = BodyMiddleware.from_crawler(crawler)
        crawler.signals.connect(self._handler.close, signals.spider_closed)

    async def download_async(self, request: Request) -> Response:
        self._proxy.process_request(request)
        self._body.process_request(request)
        response = await self._handler.download_request(request)
        return cast(Response, await self._body.process_response(request, response))
