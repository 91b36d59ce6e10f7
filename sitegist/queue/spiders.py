"""A worker's spiders. It keeps one `SiteSpider` open for each run that it is working on."""

import asyncio
import logging

import msgspec
from scrapy.crawler import AsyncCrawlerProcess

from crawler.addresses import Seed
from crawler.options import OptionError, Options
from crawler.outcomes import Outcome
from crawler.overwriting import OutputError
from crawler.run import store_calls
from crawler.run.job import CrawlsSites, Helpers, Job
from crawler.run.targets import Targets
from crawler.spider import SiteSpider, StartError
from sitegist.logins import LoginsMissingError
from sitegist.queue.records import SiteTask
from storage.records import CrawlResult, WaitingSite

logger = logging.getLogger(__name__)


class WorkerSetupError(Exception):
    """This worker lacks something that a whole run needs. It exits, rather than fail every site."""


class TaskTargets(Targets):
    """Takes each open site's address from its task, since a worker does not read the lists."""

    def __init__(self, options: Options) -> None:
        super().__init__([], options)
        self.open: dict[int, tuple[Seed, SiteTask]] = {}

    def seed_of(self, site: WaitingSite) -> Seed:
        return self.open[site.site][0]

    def permits_of(self, site: WaitingSite) -> frozenset[tuple[str, int]]:
        return self.open[site.site][1].permits


class QueuedJob(Job):
    """A worker's part of a run. Its spider stays open and crawls the sites that it is given."""

    targets: TaskTargets

    def __init__(self, run: int, options: Options, db: str, helpers: Helpers) -> None:
        super().__init__([], options, db, helpers)
        self._run, self.targets = run, TaskTargets(options)
        self._sites: CrawlsSites | None = None
        self._spider_ready = asyncio.Event()  # also set if the spider fails to start
        self.ended = asyncio.Event()
        self.crawls: set[asyncio.Task[object]] = set()

    async def perform(self, sites: CrawlsSites) -> None:
        self._sites = sites
        self._spider_ready.set()
        try:
            await self.ended.wait()
        finally:
            if not (self.ended.is_set() or self.failure):
                self.failure = WorkerSetupError("Scrapy has closed the spider, as a setting or a component asked.")
            self.end()
            sites.close()

    def on_spider_done(self, crawl: asyncio.Task[None]) -> None:
        if not crawl.cancelled() and (error := crawl.exception()):
            self.failure = WorkerSetupError(f"Cannot start the spider: {error!r}")
        self.end()

    def end(self) -> None:
        self.ended.set()
        self._spider_ready.set()
        for crawl in self.crawls:
            crawl.cancel()

    async def crawl(self, task: SiteTask, seed: Seed) -> None:
        """Crawl one site. If the spider closes first, raise the error that closed it."""
        self.targets.open[task.site] = seed, task
        crawl = asyncio.create_task(self._crawl(task.waiting_site()))
        self.crawls.add(crawl)
        try:
            await asyncio.wait([crawl])
        finally:
            crawl.cancel()
            self.crawls.discard(crawl)
            self.targets.open.pop(task.site, None)
        if crawl.cancelled() or not crawl.result():
            if isinstance(self.failure, StartError):
                raise WorkerSetupError(self.failure)
            raise self.failure or RuntimeError("the spider ended early")

    async def _crawl(self, site: WaitingSite) -> bool:
        await self._spider_ready.wait()
        if self._sites is None:
            return False
        await self._sites.crawl(site)
        return True


class SpiderPool:
    def __init__(self, process: AsyncCrawlerProcess, db: str, helpers: Helpers, open_sites: int) -> None:
        self._process, self._db, self._helpers, self._open_sites = process, db, helpers, open_sites
        self._jobs: dict[bytes, QueuedJob] = {}

    @property
    def are_idle(self) -> bool:
        return not any(job.crawls for job in self._jobs.values())

    async def crawl(self, task: SiteTask, *, isolated: bool) -> None:
        """Crawl a site and store the result. An `isolated` site gets a spider that no other site can crash."""
        try:
            seed = task.seed()
        except LoginsMissingError as error:
            await self.give_up(task, str(error))
            return
        key = msgspec.json.encode((task.run, task.options, isolated))
        if (job := self._jobs.get(key)) is None or job.ended.is_set():
            job = self._jobs[key] = self._open(task)
        await job.crawl(task, seed)

    async def give_up(self, task: SiteTask, reason: str) -> None:
        result = CrawlResult(Outcome.ERROR, reason)
        await self._helpers.database.run(store_calls.fail_site, self._db, task.run, task.site, result)
        logger.warning("%s has no summary (%s): %s", task.url, result.status, reason)

    def close_idle(self) -> None:
        for key in [key for key, job in self._jobs.items() if not job.crawls]:
            self._jobs.pop(key).end()

    def _open(self, task: SiteTask) -> QueuedJob:
        try:
            job = QueuedJob(task.run, task.crawl_options(self._open_sites), self._db, self._helpers)
            SiteSpider.configure(job, self._process.settings)
        except (LoginsMissingError, OptionError, OutputError) as error:
            what = "use the proxy" if isinstance(error, LoginsMissingError) else "crawl as the queue asks"
            raise WorkerSetupError(f"Cannot {what}: {error}") from None
        self._process.crawl(SiteSpider, job).add_done_callback(job.on_spider_done)
        return job
