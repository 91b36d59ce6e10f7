"""A site's pages for its walk: replayed if this run already has them, else fetched, read and sent to be stored."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress

from scrapy.http import Response

from crawler.analysis.download import Download, Reading
from crawler.analysis.packing import is_current
from crawler.fetching.client import Client, Validators
from crawler.fetching.failures import header, status_failure
from crawler.intake import Intake
from crawler.items import FetchedPage
from crawler.limits import MAX_SITEMAPS
from crawler.outcomes import PASSING, NoPage, Outcome
from crawler.walk.links import Link
from crawler.walk.urls import follow, page_key, resolve, split_key
from crawler.walk.visit import Visit
from crawler.workers.pool import analysis_failure
from storage.records import Fetch

_MAY_HIDE_A_BROWSER_CHECK = (403, 429, 503)


class PageSource(ABC):
    """Sends each page to be stored, wherever it is read from."""

    def __init__(self, site: int, intake: Intake) -> None:
        self._site, self._intake = site, intake
        self._storing: set[asyncio.Future[None]] = set()

    async def visit(self, url: str, may_follow: Callable[[str], bool] | None, depth: int = 0) -> Visit:
        try:
            reading = await self._read(url, may_follow)
        except Exception as error:  # whatever a page sets off, it costs that page only
            failure = error if isinstance(error, NoPage) else analysis_failure(error)
            fetch = Fetch(url, failure.outcome, failure.reason, failure.http_status)
            reading = Reading(fetch, Visit(url, failure.outcome, failure.reason))
        reading.fetch.depth = depth
        stored = self._intake.store(FetchedPage(self._site, reading.fetch, reading.parsed))
        self._storing.add(stored)
        stored.add_done_callback(self._storing.discard)
        return reading.visit

    async def all_stored(self) -> None:
        await asyncio.gather(*self._storing)

    def notes(self) -> list[str]:
        """What a reader of the summary should know of where its pages came from."""
        return []

    @abstractmethod
    async def sitemap_links(self, folder_url: str) -> list[Link]: ...

    @abstractmethod
    async def _read(self, url: str, may_follow: Callable[[str], bool] | None) -> Reading: ...


class WebSource(PageSource):
    def __init__(self, site: int, client: Client, intake: Intake, so_far: list[Fetch], last_good: list[Fetch]) -> None:
        super().__init__(site, intake)
        self._client = client
        self._so_far = {fetch.url: fetch for fetch in so_far if _can_replay(fetch)}
        self._last_good = {fetch.url: fetch for fetch in last_good if fetch.analysis and is_current(fetch.analysis)}

    async def visit(self, url: str, may_follow: Callable[[str], bool] | None, depth: int = 0) -> Visit:
        if done := self._so_far.pop(url, None):
            with suppress(NoPage):
                return await self._replay(done, is_home=may_follow is None)
        return await super().visit(url, may_follow, depth)

    async def sitemap_links(self, folder_url: str) -> list[Link]:
        host, links = split_key(page_key(folder_url))[0], list[Link]()

        def is_on_host(url: str) -> bool:
            return split_key(page_key(url))[0] == host

        waiting = [f"{folder_url}sitemap.xml"]
        with suppress(NoPage):
            waiting = list((await self._client.rules_for(folder_url)).sitemaps) or waiting
        for _ in range(MAX_SITEMAPS):
            usable = [url for each in waiting if (url := follow(folder_url, each)) and is_on_host(url)]
            if not usable:
                break
            url, *waiting = sorted(usable, key=lambda each: "page" not in each)  # before posts, products and tags
            with suppress(NoPage):
                response = await self._client.fetch(url, is_on_host, html_only=False)
                if response.status == 200:
                    pages, sitemaps = await self._intake.read_sitemap(response.url, response.body)
                    links += pages
                    waiting += sitemaps
        return links

    async def _read(self, url: str, may_follow: Callable[[str], bool] | None) -> Reading:
        return await self._intake.read(await self._download(url, may_follow))

    async def _replay(self, done: Fetch, is_home: bool) -> Visit:
        if not done.analysis:
            return Visit(done.location or done.url, Outcome(done.outcome), done.reason)
        return (await self._intake.read(Download(done, earlier=done, is_home=is_home))).visit

    async def _download(self, url: str, may_follow: Callable[[str], bool] | None) -> Download:
        earlier = self._last_good.pop(url, None)
        response = await self._client.fetch(url, may_follow, _validators(earlier))
        location = url if response.url == url and "?" not in url else resolve(url, response.url) or url
        if earlier and earlier.location != location:
            earlier = None
        fetch = Fetch(url, Outcome.OK, http_status=response.status, location=location)
        fetch.etag, fetch.last_modified = _validator(response, b"ETag"), _validator(response, b"Last-Modified")
        download = Download(fetch, header(response, b"Content-Type"), response.body, earlier, may_follow is None)
        download.refresh = header(response, b"Refresh")
        if response.status == 304 and earlier:
            fetch.etag, fetch.last_modified = fetch.etag or earlier.etag, fetch.last_modified or earlier.last_modified
            download.body = None
        elif not 200 <= response.status < 300:
            failure = status_failure(response.status)
            if not (response.status in _MAY_HIDE_A_BROWSER_CHECK and response.body):
                raise failure
            fetch.outcome, fetch.reason, download.earlier = failure.outcome, failure.reason, None
        return download


def _can_replay(fetch: Fetch) -> bool:
    """Whether a stored answer still stands. What may have been put right since is asked for again."""
    if fetch.analysis:
        return is_current(fetch.analysis)
    return fetch.outcome not in (*PASSING, Outcome.PRIVATE, Outcome.ERROR, Outcome.TLS_ERROR)


def _validator(response: Response, name: bytes) -> str:
    value = header(response, name)
    return value if len(value) <= 200 and value.isascii() and value.isprintable() else ""


def _validators(earlier: Fetch | None) -> Validators | None:
    if earlier is None:
        return None
    headers = {"If-None-Match": earlier.etag, "If-Modified-Since": earlier.last_modified}
    return Validators(earlier.location, {name: value for name, value in headers.items() if value})
