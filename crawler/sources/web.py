"""A site's pages from the web. Those that an interrupted run has stored are not fetched again."""

import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from scrapy.http import Response

from crawler.addresses import MAX_ADDRESS_LENGTH
from crawler.analysis.download import Download, ParsedPage
from crawler.analysis.packing import is_current, is_reusable
from crawler.fetching.bodies import looks_cut_off
from crawler.fetching.failures import header, status_failure
from crawler.outcomes import TRANSIENT, FetchError, Outcome
from crawler.sources.base import PageSource, SiteContext
from crawler.sources.sitemaps import SitemapFinder
from crawler.walk.links import Link
from crawler.walk.urls import resolve
from crawler.walk.visit import PageRequest, Visit
from storage.records import Fetch

_MAY_HIDE_A_BROWSER_CHECK = (403, 429, 503)
_WORTH_ASKING_AGAIN = TRANSIENT | {Outcome.PRIVATE, Outcome.ERROR, Outcome.TLS_ERROR, Outcome.DROPPED}
_VALIDATOR = re.compile(r"[ -~\x80-\xff]{1,200}")  # one character for each byte


class StoredPages:
    """What the database has of a site: this run's fetches before it was interrupted, and the last good crawl's."""

    def __init__(
        self, so_far: list[Fetch], last_good: list[Fetch], load_body: Callable[[str], Awaitable[bytes | None]]
    ) -> None:
        self.so_far = {fetch.url: fetch for fetch in so_far if fetch.outcome not in _WORTH_ASKING_AGAIN}
        self.last_good = {fetch.url: fetch for fetch in last_good if fetch.analysis}
        self._load_body = load_body

    async def from_html(self, request: PageRequest, fetch: Fetch, stored: Fetch) -> Download:
        """An unchanged page, to be analysed again from its stored HTML."""
        if (body := await self._load_body(stored.digest)) is None:
            raise FetchError(Outcome.ERROR, "its stored copy was removed during the crawl")
        fetch.outcome, fetch.reason, fetch.analysis = Outcome.OK, "", None
        return Download(fetch, f"text/html; charset={stored.encoding}", body, None, request.is_home, request.is_probe)


class WebSource(PageSource):
    is_remote = True

    def __init__(self, context: SiteContext, stored: StoredPages) -> None:
        super().__init__(context)
        self._stored = stored

    async def sitemap_links(self, folder_url: str) -> list[Link]:
        return await SitemapFinder(folder_url, self._context, self.notes).links()

    async def _visit(self, request: PageRequest) -> Visit:
        if done := self._stored.so_far.pop(request.url, None):
            with suppress(FetchError):
                return await self._replay(request, done)
        earlier = self._stored.last_good.pop(request.url, None)
        asking = self._session.request(request.url, depth=request.depth, html_only=True, retry_timeout=request.is_home)
        asking.meta["may_follow"] = request.may_follow
        if earlier:
            headers = {"If-None-Match": earlier.etag, "If-Modified-Since": earlier.last_modified}
            asking.meta["validators"] = earlier.location, {name: value for name, value in headers.items() if value}
        visit = await self._context.outbox.fetch(asking, partial(self._read, request, earlier))
        return visit or await self._visit(request)

    async def _replay(self, request: PageRequest, done: Fetch) -> Visit:
        if not done.analysis:
            return Visit(done.location or done.url, Outcome(done.outcome), done.reason)
        if is_current(done.analysis):
            return (await self._parser.parse(Download(done, earlier=done, is_home=request.is_home))).visit
        return self._store(request, await self._parser.parse(await self._stored.from_html(request, done, done)))

    async def _read(self, request: PageRequest, earlier: Fetch | None, response: Response) -> Visit | None:
        """Runs in the spider's callback. None means that the page must be asked for again, whole."""
        url = request.url
        location = url if response.url == url and "?" not in url else resolve(url, response.url) or url
        earlier = earlier if earlier and earlier.location == location else None
        fetch = Fetch(url, Outcome.OK, http_status=response.status, location=location)
        if not (200 <= response.status < 300 or (response.status == 304 and earlier)):
            failure = status_failure(response.status)
            if not (response.status in _MAY_HIDE_A_BROWSER_CHECK and response.body):
                raise failure
            fetch.outcome, fetch.reason, earlier = failure.outcome, failure.reason, None
        fetch.etag, fetch.last_modified = _validator(response, b"ETag"), _last_modified(response)
        fetch.refresh = header(response, b"Refresh")[:MAX_ADDRESS_LENGTH]
        download = Download(
            fetch, header(response, b"Content-Type"), response.body, None, request.is_home, request.is_probe
        )

        if response.status == 304 and earlier:
            fetch.etag, fetch.last_modified = fetch.etag or earlier.etag, fetch.last_modified or earlier.last_modified
            fetch.refresh = earlier.refresh
            if is_reusable(earlier.analysis):
                download.body, download.earlier = None, earlier
            else:
                download = await self._stored.from_html(request, fetch, earlier)
                if looks_cut_off(download.body or b""):  # release 0.1.0 stored such parts of pages
                    return None
        elif earlier and is_reusable(earlier.analysis) and earlier.refresh == fetch.refresh:
            download.earlier = earlier
        return self._store(request, await self._parse(download))

    async def _parse(self, download: Download) -> ParsedPage:
        return await self._parser.parse(download)


def _validator(response: Response, name: bytes) -> str:
    value = header(response, name)
    return value if _VALIDATOR.fullmatch(value) else ""


def _last_modified(response: Response) -> str:
    """The translations at one address may share a date, which then cannot say which of them is stored."""
    varies = b",".join(response.headers.getlist(b"Vary")).lower()
    return "" if b"accept-language" in varies else _validator(response, b"Last-Modified")
