"""A site's pages for its walk, out of an archive. Nothing here makes a request."""

from collections.abc import Callable
from contextlib import suppress

from crawler.analysis.download import Download, Reading
from crawler.fetching.failures import status_failure
from crawler.limits import MAX_REDIRECTS
from crawler.outcomes import NoPage, Outcome
from crawler.sources.archives.answers import body_of, content_type_of, status_of
from crawler.sources.archives.archive import Archive
from crawler.sources.archives.index import Capture, Kind
from crawler.sources.base import PageSource
from crawler.sources.intake import Intake
from crawler.walk.links import Link, link_to
from crawler.walk.urls import host_of, page_key
from storage.records import UNDATED, Fetch, WaitingSite

MAX_STAND_INS = 10  # pages tried in place of a home page that is missing


class ArchiveSource(PageSource):
    def __init__(self, site: WaitingSite, archive: Archive, intake: Intake) -> None:
        super().__init__(site.site, intake)
        self._archive, self._index = archive, archive.index
        self._host = site.host
        self._held: dict[str, bool] = {}
        self.captured_at = self._index.captured_at(site.host)
        self._cut: set[str] = set()
        self._stand_in = ""

    async def sitemap_links(self, folder_url: str) -> list[Link]:
        """The archive is its own sitemap, so pages that no captured page links to are found too."""
        urls = self._index.pages_of(host_of(folder_url))
        return [link for url in urls if (link := link_to(url, url))]

    def notes(self) -> list[str]:
        notes = [f"Read from an archive{'' if self.captured_at == UNDATED else f' of {self.captured_at:%Y-%m-%d}'}."]
        if self._cut:
            notes.append(f"The archive holds only the beginning of {len(self._cut):,} of its pages.")
        if self._stand_in:
            notes.append(f"The archive holds no usable home page, so {self._stand_in} stands in for it.")
        return notes

    async def _read(self, url: str, may_follow: Callable[[str], bool] | None) -> Reading:
        if may_follow:
            return await self._read_capture(url, self._through_redirects(url, may_follow), is_home=False)
        stand_ins = self._index.pages_of(self._host, MAX_STAND_INS)
        if not stand_ins:
            return await self._read_capture(url, self._through_redirects(url, None), is_home=True)
        home = None
        with suppress(NoPage):
            # A host with pages of its own is summarised from those, wherever its root leads.
            home = await self._read_capture(url, self._through_redirects(url, self._is_on_host), is_home=True)
            if self._can_start_from(home) or home.visit.outcome is Outcome.PARKED:
                return home
        for stand_in in stand_ins:
            with suppress(NoPage):
                reading = await self._read_capture(url, self._through_redirects(stand_in, None), is_home=False)
                if self._can_start_from(reading) and not reading.visit.refresh:
                    self._stand_in = stand_in
                    return reading
        return home or await self._read_capture(url, self._through_redirects(stand_ins[0], None), is_home=True)

    def _can_start_from(self, reading: Reading) -> bool:
        visit = reading.visit
        leads_nowhere = visit.refresh and not self._is_held(page_key(visit.refresh))
        return visit.outcome in (Outcome.OK, Outcome.NEEDS_SCRIPTS) and not leads_nowhere

    async def _read_capture(self, url: str, capture: Capture, *, is_home: bool) -> Reading:
        await self._intake.wait_for_room()
        reading = await self._intake.read(self._download(url, capture, is_home))
        if capture.is_cut and reading.visit.outcome is Outcome.OK:
            self._cut.add(capture.url)
        # What was never captured must not use up the site's budget.
        visit = reading.visit
        visit.links = [link for link in visit.links if self._is_held(link.key)]
        visit.choice = visit.choice if self._is_held(page_key(visit.choice)) else ""
        visit.editions = {code: each for code, each in visit.editions.items() if self._is_held(page_key(each))}
        return reading

    def _download(self, url: str, capture: Capture, is_home: bool) -> Download:
        record = self._archive.record(capture)
        if not 200 <= (status := status_of(record)) < 300:
            raise status_failure(status)
        fetch = Fetch(url, Outcome.OK, http_status=status, location=capture.url)
        return Download(fetch, content_type_of(record), body_of(record), is_home=is_home)

    def _through_redirects(self, url: str, may_follow: Callable[[str], bool] | None) -> Capture:
        for _ in range(MAX_REDIRECTS + 1):
            capture = self._index.find(url)
            if capture is None or capture.kind == Kind.REVISIT:
                raise NoPage(Outcome.NOT_FOUND, f"the archive does not hold {url}")
            if capture.kind != Kind.REDIRECT:
                return capture
            url = capture.target
            if may_follow and not may_follow(url):
                raise NoPage(Outcome.OUT_OF_SCOPE, f"it redirects out of the site, to {url}")
        raise NoPage(Outcome.REDIRECT_LOOP, "its redirects never end")

    def _is_on_host(self, url: str) -> bool:
        return host_of(url) == self._host

    def _is_held(self, key: str) -> bool:
        if key not in self._held:
            self._held[key] = self._index.holds(key)
        return self._held[key]
