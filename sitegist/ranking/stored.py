"""Ranking the phrases of stored sites again, with no requests and on all cores."""

import os
import signal
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import chain, islice
from multiprocessing import get_context
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from crawler.analysis.packing import is_current, unpack_site
from extraction.pages.page import Page
from extraction.profiles import Profile, as_site, read_pages
from extraction.results import Phrase as RankedPhrase
from extraction.summary import SUMMARY_SIZE, rank_pages
from sitegist.ranking.recipe import Recipe
from storage.packing import decompress
from storage.records import Fetch, Phrase, Row

if TYPE_CHECKING:  # the workers have no use for SQLAlchemy
    from storage.store import Store

IN_PROCESS_PAGES = 300  # fewer are ranked sooner than workers start
MOST_WORKERS = 8  # one process reads the database for them all
_AHEAD = 8  # sites handed out for each worker
_BATCH = 100  # pages parsed at a time

Ranked = tuple[Row, list[RankedPhrase]]


def rank_stored(
    site: str, method: str | None = None, *, db: str | os.PathLike[str] | None = None, **options: Any
) -> Row:
    """A crawled site's row with another list of phrases. The options are those of `sitegist summarize`."""
    from sitegist.queries import Library

    recipe = Recipe.parse(method=method, **options)
    with Library(db) as library:
        return next(resummarize(library.store, [library.site(site)], recipe))


def resummarize(store: "Store", rows: Iterable[Row], recipe: Recipe) -> Iterator[Row]:
    """The rows in their order, each with its new phrases. A site with no good crawl gets none."""
    for row, ranked in rank_rows(store, rows, recipe, in_parallel=True):
        if recipe.is_stored and row.site and ranked:
            store.sites.save_list(row.site, recipe.method, recipe.text, ranked)
        yield replace(row, phrases=[Phrase(item.phrase, item.score, item.pages) for item in ranked])


def rank_rows(store: "Store", rows: Iterable[Row], recipe: Recipe, *, in_parallel: bool = False) -> Iterator[Ranked]:
    """Each row with its list. Nothing is stored. Workers import the main module, which a user's script may not bear."""
    rows = iter(rows)
    first = list(islice(rows, IN_PROCESS_PAGES))
    cores = min(os.cpu_count() or 1, MOST_WORKERS) if in_parallel else 1
    jobs = ((row, (stored_pages(store, row, recipe.profile), row.language, recipe)) for row in chain(first, rows))
    if cores == 1 or len(first) == 1 or sum(row.pages + 1 for row in first) < IN_PROCESS_PAGES:
        yield from ((row, rank_site(*arguments)) for row, arguments in jobs)
        return
    # Ctrl-C reaches the workers too; only this process should answer it.
    pool = ProcessPoolExecutor(cores, get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN))
    pending = deque[tuple[Row, Future[list[RankedPhrase]]]]()
    try:
        for row, arguments in jobs:
            pending.append((row, pool.submit(rank_site, *arguments)))
            if len(pending) > _AHEAD * cores:
                done, future = pending.popleft()
                yield done, future.result()
        yield from ((done, future.result()) for done, future in pending)
    finally:
        pool.shutdown(cancel_futures=True)


def rank_site(fetches: list[Fetch], language: str, recipe: Recipe) -> list[RankedPhrase]:
    return rank_loaded(load_pages(fetches, recipe.profile), language, recipe) if fetches else []


def rank_loaded(pages: list[Page], language: str, recipe: Recipe) -> list[RankedPhrase]:
    struck, top = recipe.without_stop_phrases(pages), recipe.top or SUMMARY_SIZE
    return rank_pages(struck, recipe.method, recipe.text, top, recipe.options, recipe.language(language))


def stored_pages(store: "Store", row: Row, profile: Profile) -> list[Fetch]:
    """With their HTML if it must be read again: for the paper's profile, or by a newer parser or model."""
    if not (row.site and row.crawled_at):
        return []
    if profile == "default":
        fetches = store.crawls.pages(row.site)
        if all(fetch.analysis and is_current(fetch.analysis) for fetch in fetches):
            return fetches
    return store.crawls.pages(row.site, html=True)


def load_pages(fetches: list[Fetch], profile: Profile) -> list[Page]:
    if any(fetch.html for fetch in fetches):
        batches = (fetches[start : start + _BATCH] for start in range(0, len(fetches), _BATCH))
        sources = ([(html_of(fetch), fetch.location or fetch.url) for fetch in batch] for batch in batches)
        pages = [page for batch in sources for page in read_pages(batch, profile)]
    else:
        pages = unpack_site(fetch.analysis for fetch in fetches if fetch.analysis)
    return list(as_site(pages, profile))


def html_of(fetch: Fetch) -> str:
    body = decompress(fetch.html) if fetch.html else b""
    return body.decode(fetch.encoding or "utf-8", errors="replace").removeprefix("\ufeff")
