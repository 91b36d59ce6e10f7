"""Finding and fetching the sitemaps of a site."""

from contextlib import suppress
from time import monotonic

from scrapy.http import Response

from crawler.analysis.sitemaps import CUT_OFF, TOO_LARGE, Sitemap
from crawler.fetching.bodies import INCOMPLETE, Completeness
from crawler.fetching.client import Client
from crawler.fetching.components import completeness_of
from crawler.limits import MAX_SITEMAP_BYTES, MAX_SITEMAPS, SMALL_SITEMAP_BYTES
from crawler.outcomes import NoPage
from crawler.sources.intake import Intake
from crawler.walk.links import Link
from crawler.walk.urls import follow, host_of, split_origin


async def sitemap_links(folder_url: str, client: Client, intake: Intake) -> list[Link]:
    """The pages in the sitemaps that robots.txt names, or, if they hold none, in the folder's `sitemap.xml`."""
    declared: list[str] = []
    with suppress(NoPage):
        declared = [url for each in (await client.rules_for(folder_url)).sitemaps if (url := follow(folder_url, each))]
    sitemaps = _Sitemaps(folder_url, client, intake, hosts={host_of(url) for url in [folder_url, *declared]})
    return await sitemaps.read(declared) or await sitemaps.read([f"{folder_url}sitemap.xml"])


class _Sitemaps:
    """A site's sitemaps may be on its own host, or on one that its robots.txt names for them."""

    def __init__(self, folder_url: str, client: Client, intake: Intake, hosts: set[str]) -> None:
        self._folder_url, self._client, self._intake, self._hosts = folder_url, client, intake, hosts
        self._asked: set[str] = set()

    async def read(self, waiting: list[str]) -> list[Link]:
        links: list[Link] = []
        for _ in range(MAX_SITEMAPS):
            waiting = [url for url in waiting if url not in self._asked and self._may_fetch(url)]
            if not waiting:
                break
            self._asked.add(url := min(waiting, key=self._order))
            with suppress(NoPage):
                sitemap = await self._fetch(url)
                links += sitemap.pages
                waiting += filter(None, (follow(url, each) for each in sitemap.sitemaps))
        return links

    async def _fetch(self, url: str) -> Sitemap:
        """A large sitemap is asked for again once it is its turn, so that only a few are ever in memory."""
        response = await self._get(url, SMALL_SITEMAP_BYTES)
        if response.status >= 300 or completeness_of(response) is not Completeness.OVER_LIMIT:
            return await self._parse(url, response)
        del response
        waiting_since = monotonic()
        async with self._intake.large_sitemaps:
            self._client.extend_deadline(monotonic() - waiting_since)
            return await self._parse(url, await self._get(url, MAX_SITEMAP_BYTES))

    async def _get(self, url: str, up_to: int) -> Response:
        return await self._client.fetch(url, self._may_fetch, html_only=False, up_to=up_to)

    async def _parse(self, url: str, response: Response) -> Sitemap:
        if response.status not in (200, 206):
            return Sitemap([], [])
        completeness = completeness_of(response)
        unread = TOO_LARGE if completeness is Completeness.OVER_LIMIT else CUT_OFF if completeness in INCOMPLETE else ""
        sitemap = await self._intake.read_sitemap(response.url, response.body, self._folder_url, unread)
        if sitemap.unread:
            self._client.notes.append(f"The sitemap {url} {sitemap.unread}, so only a part of it was read.")
        return sitemap

    def _may_fetch(self, url: str) -> bool:
        return host_of(url) in self._hosts

    def _order(self, url: str) -> tuple[bool, bool]:
        """Those of the site's own folder first, and those of pages before those of posts, products and tags."""
        return not url.startswith(self._folder_url), "page" not in split_origin(url)[1]
