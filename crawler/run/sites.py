"""Taking sites from their seeds to their stored endings, a bounded number at a time."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from weakref import WeakValueDictionary

from msgspec.structs import replace
from scrapy.crawler import Crawler

from crawler.addresses import Seed
from crawler.analysis import steps
from crawler.fetching.client import Client
from crawler.fetching.network import Network
from crawler.fetching.session import Session
from crawler.items import PageBatch
from crawler.limits import SUMMARY_SECONDS
from crawler.outcomes import Outcome
from crawler.run import ledger
from crawler.run.job import Job
from crawler.sources.base import PageSource
from crawler.sources.intake import Intake
from crawler.sources.rendering.renderer import Renderer
from crawler.sources.rendering.source import RenderingSource
from crawler.sources.web import StoredPages, WebSource
from crawler.walk.route import Route
from crawler.walk.site import walk_site
from crawler.workers.pool import analysis_failure
from storage.records import FAILURES, GIST, Ending, WaitingSite

logger = logging.getLogger(__name__)

LOOK_AHEAD = 2000  # sites that may queue for a busy host while those behind them in the list go ahead


class SiteCrawler:
    def __init__(self, crawler: Crawler, job: Job, process: Callable[[PageBatch], Awaitable[None]]) -> None:
        self._job = job
        self._network = Network(crawler, job.options)
        self._intake = Intake(job.workers, self._network.paces.backlog, process)
        self._renderer = Renderer(crawler, job.options, self._network.user_agent) if job.options.render else None
        self._window = asyncio.Semaphore(job.options.open_sites)
        self._on_host: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    async def crawl_all(self, sites: AsyncIterator[WaitingSite]) -> None:
        """Only a failure of the database ends this early."""
        started = asyncio.Semaphore(self._job.options.open_sites + LOOK_AHEAD)
        try:
            async with asyncio.TaskGroup() as tasks:
                async for site in sites:
                    await started.acquire()
                    async with self._window:  # read no further into the list while the window is full
                        tasks.create_task(self.crawl(site)).add_done_callback(lambda _: started.release())
                    await asyncio.sleep(0)
        finally:
            self.close()

    def close(self) -> None:
        self._intake.close()

    async def crawl(self, site: WaitingSite) -> None:
        # Sites that share a host share its pace. Opening them all would fill the window and use up their time.
        on_host = self._on_host.setdefault(site.host, asyncio.Semaphore(self._job.options.per_host + 1))
        async with on_host, self._window:
            with self._job.workers.turns.walk():
                route = await self._walk(site)
            ending = replace(await self._conclude(site, route), archived_at=route.archived_at)
            result = await self._job.record(ledger.finish_site, site.site, ending, route, self._job.options)
        tally = self._job.tally
        tally.done += 1
        tally.narrower += result.is_narrower
        if result.ending is None:
            tally.older += 1
            tally.ok += 1
        elif result.ending.status == Outcome.OK:
            tally.ok += 1
            logger.info("%s: %s", site.url, "; ".join(item.phrase for item in ending.lists[GIST]))
        else:
            logger.warning("%s failed (%s): %s", site.url, result.ending.status, result.ending.reason)

    async def _walk(self, site: WaitingSite) -> Route:
        job = self._job
        seed = job.targets.seed_of(site)
        if (archive := job.targets.archive) and archive.index.has_site(site.key):
            from crawler.sources.archives.source import ArchiveSource

            archived = ArchiveSource(site, archive, self._intake)
            route = await self._walk_over(archived, seed, asyncio.timeout(None))
            return replace(route, archived_at=archived.captured_at)
        so_far, last_good = await job.record(ledger.earlier_fetches, site.site)
        deadline = asyncio.timeout(job.options.time_budget)
        client = Client(Session(self._network, seed, job.targets.permits_of(site), deadline))
        stored = StoredPages(so_far, last_good, lambda digest: job.record(ledger.stored_body, site.site, digest))
        source: PageSource
        if self._renderer:
            source = RenderingSource(site.site, client, self._intake, stored, self._renderer)
        else:
            source = WebSource(site.site, client, self._intake, stored)
        known_pages = [fetch.url for fetch in last_good if fetch.outcome == Outcome.OK]
        del so_far, last_good  # the source lets go of each record as it is used
        try:
            return await self._walk_over(source, seed, deadline, known_pages)
        finally:
            client.close()

    async def _walk_over(
        self, source: PageSource, seed: Seed, deadline: asyncio.Timeout, known: Sequence[str] = ()
    ) -> Route:
        try:
            route = await walk_site(seed.attempts, source, self._job.options, deadline, known)
        except Exception as error:
            logger.debug("The crawl of %s failed", seed.address, exc_info=True)
            route = Route(Outcome.ERROR, analysis_failure(error).reason)
        route.notes += source.notes()
        await source.all_stored()
        return route

    async def _conclude(self, site: WaitingSite, route: Route) -> Ending:
        if not route.pages and route.outcome is not Outcome.NEEDS_SCRIPTS:
            return Ending(route.outcome, route.reason, outcomes=route.others)
        fetches = await self._job.record(ledger.saved_fetches, site.site)
        options = self._job.options
        for part in _smaller_and_smaller(route):
            try:
                ending = await self._job.workers.run_later(
                    len(part.pages), steps.conclude_site, part, fetches, options.language, seconds=SUMMARY_SECONDS
                )
                return replace(ending, coverage=options.coverage(part.stopped_by))
            except Exception as error:
                logger.debug("The summary of %s failed", site.url, exc_info=True)
                reason = analysis_failure(error).reason
        return Ending(Outcome.ERROR, reason, route.home_url, outcomes=route.others)


def _smaller_and_smaller(route: Route) -> Iterator[Route]:
    """The routes to summarise until one works, since a page or the site's sheer size may be what breaks the job."""
    yield route
    yield route  # its worker may have been killed from outside
    count = len(route.pages)
    while count > 1:
        count = max(1, count // 4)
        stop = f"the analysis of all {len(route.pages)} pages failed, so only the first {count} were used"
        yield replace(route, pages=route.pages[:count], stop=stop, stopped_by=FAILURES)
