"""The crawl's calls to the database. They run in a helper process, so that the crawl's own never loads SQLAlchemy."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import groupby, islice
from operator import itemgetter
from typing import Any, NamedTuple

from msgspec.structs import replace

import storage
from crawler.analysis.packing import unpack_page
from crawler.options import Options
from crawler.outcomes import Outcome
from crawler.run import difference, replacement
from crawler.walk.result import WalkResult
from crawler.walk.urls import page_key
from storage.packing import MARKS
from storage.records import OK, Coverage, CrawlResult, Fetch, Progress, Row, StoredCrawl, WaitingSite

PRELOADED = ("storage.store", __name__)
ROWS_AT_A_TIME = 200


@cache
def _store(db: str) -> "storage.Store":
    return storage.Store.open(db)


def call_runs(db: str, method: str, *arguments: object) -> Any:
    return getattr(_store(db).runs, method)(*arguments)


def skip_recent(db: str, run: int, max_age: float | None, request: Coverage) -> Progress:
    runs = _store(db).runs
    if max_age is not None:
        runs.skip_recent(run, timedelta(seconds=max_age), request)
    return runs.progress(run)


def waiting_sites(db: str, run: int, after: int) -> list[WaitingSite]:
    return _store(db).runs.waiting(run, after)


def earlier_fetches(db: str, run: int, site: int) -> tuple[list[Fetch], list[Fetch]]:
    """What this run fetched of the site before it was interrupted, and what the site's last summary was made from."""
    crawls = _store(db).crawls
    return crawls.so_far(run, site), crawls.last_good(site)


def save_fetches(db: str, run: int, fetches: list[tuple[int, Fetch]]) -> None:
    by_site = groupby(sorted(fetches, key=itemgetter(0)), key=itemgetter(0))
    _store(db).crawls.save(run, [(site, [fetch for _, fetch in pairs]) for site, pairs in by_site])


def saved_fetches(db: str, run: int, site: int) -> list[Fetch]:
    return _store(db).crawls.so_far(run, site)


def stored_body(db: str, run: int, site: int, digest: str) -> bytes | None:
    return _store(db).crawls.body(site, digest)


def fail_site(db: str, run: int, site: int, result: CrawlResult) -> None:
    _store(db).crawls.finish(run, site, result)


class StoredSite(NamedTuple):
    """What is stored of a site once its crawl has ended."""

    status: str
    reason: str
    rows: list[Row]
    is_older: bool  # whether the crawl read an archive that is older than the stored crawl, which stays
    is_narrower: bool  # whether a larger crawl has given way to it, as its options asked


def finish_site(db: str, run: int, site: int, result: CrawlResult, walk: WalkResult, options: Options) -> StoredSite:
    """Store the result, or the failure that it amounts to beside the site's stored crawl."""
    crawls, is_narrower = _store(db).crawls, False
    rechecked = {
        page_key(fetch.url): [MARKS["content"] + text for text in unpack_page(fetch.analysis).texts]
        for fetch in (crawls.so_far(run, site) if walk.rechecked else ())
        if fetch.analysis and walk.rechecked.get(fetch.url) is Outcome.OK
    }

    def review(stored: StoredCrawl) -> CrawlResult | None:
        nonlocal is_narrower
        if replacement.is_older(stored, result):
            return None
        if result.status != OK or not stored.pages:
            return result
        if failure := replacement.failure(stored, result, walk, rechecked, options, datetime.now(UTC)):
            return difference.with_new_subject(failure, stored, result)
        notes = list(result.notes)
        if is_narrower := replacement.is_narrower(stored, result):
            notes += [f"Its options ask for less than the last crawl's, whose {len(stored.pages):,} pages it replaces."]
        return replace(result, notes=notes, difference=difference.between(stored, result, has_left_scope=walk.moved))

    final = crawls.finish(run, site, result, review)
    rows = list(_store(db).rows.of_run(run, site))
    shown = final or (rows[0] if rows else result)
    return StoredSite(shown.status, shown.reason, rows, final is None, is_narrower)


def finish_run(db: str, run: int) -> Progress:
    _store(db).runs.finish(run)
    return _store(db).runs.progress(run)


def close(db: str) -> None:
    """Close the database, which lets SQLite fold its log into the one file."""
    _rows.cache_clear()
    _store(db).close()


def next_rows(db: str, run: int) -> list[Row]:
    """The next few of a run's rows. After the last of them comes an empty list, and then the first again."""
    if not (rows := list(islice(_rows(db, run), ROWS_AT_A_TIME))):
        _rows.cache_clear()
    return rows


@cache
def _rows(db: str, run: int) -> Iterator[Row]:
    return _store(db).rows.of_run(run)
