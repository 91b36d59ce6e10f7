"""Ranking the phrases of stored sites again, with no requests."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from crawler.analysis.packing import is_current, unpack_site
from crawler.workers.pool import Pool, available_cores
from extraction.blas import one_thread
from extraction.pages.page import Page
from extraction.profiles import Profile, demote_site_repeats, read_pages
from extraction.results import Phrase, Summary
from extraction.summary import SUMMARY_SIZE, rank_pages, summarize_pages
from extraction.text.language import LanguageError
from sitegist.ranking.config import RankingConfig
from storage.packing import decompress
from storage.records import GIST, NARRATIVE, SITE_FIELDS, Fetch, Row

if TYPE_CHECKING:  # worker processes import this module, and do not need SQLAlchemy
    from storage.store import Store

IN_PROCESS_PAGES = 300  # to rank fewer takes less time than to start worker processes
MOST_HELPERS = 8  # one process reads the database for them all
_QUEUED_SITES = 8  # for each worker
_BATCH = 100  # pages parsed at a time

Ranked = tuple[list[Phrase], Summary | None]  # a list and, if it is the default one, the whole summary


def rank_stored(
    site: str, method: str | None = None, *, db: str | os.PathLike[str] | None = None, **options: Any
) -> Row:
    """A crawled site's row with another list of phrases. The options are those of `sitegist summarize`."""
    from sitegist.queries import Library  # loads SQLAlchemy

    config = RankingConfig.parse(method=method, **options)
    with Library(db) as library:
        return next(resummarize(library.store, [library.site(site)], config))


def resummarize(store: "Store", rows: Iterable[Row], config: RankingConfig) -> Iterator[Row]:
    """The rows in their order, each with its new phrases. The default method also renews the `SiteFields`."""
    rows = iter(rows)
    first = list(islice(rows, IN_PROCESS_PAGES))
    is_small = len(first) == 1 or sum(row.pages + 1 for row in first) < IN_PROCESS_PAGES
    summarize = _summarize_rows if is_small else _summarize_rows_in_workers
    for row, (ranked, summary) in summarize(store, chain(first, rows), config):
        if config.is_stored and row.site and ranked:
            store.sites.save_list(row.site, config.method, config.text, ranked, summary)
        fields = {name: getattr(summary, name) for name in SITE_FIELDS} if summary and ranked else {}
        yield replace(row, phrases=[replace(item, evidence=None) for item in ranked], **fields)


def rank_rows(store: "Store", rows: Iterable[Row], config: RankingConfig) -> Iterator[tuple[Row, list[Phrase]]]:
    """Each row with its list. Nothing is stored."""
    return ((row, ranked) for row, (ranked, _) in _summarize_rows(store, rows, config))


def rank_loaded(pages: list[Page], language: str, config: RankingConfig) -> list[Phrase]:
    """Rank the phrases of one site, given its pages from `load_pages`."""
    filtered, top = config.without_stop_phrases(pages), config.top or SUMMARY_SIZE
    return rank_pages(filtered, config.method, config.text, top, config.options, config.language(language))


def _summarize_rows(store: "Store", rows: Iterable[Row], config: RankingConfig) -> Iterator[tuple[Row, Ranked]]:
    return ((row, _summarize_site(stored_pages(store, row, config.profile), row.language, config)) for row in rows)


def _summarize_rows_in_workers(
    store: "Store", rows: Iterable[Row], config: RankingConfig
) -> Iterator[tuple[Row, Ranked]]:
    size = min(available_cores(), MOST_HELPERS)
    pending = deque[tuple[Row, Future[Ranked]]]()
    with ThreadPoolExecutor(size) as threads, closing(Pool(size, __name__)) as helpers:
        helpers.grow()
        for row in rows:
            fetches = stored_pages(store, row, config.profile)
            pending.append((row, threads.submit(helpers.call, _summarize_site, fetches, row.language, config)))
            if len(pending) > _QUEUED_SITES * size:
                done, future = pending.popleft()
                yield done, future.result()
        yield from ((done, future.result()) for done, future in pending)


@one_thread()
def _summarize_site(fetches: list[Fetch], language: str, config: RankingConfig) -> Ranked:
    if not fetches:
        return [], None
    pages = load_pages(fetches, config.profile)
    if config.is_stored and (config.method, config.text) == (GIST, NARRATIVE):
        with suppress(LanguageError):  # no page is now taken to be in the stored language
            summary = summarize_pages(pages, language)
            return summary.lists[GIST], summary
    return rank_loaded(pages, language, config), None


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
