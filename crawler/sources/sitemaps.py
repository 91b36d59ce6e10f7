"""Finding and fetching the sitemaps of a site."""

from contextlib import suppress
from functools import partial
from time import monotonic

from scrapy.http import Response

from crawler.analysis.sitemaps import CUT_OFF, TOO_LARGE, Sitemap
from crawler.fetching.bodies import INCOMPLETE, Completeness
from crawler.fetching.failures import completeness_of
from crawler.limits import MAX_SITEMAP_BYTES, MAX_SITEMAPS, SMALL_SITEMAP_BYTES
from crawler.middlewares.robotstxt import RobotsTxtMiddleware
from crawler.outcomes import FetchError
from crawler.sources.base import SiteContext
from crawler.walk.links import Link
from crawler.walk.urls import follow, host_of, split_origin


class SitemapFinder:
    """A site's sitemaps may be on its own host, or on one that its robots.txt names for them."""

    def __init__(self, folder_url: str, context: SiteContext, notes: list[str]) -> None:
        self._folder_url, self._context, self._session, self._notes = folder_url, context, context.outbox.site, notes
        self._hosts = {host_of(folder_url)}
        self._asked: set[str] = set()

    async def links(self) -> list[Link]:
        """The pages in the sitemaps that robots.txt names or, if they hold none, in the folder's `sitemap.xml`."""
        declared: list[str] = []
        if robots := self._session.crawler.get_downloader_middleware(RobotsTxtMiddleware):
            with suppress(FetchError):
                named = (await robots.rules_for(self._folder_url, self._session)).sitemaps
                declared = [url for each in named if (url := follow(self._folder_url, each))]
        self._hosts.update(map(host_of, declared))
        return await self._links_in(declared) or await self._links_in([f"{self._folder_url}sitemap.xml"])

    async def _links_in(self, waiting: list[str]) -> list[Link]:
        links: list[Link] = []
        for _ in range(MAX_SITEMAPS):
            waiting = [url for url in waiting if url not in self._asked and self._may_fetch(url)]
            if not waiting:
                break
            self._asked.add(url := min(waiting, key=self._order))
            with suppress(FetchError):
                sitemap = await self._fetch(url, SMALL_SITEMAP_BYTES) or await self._fetch_large(url)
                links += sitemap.pages
                waiting += filter(None, (follow(url, each) for each in sitemap.sitemaps))
        return links

    async def _fetch_large(self, url: str) -> Sitemap:
        """A large sitemap is asked for again once it is its turn, so that only a few are ever in memory."""
        waiting_since = monotonic()
        async with self._context.parser.large_sitemaps:
            self._session.extend_deadline(monotonic() - waiting_since)
            return await self._fetch(url, MAX_SITEMAP_BYTES) or Sitemap([], [])

    async def _fetch(self, url: str, up_to: int) -> Sitemap | None:
        request = self._session.request(url, up_to=up_to, may_follow=self._may_fetch)
        return await self._context.outbox.fetch(request, partial(self._read, url, up_to))

    async def _read(self, url: str, up_to: int, response: Response) -> Sitemap | None:
        """Runs in the spider's callback. None means that the sitemap is a large one."""
        if response.status not in (200, 206):
            return Sitemap([], [])
        completeness = completeness_of(response)
        if completeness is Completeness.OVER_LIMIT and up_to < MAX_SITEMAP_BYTES:
            return None
        unread = TOO_LARGE if completeness is Completeness.OVER_LIMIT else CUT_OFF if completeness in INCOMPLETE else ""
        sitemap = await self._context.parser.parse_sitemap(response.url, response.body, self._folder_url, unread)
        if sitemap.unread:
            self._notes.append(f"The sitemap {url} {sitemap.unread}, so only a part of it was read.")
        return sitemap

    def _may_fetch(self, url: str) -> bool:
        return host_of(url) in self._hosts

    def _order(self, url: str) -> tuple[bool, bool]:
        """Those of the site's own folder first, and those of pages before those of posts, products and tags."""
        return not url.startswith(self._folder_url), "page" not in split_origin(url)[1]
