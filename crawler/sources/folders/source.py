"""A site's pages for its walk, out of a folder."""

from collections.abc import Callable

from crawler.analysis.download import Download
from crawler.fetching.bodies import TOO_LARGE
from crawler.limits import MAX_PAGE_BYTES
from crawler.outcomes import FetchError, Outcome
from crawler.sources.base import SiteContext
from crawler.sources.folders.files import page_in, read_file
from crawler.sources.folders.folder import Folder
from crawler.sources.saved import SavedSource
from crawler.walk.urls import host_of
from crawler.walk.visit import PageRequest
from storage.records import Fetch


class FolderSource(SavedSource):
    holder = "folder"

    def __init__(self, context: SiteContext, folder: Folder) -> None:
        super().__init__(context, host_of(folder.base))
        self._folder = folder
        self.notes += folder.notes

    def _addresses(self, host: str, most: int) -> list[str]:
        return self._folder.addresses()[:most]

    def _saved_as(self, url: str, key: str) -> str:
        page = self._folder.find(url)
        return page.url if page else ""

    def _download(self, request: PageRequest, url: str, may_follow: Callable[[str], bool] | None) -> Download:
        if not (page := self._folder.find(url)):
            raise FetchError(Outcome.NOT_FOUND, f"the folder does not hold {url}")
        try:
            content_type, body = page_in(page.file, read_file(self._folder.root, page.file, MAX_PAGE_BYTES + 1))
        except OSError as error:
            raise FetchError(Outcome.ERROR, f"its file cannot be read: {error.strerror}") from None
        if len(body) > MAX_PAGE_BYTES:
            raise FetchError(Outcome.TOO_LARGE, TOO_LARGE)
        fetch = Fetch(request.url, Outcome.OK, location=page.url)
        return Download(fetch, content_type, body, None, request.is_home, request.is_probe)
