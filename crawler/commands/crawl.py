"""`scrapy crawl`, with sitegist's one-line errors and exit statuses."""

import argparse
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from scrapy.commands import crawl
from scrapy.settings import Settings

from crawler.addresses import AddressError
from crawler.exits import FAILURE, INTERRUPTED, WRONG_CALL
from crawler.launch import tune_process
from crawler.lists import ListError
from crawler.options import OptionError
from crawler.overwriting import OutputError
from crawler.run.arguments import job_from_arguments
from crawler.run.job import Job
from crawler.workers.process import HelperLost
from storage import StoreError


class Command(crawl.Command):
    settings: Settings
    _job: Job | None = None
    _failure: Exception | None = None

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        if opts.loglevel:
            self.settings.set("LOG_LEVELS", {"scrapy": opts.loglevel}, priority="cmdline")
        if args == ["site"]:
            # The job's helpers start here, and load their libraries while Scrapy loads the spider.
            try:
                self._job = job_from_arguments(opts.spargs, self.settings)
            except OutputError as error:
                self._failure = error
                self.settings.set("LOG_FILE", None, priority="cmdline")  # which may be the file that was refused
            except Exception as error:
                self._failure = error  # told once there is a log
            tune_process()

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        with self._plain_errors():
            if self._failure:
                raise self._failure
            if self._job is None:
                super().run(args, opts)
                return
            with self._job as job:
                job.begin()
                opts.spargs = {"job": job}
                super().run(args, opts)
            if job.failure:
                raise job.failure
            self.exitcode = self.exitcode or job.tally.exit_status

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except (AddressError, OptionError, OutputError, ListError, StoreError, HelperLost) as error:
            print(f"Error: {error}", file=sys.stderr)
            if self.settings["LOG_FILE"]:  # as under Scrapyd
                logging.getLogger(__name__).error("%s", error)
            self.exitcode = WRONG_CALL if isinstance(error, AddressError | OptionError | OutputError) else FAILURE
        except KeyboardInterrupt:
            self.exitcode = INTERRUPTED
