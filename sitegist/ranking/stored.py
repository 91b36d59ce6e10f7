"""Ranking the phrases of stored sites again, with no requests."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from crawler.analysis.packing import is_current, unpack_site
from crawler.workers.pool import Pool, available_cores
from extraction.pages.page import Page
from extraction.profiles import Profile, demote_site_repeats, read_pages
from extraction.results import Phrase as RankedPhrase
from extraction.summary import SUMMARY_SIZE, rank_pages
from sitegist.ranking.config import RankingConfig
from storage.packing import decompress
from storage.records import Fetch, Phrase, Row

if TYPE_CHECKING:  # worker processes import this module, and do not need SQLAlchemy
    from storage.store import Store

IN_PROCESS_PAGES = 300  # to rank fewer takes less time than to start worker processes
MOST_HELPERS = 8  # one process reads the database for them all
_QUEUED_SITES = 8  # for each worker
_BATCH = 100  # pages parsed at a time

Ranked = tuple[Row, list[RankedPhrase]]


def rank_stored(
    site: str, method: str | None = None, *, db: str | os.PathLike[str] | None = None, **options: Any
) -> Row:
    """A crawled site's row with another list of phrases. The options are those of `sitegist summarize`."""
    from sitegist.queries import Library  # loads SQLAlchemy

    config = RankingConfig.parse(method=method, **options)
    with Library(db) as library:
        return next(resummarize(library.store, [library.site(site)], config))


def resummarize(store: "Store", rows: Iterable[Row], config: RankingConfig) -> Iterator[Row]:
    """The rows in their order, each with its new phrases. A site with no good crawl gets none."""
    rows = iter(rows)
    first = list(islice(rows, IN_PROCESS_PAGES))
    is_small = len(first) == 1 or sum(row.pages + 1 for row in first) < IN_PROCESS_PAGES
    rank = rank_rows if is_small else _rank_rows_in_workers
    for row, ranked in rank(store, chain(first, rows), config):
        if config.is_stored and row.site and ranked:
            store.sites.save_list(row.site, config.method, config.text, ranked)
        yield replace(row, phrases=[Phrase(item.phrase, item.score, item.pages) for item in ranked])


def rank_rows(store: "Store", rows: Iterable[Row], config: RankingConfig) -> Iterator[Ranked]:
    """Each row with its list. Nothing is stored."""
    return ((row, _rank_site(stored_pages(store, row, config.profile), row.language, config)) for row in rows)


def rank_loaded(pages: list[Page], language: str, config: RankingConfig) -> list[RankedPhrase]:
    """Rank the phrases of one site, given its pages from `load_pages`."""
    filtered, top = config.without_stop_phrases(pages), config.top or SUMMARY_SIZE
    return rank_pages(filtered, config.method, config.text, top, config.options, config.language(language))


def _rank_rows_in_workers(store: "Store", rows: Iterable[Row], config: RankingConfig) -> Iterator[Ranked]:
    size = min(available_cores(), MOST_HELPERS)
    pending = deque[tuple[Row, Future[list[RankedPhrase]]]]()
    with ThreadPoolExecutor(size) as threads, closing(Pool(size, __name__)) as helpers:
        helpers.grow()
        for row in rows:
            fetches = stored_pages(store, row, config.profile)
            pending.append((row, threads.submit(helpers.call, _rank_site, fetches, row.language, config)))
            if len(pending) > _QUEUED_SITES * size:
                done, future = pending.popleft()
                yield done, future.result()
        yield from ((done, future.result()) for done, future in pending)


def _rank_site(fetches: list[Fetch], language: str, config: RankingConfig) -> list[RankedPhrase]:
    return rank_loaded(load_pages(fetches, config.profile), language, config) if fetches else []


def stored_pages(store: "Store", row: Row, profile: Profile) -> list[Fetch]:
    """A site's stored pages. They include the HTML only if it must be parsed again, for another profile or version."""
    if not (row.site and row.crawled_at):
        return []
    if profile == "default":
        fetches = store.crawls.pages(row.site)
        if all(fetch.analysis and is_current(fetch.analysis) for fetch in fetches):
            return fetches
    return store.crawls.pages(row.site, html=True)


def load_pages(fetches: list[Fetch], profile: Profile) -> list[Page]:
    """Parse the HTML of stored pages if they include it, or else unpack their stored analysis."""
    if any(fetch.html for fetch in fetches):
        batches = (fetches[start : start + _BATCH] for start in range(0, len(fetches), _BATCH))
        sources = ([(html_of(fetch), fetch.location or fetch.url) for fetch in batch] for batch in batches)
        pages = [page for batch in sources for page in read_pages(batch, profile)]
    else:
        pages = unpack_site(fetch.analysis for fetch in fetches if fetch.analysis)
    return list(demote_site_repeats(pages, profile))


def html_of(fetch: Fetch) -> str:
    body = decompress(fetch.html) if fetch.html else b""
    return body.decode(fetch.encoding or "utf-8", errors="replace").removeprefix("\ufeff")
