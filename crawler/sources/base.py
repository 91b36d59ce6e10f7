"""What every source of pages does: it answers the walk, and sends each page to be stored."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable

from crawler.analysis.download import Reading
from crawler.items import FetchedPage
from crawler.outcomes import NoPage
from crawler.sources.intake import Intake
from crawler.walk.links import Link
from crawler.walk.visit import Visit
from crawler.workers.pool import analysis_failure
from storage.records import Fetch


class PageSource(ABC):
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
        self._store(reading)
        return reading.visit

    def _store(self, reading: Reading) -> None:
        stored = self._intake.store(FetchedPage(self._site, reading.fetch, reading.parsed))
        self._storing.add(stored)
        stored.add_done_callback(self._storing.discard)

    async def all_stored(self) -> None:
        await asyncio.gather(*self._storing)

    def notes(self) -> list[str]:
        """What a reader of the summary should know of where its pages came from."""
        return []

    @abstractmethod
    async def sitemap_links(self, folder_url: str) -> list[Link]: ...

    @abstractmethod
    async def _read(self, url: str, may_follow: Callable[[str], bool] | None) -> Reading: ...
