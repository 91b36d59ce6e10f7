"""`scrapy crawl`, with sitegist's one-line errors and exit statuses for the `site` spider and its subclasses.

It is also installed as an entry point, so that the spider is found under any settings module. Other spiders run as
usual, and nothing of sitegist is imported for them.
"""

import argparse
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, cast

from scrapy.commands import crawl
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings
from scrapy.spiderloader import get_spider_loader
from scrapy.utils.log import configure_logging

if TYPE_CHECKING:
    from crawler.run.job import Job

logger = logging.getLogger(__name__)

_SPIDER_MODULE = "crawler.spider"


class Command(crawl.Command):
    settings: Settings
    _job: "Job | None" = None

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        if args != ["site"]:
            super().process_options(args, opts)
            return
        from crawler.configuration import add_project_settings, mistakes_in_settings
        from crawler.run.job import Job

        with self._errors_in_one_line(has_log=False):
            with mistakes_in_settings():
                is_ours = not self._has_another_site_spider()
            if is_ours:
                add_project_settings(self.settings)  # for its FEEDS, which -o adds to
            super().process_options(args, opts)
            if not is_ours:
                return
            add_project_settings(self.settings)  # for the log level, which -L may have set
            modules = dict.fromkeys([*self.settings.getlist("SPIDER_MODULES"), _SPIDER_MODULE])
            self.settings.set("SPIDER_MODULES", list(modules), priority="cmdline")
            self._job = Job.from_arguments(opts.spargs)  # its helpers load their libraries while the spider loads
            from crawler.spider import SiteSpider

            SiteSpider.configure(self._job, self.settings)  # before the log file is opened, which must not be an input
            with mistakes_in_settings():
                get_spider_loader(self.settings)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if not self._job:
            if len(args) == 1 and self._is_subclass(args[0]):
                self._run_subclass(args[0], opts.spargs)
            else:
                super().run(args, opts)
            return
        from crawler import launch

        with self._errors_in_one_line(has_log=True), self._job as job:
            launch.crawl(job, logger.warning, process=cast(Any, self.crawler_process))
        self.exitcode = job.counts.exit_status

    def _is_subclass(self, name: str) -> bool:
        process, ours = self.crawler_process, sys.modules.get(_SPIDER_MODULE)
        if not (ours and isinstance(process, AsyncCrawlerProcess) and name in process.spider_loader.list()):
            return False
        return issubclass(process.spider_loader.load(name), ours.SiteSpider)

    def _run_subclass(self, name: str, arguments: dict[str, Any]) -> None:
        """It makes its own job, since its `from_crawler` may add to the arguments."""
        from crawler.outcomes import FAILURE, INTERRUPTED

        process = cast(AsyncCrawlerProcess, self.crawler_process)
        with self._errors_in_one_line(has_log=True):
            crawling = process.crawl(crawler := process.create_crawler(name), **arguments)
            process.start()
            if not crawling.done() or crawling.cancelled():
                sys.exit(INTERRUPTED)
            crawling.result()
        job = cast(Any, crawler.spider).job
        self.exitcode = FAILURE if job.failure else job.counts.exit_status

    @contextmanager
    def _errors_in_one_line(self, *, has_log: bool) -> Iterator[None]:
        """End the command on an error that is meant for users. It also goes to any log file, as under Scrapyd."""
        from crawler.outcomes import INTERRUPTED, user_error_status
        from crawler.overwriting import OutputError

        try:
            yield
        except KeyboardInterrupt:
            sys.exit(INTERRUPTED)
        except Exception as error:
            if (status := user_error_status(error)) is None:
                raise
            print(f"Error: {error}", file=sys.stderr)
            if (log := self.settings["LOG_FILE"]) and not isinstance(error, OutputError):
                with suppress(OSError, TypeError):
                    if not has_log:  # the other settings for the log may be the mistake
                        configure_logging({"LOG_FILE": log, "LOG_LEVEL": "ERROR"})
                    logger.error("%s", error)
            if self._job and not has_log:
                self._job.close()
            sys.exit(status)

    def _has_another_site_spider(self) -> bool:
        """Whether the user's project has a spider of that name, other than ours."""
        if self.settings.getlist("SPIDER_MODULES") in ([], [_SPIDER_MODULE]):
            return False
        loader = get_spider_loader(self.settings)
        return "site" in loader.list() and loader.load("site").__module__ != _SPIDER_MODULE
