"""The `site` spider: `scrapy crawl site -a url=https://example.org`, or `-a list=sites.csv`."""

import asyncio
import inspect
from collections.abc import AsyncIterator, Mapping
from typing import Any, Self, cast

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import Response
from scrapy.settings import BaseSettings, Settings
from twisted.python.failure import Failure

from crawler.configuration import (
    add_project_settings,
    checked_settings,
    lift_downloader_limits,
    options_in,
    without_effect,
)
from crawler.fetching.failures import component_failure, download_failure
from crawler.fetching.resolver import CheckedResolver
from crawler.fetching.session import Backlog, SiteSession
from crawler.items import PageItem
from crawler.options import described_options
from crawler.run.job import TARGET_ARGUMENTS, Job
from crawler.run.outputs import check_scrapy_outputs
from crawler.run.sites import SiteCrawler
from crawler.sources.outbox import drop_unless_passed

# These are not in `custom_settings`, where a subclass with settings of its own would lose them.
COMPONENTS: dict[str, Any] = {
    "DOWNLOADER": "crawler.downloader.SiteDownloader",
    "DOWNLOADER_MIDDLEWARES_BASE": {
        "crawler.middlewares.guard.GuardMiddleware": 50,
        "crawler.middlewares.robotstxt.RobotsTxtMiddleware": 100,
        "crawler.middlewares.headers.LoginMiddleware": 300,
        "crawler.middlewares.headers.RevalidationMiddleware": 350,
        "scrapy.downloadermiddlewares.defaultheaders.DefaultHeadersMiddleware": 400,
        "scrapy.downloadermiddlewares.useragent.UserAgentMiddleware": 500,
        "crawler.middlewares.retry.RetryMiddleware": 550,
        "crawler.middlewares.retry.IntermediateCertificateMiddleware": 560,
        "crawler.middlewares.redirect.RedirectMiddleware": 600,
        "crawler.middlewares.cookies.CookiesMiddleware": 700,
        "crawler.middlewares.proxy.HttpProxyMiddleware": 750,
        "scrapy.downloadermiddlewares.stats.DownloaderStats": 850,
        "scrapy.downloadermiddlewares.httpcache.HttpCacheMiddleware": 900,
        "crawler.middlewares.body.BodyMiddleware": 950,  # it sees a response before the cache does
        "crawler.middlewares.pace.PaceMiddleware": 990,  # a cached response does not wait
    },
    "SPIDER_MIDDLEWARES_BASE": {"crawler.sources.outbox.DroppedOutputMiddleware": -1000},
    "ITEM_PIPELINES_BASE": {
        "crawler.pipelines.LengthPipeline": 10,
        "crawler.pipelines.NarrativePipeline": 20,
        "crawler.pipelines.StorePipeline": 30,
    },
    "ITEM_PROCESSOR": "crawler.pipelines.PipelineRouter",
    "EXTENSIONS_BASE": {
        "scrapy.extensions.corestats.CoreStats": 0,
        "scrapy.extensions.logcount.LogCount": 0,
        "scrapy.extensions.logstats.LogStats": 0,
        "scrapy.extensions.memusage.MemoryUsage": 0,
        "scrapy.extensions.throttle.AutoThrottle": 0,
        "crawler.extensions.CloseSpider": 0,
        "crawler.extensions.FeedExporter": 0,
    },
}


class StartError(Exception):
    """A user's component has failed on the output of the spider's `start`."""


class SiteSpider(Spider):
    """Walks each site of a job. It yields the sites' requests, a `PageItem` for each page, and each site's rows."""

    name = "site"

    # `from_crawler` sets these, so that a subclass's `__init__` takes only its own arguments.
    job: Job
    _owns_job: bool
    _output: asyncio.Queue[Any]  # for `start` to yield; None ends it

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        add_project_settings(settings)
        settings.setdict(COMPONENTS, priority="spider")
        super().update_settings(settings)
        defaults = {
            "LOG_FORMATTER": "crawler.extensions.QuietLogFormatter",
            "RETRY_EXCEPTIONS": [],  # beside those that `RetryMiddleware` knows
            "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.ScrapyPriorityQueue",  # no request waits in the scheduler
            "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
            "WARN_ON_GENERATOR_RETURN_VALUE": False,
        }
        settings.setdict(defaults, priority="default")

    @classmethod
    def configure(cls, job: Job, settings: Settings) -> None:
        """Give a job the options that the settings stand for. Raises `OptionError` or `OutputError`."""
        if not job.is_configured:
            settings = checked_settings(settings, cls)
            job.configure(options_in(settings))
            check_scrapy_outputs(settings, job.targets.paths, job.db)

    @classmethod
    def split_arguments(cls, arguments: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        """The job's `-a` arguments, and a subclass's own: those that its `__init__` names, and all unknown ones."""
        if cls is SiteSpider:
            return dict(arguments), {}
        options = {name for name, *_ in described_options()}
        named = inspect.signature(cls.__init__).parameters if cls.__init__ is not Spider.__init__ else {}
        ours = (options - set(named)) | set(TARGET_ARGUMENTS)
        for_job = {name: value for name, value in arguments.items() if name.replace("-", "_") in ours}
        return for_job, {name: value for name, value in arguments.items() if name in named or name not in for_job}

    @classmethod
    def from_crawler(cls, crawler: Crawler, job: Job | None = None, **arguments: Any) -> Self:
        """Takes a job that has begun, or else the arguments from which to make one."""
        for_job, own = cls.split_arguments(arguments)
        spider = super().from_crawler(crawler, **own)
        spider.job, spider._owns_job, spider._output = job or Job.from_arguments(for_job), job is None, asyncio.Queue()
        cls.configure(spider.job, crawler.settings)
        if job is None:
            spider.job.begin()
        for warning in without_effect(crawler.settings):
            spider.logger.warning("%s", warning)
        lift_downloader_limits(crawler.settings)
        spider.default_session = SiteSession(crawler, spider.job.options, Backlog())
        crawler.signals.connect(spider._on_spider_error, signals.spider_error)
        crawler.signals.connect(spider._on_item_error, signals.item_error)
        return spider

    default_session: SiteSession  # for requests that belong to no site

    @property
    def has_custom_output(self) -> bool:
        """Whether a subclass or a spider middleware of the user's sees the pages before the pipelines do."""
        return type(self) is not SiteSpider or bool(self.settings["SPIDER_MIDDLEWARES"])

    async def start(self) -> AsyncIterator[Any]:
        """Yields each site's first request, the pages of archives, and the rows."""
        from twisted.internet import reactor  # an import at the top would install the wrong one

        cast(Any, reactor).installNameResolver(CheckedResolver())
        crawling = asyncio.create_task(self._crawl())
        self.job.on_failure = crawling.cancel
        if reader := asyncio.current_task():  # Scrapy cancels this task when it closes the spider
            reader.add_done_callback(lambda _: crawling.cancel())
        while (output := await self._output.get()) is not None:
            yield output
            drop_unless_passed(output)
        if not self.job.counts.finished:
            raise CloseSpider("failed", error=True)
        for row in self.job.other_rows():
            yield row.as_item()
        if not self.job.counts.ok:
            raise CloseSpider("no_summary", error=True)
        # If a pipeline is still busy with a row when this method ends, Scrapy waits for 5 seconds more.
        while not cast(Any, self.crawler.engine.scraper.slot).is_idle():
            await asyncio.sleep(0.005)

    async def parse(self, response: Response) -> AsyncIterator[Request | PageItem]:
        """Hands a page or sitemap to its site's walk. Yields the page's item, and the walk's next requests."""
        if pending := response.meta.get("pending"):
            await pending.complete(response)
            async for output in pending.outbox.output_after(pending):
                yield output

    def on_failure(self, failure: Failure) -> AsyncIterator[Request | PageItem] | Failure:
        """Tells the walk why a request gave no response, and yields its next requests."""
        request = cast(Any, failure).request
        if not (pending := request.meta.get("pending")):
            return failure
        pending.fail(download_failure(cast(Exception, failure.value), request))
        pending.outbox.forget(pending)  # a spider middleware may never read what this returns
        return cast(AsyncIterator[Request | PageItem], pending.outbox.output_after(pending))

    def closed(self, reason: str) -> None:
        counts = self.job.counts
        if reason.startswith(("closespider_", "memusage_")) and not counts.finished:
            self.logger.warning(
                "Stopped by %s with %d of %d sites done. The same command carries on. "
                "To summarise sites from fewer pages, use the option max_pages or max_time.",
                reason,
                counts.done,
                counts.sites,
            )
        if self._owns_job:
            if self.job.failure:
                self.logger.error("%s", self.job.failure)
            self.job.close()

    async def _crawl(self) -> None:
        try:
            await self.job.perform(SiteCrawler(self, self.job, self.default_session.backlog, self._output))
            self.job.counts.finished = True
        except Exception as error:
            self.job.fail(error.exceptions[0] if isinstance(error, ExceptionGroup) else error)
        finally:
            self._output.put_nowait(None)

    def _on_spider_error(self, failure: Failure, response: Response | Failure | None) -> None:
        error = component_failure("the spider or its middleware", cast(Exception, failure.value))
        if response is None:  # in `start`, without which no further site can begin
            self.job.fail(StartError(f"The crawl cannot go on, as {error.reason}"))
        elif isinstance(response, Response) and (pending := response.meta.get("pending")):
            pending.drop(error.reason, error.outcome)

    def _on_item_error(self, item: object, failure: Failure) -> None:
        """A row that a pipeline fails on is missing from the feeds, so the run must not pass for a success."""
        if not isinstance(item, PageItem):
            self.job.counts.has_lost_output = True
