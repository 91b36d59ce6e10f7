"""What every source of pages does: it answers the walk, and sends each page on to be stored."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from crawler.analysis.download import ParsedPage
from crawler.items import PageItem, PendingPage
from crawler.outcomes import Outcome
from crawler.sources.outbox import Outbox
from crawler.sources.parser import PageParser
from crawler.walk.links import Link
from crawler.walk.visit import PageRequest, Visit
from crawler.workers.pool import analysis_failure
from storage.records import Fetch


@dataclass(frozen=True)
class SiteContext:
    """What a source is given to work with, for one site."""

    site: int  # its number in the database
    outbox: Outbox
    parser: PageParser
    save: Callable[[int, Fetch], asyncio.Future[None]]


class PageSource(ABC):
    is_remote = False

    def __init__(self, context: SiteContext) -> None:
        self._context, self._parser, self._session = context, context.parser, context.outbox.site
        self._storing: dict[asyncio.Future[None], int] = {}  # with their bytes in the backlog
        self.notes: list[str] = []  # what a reader of the summary should know of where its pages came from

    async def visit(self, request: PageRequest) -> Visit:
        try:
            return await self._visit(request)
        except Exception as error:  # whatever a page sets off, it costs that page only
            error.__traceback__ = None  # it is in a cycle with the request, which would wait for the collector
            failure = analysis_failure(error)
            fetch = Fetch(request.url, failure.outcome, failure.reason, failure.http_status)
            return self._store(request, ParsedPage(fetch, Visit(request.url, failure.outcome, failure.reason)))

    def final_notes(self) -> list[str]:
        return self.notes

    async def all_stored(self) -> None:
        await asyncio.gather(*self._storing)

    @abstractmethod
    async def sitemap_links(self, folder_url: str) -> list[Link]: ...

    @abstractmethod
    async def _visit(self, request: PageRequest) -> Visit:
        """Get the page and `_store` it. Raises `FetchError`."""

    def _store(self, request: PageRequest, parsed: ParsedPage) -> Visit:
        """A page of the site goes through the item pipelines. A failure or a notice is saved as it is."""
        context, fetch, backlog = self._context, parsed.fetch, self._session.backlog
        fetch.depth = request.depth
        if fetch.outcome == Outcome.OK and not request.is_probe:
            stored = asyncio.get_running_loop().create_future()
            context.outbox.put(PageItem.of(PendingPage(context.site, fetch, parsed.unclassified, context.save, stored)))
        else:
            stored = context.save(context.site, fetch)
        backlog.add(size := len(fetch.analysis or b"") + len(fetch.html or b"") + parsed.body_size)
        self._storing[stored] = size
        stored.add_done_callback(self._on_stored)
        return parsed.visit

    def _on_stored(self, stored: asyncio.Future[None]) -> None:
        self._session.backlog.add(-self._storing.pop(stored))
