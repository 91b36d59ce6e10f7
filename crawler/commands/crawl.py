"""`scrapy crawl`, with sitegist's one-line errors and exit statuses for the `site` spider.

It is also installed as an entry point, so that the spider is found under any settings module. Other spiders run as
usual, and nothing of sitegist is imported for them.
"""

import argparse
import logging
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from scrapy.commands import crawl
from scrapy.settings import Settings
from scrapy.spiderloader import get_spider_loader

if TYPE_CHECKING:
    from crawler.run.job import Job

_SPIDER_MODULE = "crawler.spider"


class Command(crawl.Command):
    settings: Settings
    _job: "Job | None" = None
    _failure: Exception | None = None  # reported once there is a log

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        if args != ["site"] or self._has_another_site_spider():
            super().process_options(args, opts)
            return
        from crawler.configuration import add_project_settings
        from crawler.overwriting import OutputError
        from crawler.run.job import Job

        add_project_settings(self.settings)  # for its FEEDS, which -o adds to
        super().process_options(args, opts)
        add_project_settings(self.settings)  # for the log level, which -L may have set
        modules = dict.fromkeys([*self.settings.getlist("SPIDER_MODULES"), _SPIDER_MODULE])
        self.settings.set("SPIDER_MODULES", list(modules), priority="cmdline")
        try:
            self._job = Job.from_arguments(opts.spargs)  # its helpers load their libraries while the spider loads
            from crawler.spider import SiteSpider

            SiteSpider.configure(self._job, self.settings)  # before the log file is opened, which must not be an input
        except Exception as error:
            self._failure = error
            # Scrapy starts all the same, and must not fail on the same mistake.
            self.settings.setdict({"ADDONS": {}, "LOG_LEVEL": "INFO"}, priority="cmdline")
            if isinstance(error, OutputError) or not Path(self.settings["LOG_FILE"] or "").parent.is_dir():
                self.settings.set("LOG_FILE", None, priority="cmdline")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if not (self._job or self._failure):
            super().run(args, opts)
            return
        from crawler import launch
        from crawler.outcomes import INTERRUPTED, user_error_status

        logger = logging.getLogger(__name__)
        try:
            if self._failure or not self._job:
                raise cast(Exception, self._failure)
            with self._job as job:
                launch.crawl(job, logger.warning, process=cast(Any, self.crawler_process))
            self.exitcode = job.counts.exit_status
        except KeyboardInterrupt:
            self.exitcode = INTERRUPTED
        except Exception as error:
            if (status := user_error_status(error)) is None:
                raise
            print(f"Error: {error}", file=sys.stderr)
            if self.settings["LOG_FILE"]:  # as under Scrapyd
                logger.error("%s", error)
            self.exitcode = status

    def _has_another_site_spider(self) -> bool:
        """Whether the user's project has a spider of that name, other than ours."""
        if self.settings.getlist("SPIDER_MODULES") in ([], [_SPIDER_MODULE]):
            return False
        loader = get_spider_loader(self.settings)
        return "site" in loader.list() and loader.load("site").__module__ != _SPIDER_MODULE
