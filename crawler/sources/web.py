"""A site's pages from the web: replayed if this run already has them, else fetched and read."""

import re
from collections.abc import Awaitable, Callable
from contextlib import suppress

from scrapy.http import Response

from crawler.addresses import MAX_ADDRESS_LENGTH
from crawler.analysis.download import Download, Reading
from crawler.analysis.packing import is_current
from crawler.fetching.bodies import looks_cut_off
from crawler.fetching.client import Client, Validators
from crawler.fetching.failures import header, status_failure
from crawler.outcomes import PASSING, NoPage, Outcome
from crawler.sources.base import PageSource
from crawler.sources.intake import Intake
from crawler.sources.sitemaps import sitemap_links
from crawler.walk.links import Link
from crawler.walk.urls import resolve
from crawler.walk.visit import Visit
from storage.records import Fetch

_MAY_HIDE_A_BROWSER_CHECK = (403, 429, 503)
_VALIDATOR = re.compile(r"[ -~\x80-\xff]{1,200}")  # one character for each byte


class StoredPages:
    """What the database has of a site: this run's fetches before it was interrupted, and the last good crawl's."""

    def __init__(
        self, so_far: list[Fetch], last_good: list[Fetch], load_body: Callable[[str], Awaitable[bytes | None]]
    ) -> None:
        self.so_far = {fetch.url: fetch for fetch in so_far if _can_replay(fetch)}
        self.last_good = {fetch.url: fetch for fetch in last_good if fetch.analysis}
        self._load_body = load_body

    async def download(self, fetch: Fetch, earlier: Fetch, is_home: bool) -> Download:
        """An unchanged page, as its stored analysis or, if another version made that, as its stored HTML."""
        fetch.refresh = earlier.refresh
        if _is_current(earlier):
            return Download(fetch, earlier=earlier, is_home=is_home)
        if (body := await self._load_body(earlier.digest)) is None:
            raise NoPage(Outcome.ERROR, "its stored copy was removed during the crawl")
        fetch.outcome, fetch.reason, fetch.analysis = Outcome.OK, "", None
        return Download(fetch, f"text/html; charset={earlier.encoding}", body, None, is_home, earlier.refresh)


class WebSource(PageSource):
    def __init__(self, site: int, client: Client, intake: Intake, stored: StoredPages) -> None:
        super().__init__(site, intake)
        self._client, self._stored = client, stored

    async def visit(self, url: str, may_follow: Callable[[str], bool] | None, depth: int = 0) -> Visit:
        if done := self._stored.so_far.pop(url, None):
            with suppress(NoPage):
                return await self._replay(done, is_home=may_follow is None)
        return await super().visit(url, may_follow, depth)

    def notes(self) -> list[str]:
        return self._client.notes

    async def sitemap_links(self, folder_url: str) -> list[Link]:
        return await sitemap_links(folder_url, self._client, self._intake)

    async def _read(self, url: str, may_follow: Callable[[str], bool] | None) -> Reading:
        return await self._intake.read(await self._download(url, may_follow))

    async def _replay(self, done: Fetch, is_home: bool) -> Visit:
        if not done.analysis:
            return Visit(done.location or done.url, Outcome(done.outcome), done.reason)
        reading = await self._intake.read(await self._stored.download(done, done, is_home))
        if reading.parsed:
            self._store(reading)
        return reading.visit

    async def _download(self, url: str, may_follow: Callable[[str], bool] | None) -> Download:
        earlier = self._stored.last_good.pop(url, None)
        response = await self._client.fetch(url, may_follow, _validators(earlier))
        location = url if response.url == url and "?" not in url else resolve(url, response.url) or url
        if earlier and earlier.location != location:
            earlier = None
        fetch = Fetch(url, Outcome.OK, http_status=response.status, location=location)
        fetch.etag, fetch.last_modified = _validator(response, b"ETag"), _last_modified(response)
        is_home = may_follow is None
        if response.status == 304 and earlier:
            fetch.etag, fetch.last_modified = fetch.etag or earlier.etag, fetch.last_modified or earlier.last_modified
            unchanged = await self._stored.download(fetch, earlier, is_home)
            if unchanged.body and looks_cut_off(unchanged.body):  # release 0.1.0 stored such parts of pages
                return await self._download(url, may_follow)
            return unchanged
        fetch.refresh = header(response, b"Refresh")[:MAX_ADDRESS_LENGTH]
        if earlier and not (_is_current(earlier) and earlier.refresh == fetch.refresh):
            earlier = None
        download = Download(fetch, header(response, b"Content-Type"), response.body, earlier, is_home, fetch.refresh)
        if not 200 <= response.status < 300:
            failure = status_failure(response.status)
            if not (response.status in _MAY_HIDE_A_BROWSER_CHECK and response.body):
                raise failure
            fetch.outcome, fetch.reason, download.earlier = failure.outcome, failure.reason, None
        return download


def _is_current(fetch: Fetch) -> bool:
    return bool(fetch.analysis and is_current(fetch.analysis))


def _can_replay(fetch: Fetch) -> bool:
    """Whether a stored answer still stands. What may have been put right since is asked for again."""
    if fetch.analysis:
        return True
    return fetch.outcome not in (*PASSING, Outcome.PRIVATE, Outcome.ERROR, Outcome.TLS_ERROR)


def _validator(response: Response, name: bytes) -> str:
    value = header(response, name)
    return value if _VALIDATOR.fullmatch(value) else ""


def _last_modified(response: Response) -> str:
    """The translations at one address may share a date, which then cannot say which of them is stored."""
    varies = b",".join(response.headers.getlist(b"Vary")).lower()
    return "" if b"accept-language" in varies else _validator(response, b"Last-Modified")


def _validators(earlier: Fetch | None) -> Validators | None:
    if earlier is None:
        return None
    headers = {"If-None-Match": earlier.etag, "If-Modified-Since": earlier.last_modified}
    return Validators(earlier.location, {name: value for name, value in headers.items() if value})
