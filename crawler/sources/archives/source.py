"""A site's pages for its walk, out of an archive."""

from collections.abc import Callable

from crawler.analysis.download import Download, ParsedPage
from crawler.fetching.failures import status_failure
from crawler.limits import MAX_REDIRECTS
from crawler.outcomes import FetchError, Outcome
from crawler.sources.archives.archive import Archive
from crawler.sources.archives.index import Capture, CaptureKind
from crawler.sources.archives.responses import body_of, content_type_of, status_of
from crawler.sources.base import SiteContext
from crawler.sources.saved import SavedSource
from crawler.walk.scope import check_redirect
from crawler.walk.visit import PageRequest
from storage.records import UNDATED, Fetch


class ArchiveSource(SavedSource):
    holder = "archive"

    def __init__(self, context: SiteContext, host: str, archive: Archive) -> None:
        super().__init__(context, host)
        self._archive, self._index = archive, archive.index
        self.captured_at = self._index.captured_at(host)
        self._cut: dict[str, bool] = {}  # the captures that ended early, and whether each gave a page
        day = "" if self.captured_at == UNDATED else f" of {self.captured_at:%Y-%m-%d}"
        self.notes.append(f"Read from an archive{day}.")

    def final_notes(self) -> list[str]:
        cut = sum(self._cut.values())
        return self.notes + ([f"The archive holds only the beginning of {cut:,} of its pages."] if cut else [])

    def _addresses(self, host: str, most: int) -> list[str]:
        return self._index.pages_of(host, most)

    def _saved_as(self, url: str, key: str) -> str:
        return url if self._index.holds(key) else ""

    async def _read(
        self, request: PageRequest, url: str, may_follow: Callable[[str], bool] | None = None
    ) -> ParsedPage:
        parsed = await super()._read(request, url, may_follow)
        if parsed.fetch.location in self._cut and parsed.visit.outcome is Outcome.OK:
            self._cut[parsed.fetch.location] = True
        return parsed

    def _download(self, request: PageRequest, url: str, may_follow: Callable[[str], bool] | None) -> Download:
        capture = self._through_redirects(url, may_follow)
        record = self._archive.record(capture)
        if not 200 <= (status := status_of(record)) < 300:
            raise status_failure(status)
        if capture.is_cut:
            self._cut.setdefault(capture.url, False)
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
