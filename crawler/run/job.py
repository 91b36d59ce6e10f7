"""One run of a crawl: its targets, its database and its helper processes. Nothing here needs Scrapy."""

import logging
import os
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple, Protocol, Self

from crawler.analysis import steps
from crawler.exits import INTERRUPTED, exit_status
from crawler.fetching.proxies import environment_proxies
from crawler.lists import BadLine
from crawler.options import Options
from crawler.run import ledger
from crawler.run.targets import Target, Targets, unlisted_notice
from crawler.sources.rendering.program import check_browser
from crawler.workers.pool import Pool
from crawler.workers.process import Arguments, Result
from storage.records import Listing, Row, WaitingSite

logger = logging.getLogger(__name__)

LISTINGS_AT_A_TIME = 5000
MOST_WORKERS = 3  # one event loop cannot keep more busy


@dataclass
class Tally:
    """How far a run is. A row with an unusable address counts as a site that failed."""

    sites: int = 0
    done: int = 0
    ok: int = 0
    pages: int = 0  # stored since this process began
    older: int = 0  # sites whose archive is older than their stored summary
    narrower: int = 0  # sites whose stored crawl has given way to a smaller one, as the options asked
    has_damaged_archive: bool = False
    resumed: bool = False
    finished: bool = False

    @property
    def exit_status(self) -> int:
        return exit_status(self.ok, self.sites + self.has_damaged_archive) if self.finished else INTERRUPTED

    def warnings(self) -> Iterator[str]:
        if self.older:
            yield (
                f"For {_sites(self.older)} the archive is older than the stored summary, which stays. "
                "To summarise the archive, name another database."
            )
        if self.narrower:
            yield f"For {_sites(self.narrower)} this smaller crawl has replaced a larger one, as its options ask."


class Helpers(NamedTuple):
    """The processes that write to the database, and those that analyse."""

    database: Pool
    workers: Pool

    @classmethod
    def start(cls, workers: int | None) -> Self:
        helpers = cls(Pool(1, *ledger.PRELOADED), Pool(workers or min(_cores(), MOST_WORKERS), *steps.PRELOADED))
        helpers.workers.prepare(steps.load_models)
        return helpers


class Crawling(Protocol):
    """What the spider lends a job, to take sites from their seeds to their stored endings."""

    async def crawl(self, site: WaitingSite) -> None: ...

    async def crawl_all(self, sites: AsyncIterator[WaitingSite]) -> None: ...

    def close(self) -> None: ...


class Job:
    """Create it as early as possible: its helpers load their libraries while the caller goes on."""

    def __init__(
        self, targets: Sequence[Target], options: Options, db: str = "", shared: Helpers | None = None
    ) -> None:
        if options.render:
            check_browser(options)
        self.options = options
        self.targets = Targets(targets, options)
        # Refuse an unusable proxy now, unless the run may need none. Then each site that does need it fails.
        if not (options.proxy or options.allow_private or self.targets.are_local):
            environment_proxies()
        self.tally = Tally()
        self.failure: Exception | None = None  # what ended the run early
        self._db = db
        self._run = 0
        self._warn: Callable[[str], None] = logger.warning
        self._database, self.workers = shared or Helpers.start(options.workers)

    def begin(self, on_bad_line: Callable[[BadLine | str], None] = logger.warning) -> None:
        """Store the rows of all targets, as a new run or as the unfinished run of the same command."""
        batches = _in_batches(self.targets.listings(on_bad_line))
        first = next(batches, [])  # a list that cannot be read fails here, before the database is touched
        run = self._database.call(ledger.begin_run, self._db, self.targets.run_key, self.targets.label)
        self._run, self._warn, rows = run.id, on_bad_line, 0
        for batch in chain([first], batches):
            self._database.call(ledger.add_listings, self._db, run.id, batch)
            rows += len(batch)
        if unlisted := self._database.call(ledger.close_listings, self._db, run.id, rows, self.targets.whole_files):
            on_bad_line(unlisted_notice(unlisted))
        progress = self._database.call(
            ledger.skip_recent, self._db, run.id, self.options.max_age, self.options.coverage()
        )
        unusable = progress.unusable
        self.tally = Tally(progress.sites + unusable, progress.done + unusable, progress.ok, resumed=run.resumed)
        self.tally.has_damaged_archive = bool(self.targets.archive and self.targets.archive.is_damaged)
        if progress.sites - progress.done > 1:
            self.workers.grow()

    async def perform(self, sites: Crawling) -> None:
        """What the spider does for this job. A queue's worker replaces it, to take sites as they come."""
        await sites.crawl_all(self.waiting_sites())
        progress = await self.record(ledger.finish_run)
        # Another process with the same command may have done some of the sites.
        self.tally.done, self.tally.ok = progress.done + progress.unusable, progress.ok
        for warning in self.tally.warnings():
            self._warn(warning)

    async def record(self, function: Callable[[str, int, *Arguments], Result], *arguments: *Arguments) -> Result:
        """Call one of the `ledger` functions for this run."""
        return await self._database.run(function, self._db, self._run, *arguments)

    async def waiting_sites(self) -> AsyncIterator[WaitingSite]:
        after = -1
        while sites := await self.record(ledger.waiting_sites, after):
            for site in sites:
                yield site
            after = sites[-1].position

    def rows(self) -> Iterator[Row]:
        """A row for each row of the targets, in their order."""
        while rows := self._database.call(ledger.next_rows, self._db, self._run):
            yield from rows

    def close(self) -> None:
        self.workers.close()
        try:
            if self.tally.finished:  # otherwise the helper may be busy, and SQLite recovers by itself
                self._database.call(ledger.close, self._db)
        finally:
            self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _in_batches(listings: Iterator[Listing]) -> Iterator[list[Listing]]:
    while batch := list(islice(listings, LISTINGS_AT_A_TIME)):
        yield batch


def _sites(number: int) -> str:
    return "1 site" if number == 1 else f"{number:,} sites"


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
