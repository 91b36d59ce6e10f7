"""Parses the pages and sitemaps of all sites in the worker processes."""

import asyncio
from collections.abc import Sequence
from functools import partial

from crawler.analysis import steps
from crawler.analysis.download import Download, ParsedPage
from crawler.analysis.sitemaps import Sitemap, read_sitemap
from crawler.fetching.session import Backlog
from crawler.limits import LARGE_SITEMAPS_AT_A_TIME, PAGE_SECONDS
from crawler.outcomes import FetchError
from crawler.workers.batcher import Batcher
from crawler.workers.pool import Workers, analysis_failure

PAGES_FOR_ONE_WORKER = 40  # with fewer than these, a second worker costs more to start than it saves


class PageParser:
    def __init__(self, workers: Workers, backlog: Backlog, *, classify: bool) -> None:
        self._step = partial(steps.parse_downloads, classify=classify)
        self._workers, self._backlog = workers, backlog
        self._pages_parsed = 0
        self._next_in = asyncio.Lock()
        self._batcher = Batcher(
            self._parse_batch, size=32, concurrency=workers.size + 1, linger=workers.scheduler.linger
        )
        self.large_sitemaps = asyncio.Semaphore(LARGE_SITEMAPS_AT_A_TIME)

    async def wait_for_room(self) -> None:
        """Wait until the backlog has room. Pages from archives call this one at a time, as no delay slows them."""
        async with self._next_in:
            await self._backlog.has_room.wait()

    async def parse(self, download: Download) -> ParsedPage:
        """Raises `FetchError` if the page crashes or hangs its worker."""
        size = len(download.body or b"")
        self._backlog.add(size)
        try:
            parsed = await self._batcher.submit(download)
        finally:
            self._backlog.add(-size)
        if isinstance(parsed, FetchError):
            raise parsed
        return parsed

    async def parse_sitemap(self, url: str, body: bytes, folder_url: str, unread: str) -> Sitemap:
        self._backlog.add(len(body))
        try:
            return await self._workers.run(read_sitemap, url, body, folder_url, unread, seconds=PAGE_SECONDS)
        except Exception as error:  # as with a page, whatever it sets off costs no more than itself
            raise analysis_failure(error) from None
        finally:
            self._backlog.add(-len(body))

    def close(self) -> None:
        self._batcher.cancel()

    async def _parse_batch(self, downloads: list[Download]) -> Sequence[ParsedPage | FetchError]:
        self._pages_parsed += len(downloads)
        if self._pages_parsed > PAGES_FOR_ONE_WORKER:
            self._workers.grow()
        return await self._workers.map(self._step, downloads)
