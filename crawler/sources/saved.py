"""What archives and folders share as sources of pages. Nothing here makes a request."""

from abc import abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import ClassVar

from msgspec.structs import replace

from crawler.analysis.download import Download, ParsedPage
from crawler.limits import MAX_LINKS
from crawler.outcomes import FetchError, Outcome
from crawler.sources.base import PageSource, SiteContext
from crawler.walk.links import Link, link_to
from crawler.walk.urls import host_of, page_key
from crawler.walk.visit import PageRequest, Visit

MAX_STAND_INS = 10  # pages tried in place of a home page that is missing


class SavedSource(PageSource):
    holder: ClassVar[str]  # what holds the pages, for messages

    def __init__(self, context: SiteContext, host: str) -> None:
        super().__init__(context)
        self._host = host
        self._saved: dict[str, str] = {}  # the answers of `_saved_as`

    @abstractmethod
    def _addresses(self, host: str, most: int) -> list[str]:
        """The addresses of a host's pages, the shallowest first."""

    @abstractmethod
    def _saved_as(self, url: str, key: str) -> str:
        """The address under which a page is held; empty if it is not."""

    @abstractmethod
    def _download(self, request: PageRequest, url: str, may_follow: Callable[[str], bool] | None) -> Download:
        """Raises `FetchError`."""

    async def sitemap_links(self, folder_url: str) -> list[Link]:
        """All pages are known, so those that no saved page links to are found too."""
        return [link for url in self._addresses(host_of(folder_url), MAX_LINKS) if (link := link_to(url, url))]

    async def _visit(self, request: PageRequest) -> Visit:
        if request.is_home:
            return self._store(request, await self._read_home(request))
        return self._store(request, await self._read(request, request.url, request.may_follow))

    async def _read_home(self, request: PageRequest) -> ParsedPage:
        """The home page or, if there is no usable one, the shallowest page."""
        stand_ins = self._addresses(self._host, MAX_STAND_INS)
        if not stand_ins:
            return await self._read(request, request.url)
        home = None
        with suppress(FetchError):
            # A host with pages of its own is summarised from those, wherever its root leads.
            home = await self._read(request, request.url, lambda url: host_of(url) == self._host)
            if self._can_start_from(home) or home.visit.outcome is Outcome.PARKED:
                return home
        for stand_in in stand_ins:
            with suppress(FetchError):
                parsed = await self._read(request._replace(is_home=False), stand_in)
                if self._can_start_from(parsed) and not parsed.visit.refresh:
                    self.notes.append(f"The {self.holder} holds no usable home page, so {stand_in} stands in for it.")
                    return parsed
        return home or await self._read(request, stand_ins[0])

    def _can_start_from(self, parsed: ParsedPage) -> bool:
        visit = parsed.visit
        leads_nowhere = visit.refresh and not self._is_held(visit.refresh)
        return visit.outcome in (Outcome.OK, Outcome.NEEDS_SCRIPTS) and not leads_nowhere

    async def _read(
        self, request: PageRequest, url: str, may_follow: Callable[[str], bool] | None = None
    ) -> ParsedPage:
        await self._parser.wait_for_room()
        parsed = await self._parser.parse(self._download(request, url, may_follow))
        # What was never saved must not use up the site's budget.
        visit = parsed.visit
        visit.links = [held for link in visit.links if (held := self._held(link))]
        visit.choice = visit.choice if self._is_held(visit.choice) else ""
        visit.editions = {code: each for code, each in visit.editions.items() if self._is_held(each)}
        return parsed

    def _held(self, link: Link) -> Link | None:
        if (url := self._saved.get(link.url)) is None:
            url = self._saved[link.url] = self._saved_as(link.url, link.key)
        if not url:
            return None
        return link if url == link.url else replace(link, url=url, key=page_key(url))

    def _is_held(self, url: str) -> bool:
        return bool(url and self._saved_as(url, page_key(url)))
