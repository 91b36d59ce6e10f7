"""A site's pages for its walk, out of an archive. Nothing here makes a request."""

from collections.abc import Callable
from contextlib import suppress

from crawler.analysis.download import Download, ParsedPage
from crawler.fetching.failures import status_failure
from crawler.limits import MAX_REDIRECTS
from crawler.outcomes import FetchError, Outcome
from crawler.sources.archives.archive import Archive
from crawler.sources.archives.index import Capture, CaptureKind
from crawler.sources.archives.responses import body_of, content_type_of, status_of
from crawler.sources.base import PageSource, SiteContext
from crawler.walk.links import Link, link_to
from crawler.walk.scope import check_redirect
from crawler.walk.urls import host_of, page_key
from crawler.walk.visit import PageRequest, Visit
from storage.records import UNDATED, Fetch

MAX_STAND_INS = 10  # pages tried in place of a home page that is missing


class ArchiveSource(PageSource):
    def __init__(self, context: SiteContext, host: str, archive: Archive) -> None:
        super().__init__(context)
        self._archive, self._index = archive, archive.index
        self._host = host
        self._held: dict[str, bool] = {}
        self.captured_at = self._index.captured_at(host)
        self._cut: set[str] = set()
        day = "" if self.captured_at == UNDATED else f" of {self.captured_at:%Y-%m-%d}"
        self.notes.append(f"Read from an archive{day}.")

    def final_notes(self) -> list[str]:
        cut = [f"The archive holds only the beginning of {len(self._cut):,} of its pages."] if self._cut else []
        return self.notes + cut

    async def sitemap_links(self, folder_url: str) -> list[Link]:
        """The archive is its own sitemap, so pages that no captured page links to are found too."""
        urls = self._index.pages_of(host_of(folder_url))
        return [link for url in urls if (link := link_to(url, url))]

    async def _visit(self, request: PageRequest) -> Visit:
        if request.is_home:
            return self._store(request, await self._read_home(request))
        return self._store(request, await self._read_capture(request, request.url, request.may_follow))

    async def _read_home(self, request: PageRequest) -> ParsedPage:
        """The home page or, if the archive has no usable one, the shallowest page."""
        stand_ins = self._index.pages_of(self._host, MAX_STAND_INS)
        if not stand_ins:
            return await self._read_capture(request, request.url)
        home = None
        with suppress(FetchError):
            # A host with pages of its own is summarised from those, wherever its root leads.
            home = await self._read_capture(request, request.url, self._is_on_host)
            if self._can_start_from(home) or home.visit.outcome is Outcome.PARKED:
                return home
        for stand_in in stand_ins:
            with suppress(FetchError):
                parsed = await self._read_capture(request._replace(is_home=False), stand_in)
                if self._can_start_from(parsed) and not parsed.visit.refresh:
                    self.notes.append(f"The archive holds no usable home page, so {stand_in} stands in for it.")
                    return parsed
        return home or await self._read_capture(request, stand_ins[0])

    def _can_start_from(self, parsed: ParsedPage) -> bool:
        visit = parsed.visit
        leads_nowhere = visit.refresh and not self._is_held(page_key(visit.refresh))
        return visit.outcome in (Outcome.OK, Outcome.NEEDS_SCRIPTS) and not leads_nowhere

    async def _read_capture(
        self, request: PageRequest, url: str, may_follow: Callable[[str], bool] | None = None
    ) -> ParsedPage:
        capture = self._through_redirects(url, may_follow)
        await self._parser.wait_for_room()
        parsed = await self._parser.parse(self._download(request, capture))
        if capture.is_cut and parsed.visit.outcome is Outcome.OK:
            self._cut.add(capture.url)
        # What was never captured must not use up the site's budget.
        visit = parsed.visit
        visit.links = [link for link in visit.links if self._is_held(link.key)]
        visit.choice = visit.choice if self._is_held(page_key(visit.choice)) else ""
        visit.editions = {code: each for code, each in visit.editions.items() if self._is_held(page_key(each))}
        return parsed

    def _download(self, request: PageRequest, capture: Capture) -> Download:
        record = self._archive.record(capture)
        if not 200 <= (status := status_of(record)) < 300:
            raise status_failure(status)
        fetch = Fetch(request.url, Outcome.OK, http_status=status, location=capture.url)
        return Download(fetch, content_type_of(record), body_of(record), None, request.is_home, request.is_probe)

    def _through_redirects(self, url: str, may_follow: Callable[[str], bool] | None) -> Capture:
        hops: list[str] = []
        while True:
            capture = self._index.find(url)
            if capture is None or capture.kind == CaptureKind.REVISIT:
                raise FetchError(Outcome.NOT_FOUND, f"the archive does not hold {url}")
            if capture.kind != CaptureKind.REDIRECT:
                return capture
            hops.append(url)
            check_redirect(url := capture.target, hops, may_follow, MAX_REDIRECTS)

    def _is_on_host(self, url: str) -> bool:
        return host_of(url) == self._host

    def _is_held(self, key: str) -> bool:
        if key not in self._held:
            self._held[key] = self._index.holds(key)
        return self._held[key]
