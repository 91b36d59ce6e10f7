"""What the requests of one site share. Each request carries its site's session in `meta["site"]`."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider, IgnoreRequest
from scrapy.http import Response

from crawler.addresses import Seed, parse_seed
from crawler.fetching import resolver
from crawler.fetching.failures import check_complete, download_failure
from crawler.limits import MAX_BACKLOG_BYTES
from crawler.options import Options
from crawler.walk.urls import split_origin

_NOTICEABLE_SECONDS = 0.02


class SiteClosed(IgnoreRequest):
    """The request's site has ended, or the crawl is stopping."""


class Backlog:
    """The bytes that all sites have fetched and not yet stored. Requests wait while there are too many."""

    def __init__(self) -> None:
        self._bytes = 0
        self.has_room = asyncio.Event()
        self.has_room.set()

    def add(self, size: int) -> None:
        self._bytes += size
        if self._bytes > MAX_BACKLOG_BYTES:
            self.has_room.clear()
        else:
            self.has_room.set()


class SiteSession:
    def __init__(
        self,
        crawler: Crawler,
        options: Options,
        backlog: Backlog,
        seed: Seed | None = None,
        permits: frozenset[tuple[str, int]] = frozenset(),
    ) -> None:
        self.crawler, self.options, self.backlog, self.seed = crawler, options, backlog, seed
        self.permits = permits  # the private hosts and ports that the user typed for this site
        self.deadline = asyncio.Timeout(None)  # of the walk
        self.state: dict[object, Any] = {}  # what each middleware keeps for this site, with the middleware as key
        self.on_close: list[Callable[[], None]] = []
        self._hosts: dict[str, resolver.Host] = {}
        self._waits: set[asyncio.Timeout] = set()
        self.is_closed = False
        self._meta: dict[str, Any] = {
            "download_timeout": options.timeout,
            "download_fail_on_dataloss": False,  # the server may only have misstated a length
            "verbatim_url": True,
        }
        if options.proxy:
            self._meta["proxy"] = split_origin(parse_seed(options.proxy).url_with_login)[0]

    @property
    def user_agent(self) -> str:
        agent: str = self.crawler.settings["USER_AGENT"]
        return f"{agent} (+{self.options.contact})" if self.options.contact else agent

    def request(self, url: str, headers: dict[str, str] | None = None, body: bytes = b"", **meta: Any) -> Request:
        """A request of this site; one with a `body` is a POST. docs/scrapy.md lists the keys of `meta`."""
        sent = {name: value.encode("latin-1", "replace") for name, value in (headers or {}).items()}
        if self.options.contact:
            sent["User-Agent"] = self.user_agent.encode()
        if self.options.language:
            sent["Accept-Language"] = f"{self.options.language}, *;q=0.1".encode()
        if "up_to" in meta:
            meta["download_maxsize"] = 0
        meta = {**self._meta, **meta, "site": self}
        return Request(url, method="POST" if body else "GET", headers=sent, body=body, meta=meta, dont_filter=True)

    async def download(self, request: Request) -> Response:
        """Fetch something that another request waits for, such as robots.txt, through the downloader's middlewares.

        Raises `FetchError`.
        """
        try:
            async with self.until_closed():
                response = await self.crawler.engine.download_async(request)
        except CloseSpider:
            raise
        except Exception as error:
            raise download_failure(error, request) from None
        check_complete(response)
        return response

    async def host(self, name: str) -> resolver.Host:
        """Look a host up. Its addresses can be dialled for as long as the session is open."""
        if name not in self._hosts:
            async with self.until_closed():
                self._hosts[name] = await resolver.find(name)
        return self._hosts[name]

    def extend_deadline(self, seconds: float) -> None:
        """Add time that the site spent waiting for other sites to its time limit."""
        if seconds > _NOTICEABLE_SECONDS and (when := self.deadline.when()) and not self.deadline.expired():
            self.deadline.reschedule(when + seconds)

    def until_closed(self, seconds: float | None = None) -> "_Wait":
        """End any wait in this block with `SiteClosed` when the session closes. Scrapy cannot cancel a request.

        After `seconds`, if they are given, it ends with `TimeoutError`.
        """
        if self.is_closed:
            raise SiteClosed
        return _Wait(self, self._waits, asyncio.timeout(seconds))

    def close(self) -> None:
        self.is_closed, self.deadline = True, asyncio.timeout(None)
        for wait in self._waits:
            if not wait.expired():
                wait.reschedule(0)
        for function in self.on_close:
            function()
        self._waits, self.state, self.on_close, self._hosts = set(), {}, [], {}


@dataclass(slots=True)
class _Wait:
    """The block of `until_closed`. Each request enters three, and `asynccontextmanager` would double their cost."""

    site: SiteSession
    waits: set[asyncio.Timeout]
    timeout: asyncio.Timeout

    async def __aenter__(self) -> None:
        self.waits.add(await self.timeout.__aenter__())

    async def __aexit__(self, *exception: Any) -> None:
        self.waits.discard(self.timeout)
        try:
            await self.timeout.__aexit__(*exception)
        except TimeoutError:
            if self.site.is_closed:
                raise SiteClosed from None
            raise
