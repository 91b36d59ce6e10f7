"""`scrapy crawl`, with sitegist's one-line errors and exit statuses."""

import argparse
import logging
import sys

from scrapy.commands import crawl

from crawler.addresses import AddressError
from crawler.launch import tune_process
from crawler.lists import ListError
from crawler.options import OptionError
from crawler.run.job import INTERRUPTED
from crawler.spider import SiteSpider, job_from_arguments
from crawler.workers.process import HelperLost
from storage import StoreError


class Command(crawl.Command):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        if opts.loglevel and self.settings:
            self.settings.set("LOG_LEVELS", {"scrapy": opts.loglevel}, priority="cmdline")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if args != [SiteSpider.name]:
            super().run(args, opts)
            return
        try:
            self.exitcode = self._crawl(args, opts)
        except (AddressError, OptionError, ListError, StoreError, HelperLost) as error:
            print(f"Error: {error}", file=sys.stderr)
            if self.settings and self.settings["LOG_FILE"]:  # as under Scrapyd
                logging.getLogger(__name__).error("%s", error)
            self.exitcode = 2 if isinstance(error, AddressError | OptionError) else 1
        except KeyboardInterrupt:
            self.exitcode = INTERRUPTED

    def _crawl(self, args: list[str], opts: argparse.Namespace) -> int:
        assert self.settings is not None
        with job_from_arguments(opts.spargs, self.settings) as job:
            tune_process()
            job.begin()
            opts.spargs = {"job": job}
            super().run(args, opts)
        if job.failure:
            raise job.failure
        return self.exitcode or job.tally.exit_status
