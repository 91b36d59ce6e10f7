"""One run of a crawl: its targets, its database and its helper processes. Nothing here needs Scrapy."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, Self

from crawler.analysis import steps
from crawler.fetching.proxies import environment_proxies
from crawler.lists import Entry
from crawler.options import OptionError, Options
from crawler.outcomes import INTERRUPTED, Outcome, exit_status
from crawler.run import store_calls
from crawler.run.targets import Target, Targets, Warn, parse_address
from crawler.sources.archives.files import archive_paths
from crawler.sources.folders.names import folder_named, is_folder
from crawler.sources.rendering.program import check_browser
from crawler.workers.batcher import Batcher
from crawler.workers.pool import Pool, Workers, available_cores
from crawler.workers.process import Arguments, Result
from storage.records import Fetch, Listing, Row, Run, WaitingSite

if TYPE_CHECKING:
    from storage.runs import Runs

logger = logging.getLogger(__name__)

LISTINGS_AT_A_TIME = 5000
TARGET_ARGUMENTS = ("url", "list", "warc", "folder", "db")  # the spider's, beside the options
SAVING_LINGER = 4  # times that of parsing: no walk waits for a page to be stored, and each commit is costly
MOST_WORKERS = 3  # one event loop cannot keep more busy


@dataclass
class RunCounts:
    """How far a run is. A row with an unusable address counts as a site that failed."""

    sites: int = 0
    done: int = 0
    ok: int = 0
    pages: int = 0  # stored since this process began
    older: int = 0  # sites whose archive is older than their stored summary
    narrower: int = 0  # sites whose stored crawl has given way to a smaller one, as the options asked
    has_lost_output: bool = False  # whether a feed or a user's pipeline has failed to write rows
    has_damaged_archive: bool = False
    resumed: bool = False
    finished: bool = False

    @property
    def exit_status(self) -> int:
        troubles = self.has_damaged_archive + self.has_lost_output
        return exit_status(self.ok, self.sites + troubles) if self.finished else INTERRUPTED

    def warnings(self) -> Iterator[str]:
        if self.older:
            yield (
                f"For {_sites(self.older)} the archive is older than the stored summary, which stays. "
                "To summarise the archive, name another database."
            )
        if self.narrower:
            yield f"For {_sites(self.narrower)} this smaller crawl has replaced a larger one, as its options ask."


class Helpers(NamedTuple):
    """The process that writes to the database, and those that analyse."""

    database: Pool
    workers: Workers

    @classmethod
    def start(cls, workers: int | None) -> Self:
        analysis = Workers(workers or min(available_cores(), MOST_WORKERS), *steps.PRELOADED)
        analysis.prepare(steps.load_models)
        return cls(Pool(1, *store_calls.PRELOADED), analysis)


class CrawlsSites(Protocol):
    """What the spider gives a job, to crawl its sites with."""

    async def crawl(self, site: WaitingSite) -> None: ...
    async def crawl_all(self, sites: AsyncIterator[WaitingSite]) -> None: ...
    def close(self) -> None: ...


class RemoteRuns:
    """The methods of `Store.runs` that start a run, called in the helper process that has the database open."""

    def __init__(self, helper: Pool, db: str) -> None:
        self.begin, self.add, self.trim = (
            partial(helper.call, store_calls.call_runs, db, method) for method in ("begin", "add", "trim")
        )


def start_run(
    runs: "Runs | RemoteRuns", key: str, label: str, targets: Targets, listings: Iterator[Listing], warn: Warn
) -> Run:
    """Store the rows of all targets, as a new run or as the unfinished one with this key."""
    first = list(islice(listings, 1))  # a list that cannot be read fails here, before the database is touched
    run: Run = runs.begin(key, label)
    listings, rows = chain(first, listings), 0
    while batch := list(islice(listings, LISTINGS_AT_A_TIME)):
        runs.add(run.id, batch)
        rows += len(batch)
    if unlisted := runs.trim(run.id, rows, targets.whole_files):
        gone = "1 row has" if unlisted == 1 else f"{unlisted:,} rows have"
        warn(f"{gone} gone from the list, and so from the results. `sitegist export --status unlisted` still has them.")
    return run


class Job:
    """Create it as early as possible: its helpers load their libraries while the caller goes on."""

    def __init__(
        self, targets: Sequence[Target | Entry], options: Options, db: str = "", shared: Helpers | None = None
    ) -> None:
        if options.render:
            check_browser(options)
        self.options, self.db, self.targets = options, db, Targets(targets, options)
        self.targets.check_named_columns()
        # Refuse an unusable proxy now, unless the run may need none. Then each site that does need it fails.
        if not (options.proxy or options.allow_private or self.targets.are_local):
            environment_proxies()
        self.counts = RunCounts()
        self.is_configured = False
        self.classifies_while_parsing = False  # see `crawler.pipelines`
        self.failure: Exception | None = None  # what ended the run early
        self.on_failure: Callable[[], object] = lambda: None
        self._run = 0
        self._warn: Warn = logger.warning
        self._emitted = bytearray()  # by site number, 1 for a site whose rows were emitted as it ended
        self._database, self.workers = shared or Helpers.start(options.workers)
        linger = self.workers.scheduler.linger
        self._saving = Batcher(self._save_batch, size=256, concurrency=1, linger=lambda: SAVING_LINGER * linger())

    @classmethod
    def from_arguments(cls, arguments: Mapping[str, Any]) -> Self:
        """From the spider's `-a` arguments. Those that start with an underscore belong to Scrapyd."""
        given = {name: value for name, value in arguments.items() if not name.startswith("_")}
        url, list_path, db = given.pop("url", None), given.pop("list", None), given.pop("db", "")
        if "top" in given:
            raise OptionError("a feed gets the stored phrases; after the crawl, `sitegist export --top N` gives N")
        if url and is_folder(url):
            raise OptionError(f"{url} is a folder; to summarise its saved pages, use -a folder={url}")
        targets: list[Target] = [] if url is None else [parse_address(url)]
        targets += [Path(list_path)] if list_path else []
        if name := given.pop("folder", None):
            if not (folder := folder_named(str(name))):
                raise OptionError(f"there is no folder {name}")
            targets.append(folder)
        targets += archive_paths(given.pop("warc", ""))
        if not targets:
            raise OptionError("say what to crawl, with -a url=ADDRESS, -a list=FILE, -a warc=FILES or -a folder=PATH")
        return cls(targets, Options.parse(given), str(db))

    def configure(self, from_settings: Mapping[str, object]) -> None:
        """Take the options that the user has not given from Scrapy's settings."""
        self.options, self.is_configured = self.options.with_defaults(from_settings), True

    def begin(self, warn: Warn = logger.warning) -> None:
        """Start the run, or resume the unfinished one of the same command."""
        targets, options, runs = self.targets, self.options, RemoteRuns(self._database, self.db)
        run = start_run(runs, targets.run_key(options), targets.label, targets, targets.listings(warn), warn)
        self._run, self._warn = run.id, warn
        progress = self._database.call(store_calls.skip_recent, self.db, run.id, options.max_age, options.coverage())
        sites, done = progress.sites + progress.unusable, progress.done + progress.unusable
        is_damaged = bool(targets.archive and targets.archive.is_damaged)
        self.counts = RunCounts(sites, done, progress.ok, has_damaged_archive=is_damaged, resumed=run.resumed)
        if progress.sites - progress.done > 1:
            self.workers.grow()

    async def perform(self, sites: CrawlsSites) -> None:
        """What the spider does for this job. A queue's worker replaces it, to take sites as they come."""
        await sites.crawl_all(self._waiting_sites())
        progress = await self.call(store_calls.finish_run)
        # Another process with the same command may have done some of the sites.
        self.counts.done, self.counts.ok = progress.done + progress.unusable, progress.ok
        for warning in self.counts.warnings():
            self._warn(warning)

    async def call(self, function: Callable[[str, int, *Arguments], Result], *arguments: *Arguments) -> Result:
        """Call one of the functions of `store_calls` for this run."""
        return await self._database.run(function, self.db, self._run, *arguments)

    def save(self, site: int, fetch: Fetch) -> asyncio.Future[None]:
        """Store a fetch with the next batch. If that fails the run ends, and the same command will resume it."""
        return self._saving.submit((site, fetch))

    def count(self, site: WaitingSite, stored: store_calls.StoredSite) -> None:
        counts = self.counts
        counts.done += 1
        counts.ok += stored.status == Outcome.OK
        counts.older += stored.is_older
        counts.narrower += stored.is_narrower
        self._emitted.extend(bytes(max(0, site.site + 1 - len(self._emitted))))
        self._emitted[site.site] = 1

    @property
    def run(self) -> int:
        """The run's number in the database, once it has started."""
        return self._run

    def fail(self, error: Exception) -> None:
        self.failure = self.failure or error
        self.on_failure()

    def rows(self) -> Iterator[Row]:
        """A row for each row of the targets, in their order."""
        while rows := self._database.call(store_calls.next_rows, self.db, self._run):
            yield from rows

    def other_rows(self) -> Iterator[Row]:
        """The rows of the sites that this process has not crawled: done before a resume, skipped or unusable."""
        if self._emitted.count(1) < self.counts.sites:
            yield from (row for row in self.rows() if not (row.site and any(self._emitted[row.site : row.site + 1])))

    def close(self) -> None:
        self.workers.close()
        try:
            if self.counts.finished:  # otherwise the helper may be busy, and SQLite recovers by itself
                self._database.call(store_calls.close, self.db)
        finally:
            self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    async def _waiting_sites(self) -> AsyncIterator[WaitingSite]:
        after = -1
        while sites := await self.call(store_calls.waiting_sites, after):
            for site in sites:
                yield site
            after = sites[-1].position

    async def _save_batch(self, fetches: list[tuple[int, Fetch]]) -> list[None]:
        try:
            if not self.failure:
                await self.call(store_calls.save_fetches, fetches)
                self.counts.pages += sum(fetch.outcome == Outcome.OK for _, fetch in fetches)
        except Exception as error:
            self.fail(error)
        return [None] * len(fetches)


def _sites(number: int) -> str:
    return "1 site" if number == 1 else f"{number:,} sites"
