"""The spiders of a worker: the same as that of `run`, one for each run whose sites are open."""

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
from crawler.spider import SiteSpider
from sitegist.logins import LoginsMissingError
from sitegist.queue.ticket import Ticket
from storage.records import CrawlResult, WaitingSite

logger = logging.getLogger(__name__)


class UnfitError(Exception):
    """This worker lacks something that a whole run needs. It exits, rather than fail every site."""


class TicketTargets(Targets):
    """Knows the open sites from their tickets."""

    def __init__(self, options: Options) -> None:
        super().__init__([], options)
        self.open: dict[int, tuple[Seed, Ticket]] = {}

    def seed_of(self, site: WaitingSite) -> Seed:
        return self.open[site.site][0]

    def permits_of(self, site: WaitingSite) -> frozenset[tuple[str, int]]:
        return self.open[site.site][1].permits


class QueuedJob(Job):
    """A worker's share of a run. Its spider stays open, and crawls the sites that it is handed."""

    targets: TicketTargets

    def __init__(self, run: int, options: Options, db: str, helpers: Helpers) -> None:
        super().__init__([], options, db, helpers)
        self._run, self.targets = run, TicketTargets(options)
        self._sites: CrawlsSites | None = None
        self._settled = asyncio.Event()  # the spider has begun, or never will
        self.ended = asyncio.Event()
        self.crawls: set[asyncio.Task[object]] = set()

    async def perform(self, sites: CrawlsSites) -> None:
        self._sites = sites
        self._settled.set()
        try:
            await self.ended.wait()
        finally:
            self.end()
            sites.close()

    def end(self) -> None:
        self.ended.set()
        self._settled.set()
        for task in self.crawls:
            task.cancel()

    async def crawl(self, ticket: Ticket, seed: Seed) -> None:
        """Raises what ended the spider, if it ends first."""
        self.targets.open[ticket.site] = seed, ticket
        task = asyncio.create_task(self._crawl(ticket.waiting_site()))
        self.crawls.add(task)
        try:
            await asyncio.wait([task])
        finally:
            task.cancel()
            self.crawls.discard(task)
            self.targets.open.pop(ticket.site, None)
        if task.cancelled() or not task.result():
            raise self.failure or RuntimeError("the spider ended early")

    async def _crawl(self, site: WaitingSite) -> bool:
        await self._settled.wait()
        if self._sites is None:
            return False
        await self._sites.crawl(site)
        return True


class Spiders:
    def __init__(self, process: AsyncCrawlerProcess, db: str, helpers: Helpers, open_sites: int) -> None:
        self._process, self._db, self._helpers, self._open_sites = process, db, helpers, open_sites
        self._jobs: dict[bytes, QueuedJob] = {}

    @property
    def are_idle(self) -> bool:
        return not any(job.crawls for job in self._jobs.values())

    async def crawl(self, ticket: Ticket, *, alone: bool) -> None:
        """Take a site to its stored ending. One that is `alone` shares no spider, nor so the failure of one."""
        try:
            seed = ticket.seed()
        except LoginsMissingError as error:
            await self.give_up(ticket, str(error))
            return
        key = msgspec.json.encode((ticket.run, ticket.options, alone))
        if (job := self._jobs.get(key)) is None or job.ended.is_set():
            job = self._jobs[key] = self._open(ticket)
        await job.crawl(ticket, seed)

    async def give_up(self, ticket: Ticket, reason: str) -> None:
        ending = CrawlResult(Outcome.ERROR, reason)
        await self._helpers.database.run(store_calls.fail_site, self._db, ticket.run, ticket.site, ending)
        logger.warning("%s has no summary (%s): %s", ticket.url, ending.status, reason)

    def close_idle(self) -> None:
        for key in [key for key, job in self._jobs.items() if not job.crawls]:
            self._jobs.pop(key).end()

    def _open(self, ticket: Ticket) -> QueuedJob:
        try:
            job = QueuedJob(ticket.run, ticket.crawl_options(self._open_sites), self._db, self._helpers)
            SiteSpider.configure(job, self._process.settings)
        except (LoginsMissingError, OptionError, OutputError) as error:
            what = "use the proxy" if isinstance(error, LoginsMissingError) else "crawl as the queue asks"
            raise UnfitError(f"Cannot {what}: {error}") from None
        self._process.crawl(SiteSpider, job).add_done_callback(lambda _: job.end())
        return job
