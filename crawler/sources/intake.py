"""Sends each fetched answer to a worker to be parsed, and then to the item pipelines."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from crawler.analysis import steps
from crawler.analysis.download import Download, Reading
from crawler.analysis.sitemaps import Sitemap, read_sitemap
from crawler.fetching.pace import Backlog
from crawler.items import FetchedPage, PageBatch
from crawler.limits import LARGE_SITEMAPS_AT_A_TIME, PAGE_SECONDS
from crawler.outcomes import NoPage
from crawler.workers.batcher import Batcher
from crawler.workers.pool import Pool, analysis_failure

PAGES_FOR_ONE_WORKER = 40  # with fewer than these, a second worker costs more to start than it saves


class Intake:
    def __init__(self, workers: Pool, backlog: Backlog, process: Callable[[PageBatch], Awaitable[None]]) -> None:
        self._workers, self._backlog, self._process = workers, backlog, process
        self._pages_read = 0
        self._next_in = asyncio.Lock()
        self.large_sitemaps = asyncio.Semaphore(LARGE_SITEMAPS_AT_A_TIME)
        # A walk waits for what is read, but not for what is stored.
        self._reading = Batcher(self._read_batch, size=32, lanes=workers.size + 1, linger=0.003)
        self._storing = Batcher(self._store_batch, size=96, lanes=workers.size, linger=0.02)

    async def wait_for_room(self) -> None:
        """For pages that no pace holds back. They go in one at a time, so each sees the backlog of those before."""
        async with self._next_in:
            await self._backlog.has_room.wait()

    async def read(self, download: Download) -> Reading:
        """Raises `NoPage` if the page crashes or hangs its worker."""
        size = len(download.body or b"")
        self._backlog.add(size)
        try:
            reading = await self._reading.submit(download)
        finally:
            self._backlog.add(-size)
        if isinstance(reading, NoPage):
            raise reading
        return reading

    async def read_sitemap(self, url: str, body: bytes, folder_url: str, unread: str) -> Sitemap:
        self._backlog.add(len(body))
        try:
            return await self._workers.run(read_sitemap, url, body, folder_url, unread, seconds=PAGE_SECONDS)
        except Exception as error:  # as with a page, whatever it sets off costs no more than itself
            raise analysis_failure(error) from None
        finally:
            self._backlog.add(-len(body))

    def store(self, page: FetchedPage) -> asyncio.Future[None]:
        size = len(page.parsed or b"") + len(page.fetch.html or b"")
        self._backlog.add(size)
        stored = self._storing.submit(page)
        stored.add_done_callback(lambda _: self._backlog.add(-size))
        return stored

    def close(self) -> None:
        self._reading.cancel()
        self._storing.cancel()

    async def _read_batch(self, downloads: list[Download]) -> Sequence[Reading | NoPage]:
        self._pages_read += len(downloads)
        if self._pages_read > PAGES_FOR_ONE_WORKER:
            self._workers.grow()
        return await self._workers.map(steps.read_downloads, downloads)

    async def _store_batch(self, pages: list[FetchedPage]) -> list[None]:
        await self._process(PageBatch(pages))
        return [None] * len(pages)
