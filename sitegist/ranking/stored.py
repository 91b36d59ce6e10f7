"""Ranking the phrases of stored sites again, with no requests."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from crawler.workers.pool import Pool
from extraction.pages.page import Page
from extraction.results import Phrase as RankedPhrase
from extraction.summary import SUMMARY_SIZE, rank_pages
from sitegist.ranking.recipe import Recipe
from sitegist.ranking.stored_pages import load_pages, stored_pages
from storage.records import Fetch, Phrase, Row

if TYPE_CHECKING:  # helper processes have no use for SQLAlchemy
    from storage.store import Store

IN_PROCESS_PAGES = 300  # fewer are ranked sooner than helpers start
MOST_HELPERS = 8  # one process reads the database for them all
_AHEAD = 8  # sites handed out for each helper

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
    rows = iter(rows)
    first = list(islice(rows, IN_PROCESS_PAGES))
    is_small = len(first) == 1 or sum(row.pages + 1 for row in first) < IN_PROCESS_PAGES
    rank = rank_rows if is_small else _rank_rows_in_helpers
    for row, ranked in rank(store, chain(first, rows), recipe):
        if recipe.is_stored and row.site and ranked:
            store.sites.save_list(row.site, recipe.method, recipe.text, ranked)
        yield replace(row, phrases=[Phrase(item.phrase, item.score, item.pages) for item in ranked])


def rank_rows(store: "Store", rows: Iterable[Row], recipe: Recipe) -> Iterator[Ranked]:
    """Each row with its list. Nothing is stored."""
    return ((row, _rank_site(stored_pages(store, row, recipe.profile), row.language, recipe)) for row in rows)


def rank_loaded(pages: list[Page], language: str, recipe: Recipe) -> list[RankedPhrase]:
    struck, top = recipe.without_stop_phrases(pages), recipe.top or SUMMARY_SIZE
    return rank_pages(struck, recipe.method, recipe.text, top, recipe.options, recipe.language(language))


def _rank_rows_in_helpers(store: "Store", rows: Iterable[Row], recipe: Recipe) -> Iterator[Ranked]:
    size = min(os.cpu_count() or 1, MOST_HELPERS)
    pending = deque[tuple[Row, Future[list[RankedPhrase]]]]()
    with ThreadPoolExecutor(size) as threads, closing(Pool(size, __name__)) as helpers:
        helpers.grow()
        for row in rows:
            fetches = stored_pages(store, row, recipe.profile)
            pending.append((row, threads.submit(helpers.call, _rank_site, fetches, row.language, recipe)))
            if len(pending) > _AHEAD * size:
                done, future = pending.popleft()
                yield done, future.result()
        yield from ((done, future.result()) for done, future in pending)


def _rank_site(fetches: list[Fetch], language: str, recipe: Recipe) -> list[RankedPhrase]:
    return rank_loaded(load_pages(fetches, recipe.profile), language, recipe) if fetches else []
