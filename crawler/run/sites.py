"""Crawls sites from their seeds to their stored results, a bounded number at a time."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterator
from typing import Any
from weakref import WeakValueDictionary

from msgspec.structs import replace
from scrapy import Spider

from crawler.analysis import steps
from crawler.fetching.session import Backlog, SiteSession
from crawler.limits import SUMMARY_SECONDS
from crawler.outcomes import Outcome
from crawler.run import store_calls
from crawler.run.job import Job
from crawler.sources.base import PageSource, SiteContext
from crawler.sources.folders.source import FolderSource
from crawler.sources.outbox import Outbox
from crawler.sources.parser import PageParser
from crawler.sources.rendering.renderer import Renderer
from crawler.sources.rendering.source import RenderingSource
from crawler.sources.web import StoredPages, WebSource
from crawler.walk.result import WalkResult
from crawler.walk.site import walk_site
from crawler.workers.pool import analysis_failure
from storage.records import FAILURES, GIST, CrawlResult, WaitingSite

logger = logging.getLogger(__name__)

LOOK_AHEAD = 2000  # sites that may queue for a busy host while those behind them in the list go ahead


class SiteCrawler:
    def __init__(self, spider: Spider, job: Job, backlog: Backlog, output: "asyncio.Queue[Any]") -> None:
        """`output` is what the spider's `start` yields."""
        self._spider, self._job, self._backlog, self._output = spider, job, backlog, output
        self._parser = PageParser(job.workers, backlog, classify=job.classifies_while_parsing)
        self._renderer = Renderer(spider.crawler, job.options) if job.options.render else None
        self._open_sites = asyncio.Semaphore(job.options.open_sites)
        self._on_host: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    async def crawl_all(self, sites: AsyncIterator[WaitingSite]) -> None:
        """Only a failure of the database ends this early."""
        started = asyncio.Semaphore(self._job.options.open_sites + LOOK_AHEAD)
        try:
            async with asyncio.TaskGroup() as tasks:
                async for site in sites:
                    await started.acquire()
                    async with self._open_sites:  # read no further into the list until a site can be opened
                        tasks.create_task(self.crawl(site)).add_done_callback(lambda _: started.release())
                    await asyncio.sleep(0)
        finally:
            self.close()

    def close(self) -> None:
        self._parser.close()

    async def crawl(self, site: WaitingSite) -> None:
        """Walk a site, summarise it, store the result, and emit its rows."""
        job = self._job
        # Sites that share a host share its pace. Opening them all would crowd out others and use up their time.
        on_host = self._on_host.setdefault(site.host, asyncio.Semaphore(job.options.per_host + 1))
        async with on_host, self._open_sites:
            with job.workers.scheduler.walking():
                walk = await self._walk(site)
            result = replace(await self._summarize(site, walk), archived_at=walk.archived_at)
            stored = await job.call(store_calls.finish_site, site.site, result, walk, job.options)
        job.count(site, stored)
        for row in stored.rows:
            self._output.put_nowait(row.as_item())
        self._spider.crawler.stats.inc_value(f"sites/{stored.status}")
        if stored.status != Outcome.OK:
            logger.warning("%s failed (%s): %s", site.url, stored.status, stored.reason)
        elif not stored.is_older:
            logger.info("%s: %s", site.url, "; ".join(item.phrase for item in result.summary.lists[GIST]))

    async def _walk(self, site: WaitingSite) -> WalkResult:
        job, archive = self._job, self._job.targets.archive
        seed = job.targets.seed_of(site)
        session = SiteSession(self._spider.crawler, job.options, self._backlog, seed, job.targets.permits_of(site))
        context = SiteContext(site.site, Outbox(session, self._spider, self._output), self._parser, job.save)
        source: PageSource
        if folder := job.targets.folders.get(site.key):
            source, known, archived_at = FolderSource(context, folder), list[str](), None
        elif archive and archive.index.has_site(site.key):
            from crawler.sources.archives.source import ArchiveSource  # warcio is slow to import

            source = archived = ArchiveSource(context, site.host, archive)
            known, archived_at = [], archived.captured_at
        else:
            (source, known), archived_at = await self._web_source(context), None
        try:
            walk = await walk_site(seed.attempts, source, job.options, session.deadline, known)
        except Exception as error:
            logger.debug("The crawl of %s failed", seed.address, exc_info=True)
            walk = WalkResult(Outcome.ERROR, analysis_failure(error).reason)
        finally:
            session.close()
            context.outbox.close()
        await source.all_stored()
        return replace(walk, notes=walk.notes + source.final_notes(), archived_at=archived_at)

    async def _web_source(self, context: SiteContext) -> tuple[WebSource, list[str]]:
        """The source, and the addresses of the pages behind the site's stored summary."""
        job, site = self._job, context.site
        so_far, last_good = await job.call(store_calls.earlier_fetches, site)
        stored = StoredPages(so_far, last_good, lambda digest: job.call(store_calls.stored_body, site, digest))
        source = RenderingSource(context, stored, self._renderer) if self._renderer else WebSource(context, stored)
        context.outbox.site.deadline = asyncio.timeout(job.options.time_budget)
        return source, [fetch.url for fetch in last_good if fetch.outcome == Outcome.OK]

    async def _summarize(self, site: WaitingSite, walk: WalkResult) -> CrawlResult:
        if not walk.pages and walk.outcome is not Outcome.NEEDS_SCRIPTS:
            return CrawlResult(walk.outcome, walk.reason, outcomes=walk.others)
        fetches, options = await self._job.call(store_calls.saved_fetches, site.site), self._job.options
        for part in _attempts(walk):
            try:
                result = await self._job.workers.run_later(
                    len(part.pages), steps.summarize_site, part, fetches, options.language, seconds=SUMMARY_SECONDS
                )
                return replace(result, coverage=options.coverage(part.stopped_by, len(part.pages)))
            except Exception as error:
                logger.debug("The summary of %s failed", site.url, exc_info=True)
                reason = analysis_failure(error).reason
        return CrawlResult(Outcome.ERROR, reason, walk.home_url, outcomes=walk.others)


def _attempts(walk: WalkResult) -> Iterator[WalkResult]:
    """The walk, and then ever fewer of its pages, since one page or the site's size may break the summary."""
    yield walk
    yield walk  # its worker may have been killed from outside
    count = len(walk.pages)
    while count > 1:
        count = max(1, count // 4)
        stop = f"the analysis of all {len(walk.pages)} pages failed, so only the first {count} were used"
        yield replace(walk, pages=walk.pages[:count], stop=stop, stopped_by=FAILURES)
