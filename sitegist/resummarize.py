"""Ranking the phrases of stored sites again, with no requests and on all cores."""

import os
import signal
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import chain, islice
from multiprocessing import get_context
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from crawler.analysis.packing import unpack_page
from extraction.pages.repetition import demote_repeated
from extraction.results import Phrase as RankedPhrase
from extraction.site_text import TextChoice
from extraction.summary import SUMMARY_SIZE, rank_pages
from storage.records import GIST, Phrase, Row

if TYPE_CHECKING:  # the workers have no use for SQLAlchemy
    from storage.store import Store

IN_PROCESS_PAGES = 300  # fewer are ranked sooner than workers start
_AHEAD = 8  # sites handed out for each worker


class Recipe(Struct, frozen=True):
    method: str = GIST
    text: TextChoice = "narrative"
    top: int | None = None

    @property
    def is_stored(self) -> bool:
        """Only a list that its method and text describe in full is stored, so an experiment overwrites nothing."""
        return self == Recipe(self.method, self.text)


def resummarize(store: "Store", rows: Iterable[Row], recipe: Recipe) -> Iterator[Row]:
    """The rows in their order, each with its new phrases. A site with no good crawl gets none."""
    for row, ranked in _ranked(store, iter(rows), recipe):
        if recipe.is_stored and row.site and row.crawled_at:
            store.sites.save_list(row.site, recipe.method, recipe.text, ranked)
        yield replace(row, phrases=[Phrase(item.phrase, item.score, item.pages) for item in ranked])


def rank_site(analyses: list[bytes], recipe: Recipe) -> list[RankedPhrase]:
    if not analyses:
        return []
    pages = demote_repeated([unpack_page(analysis) for analysis in analyses])
    return rank_pages(pages, recipe.method, recipe.text, recipe.top or SUMMARY_SIZE)


def _ranked(store: "Store", rows: Iterator[Row], recipe: Recipe) -> Iterator[tuple[Row, list[RankedPhrase]]]:
    first = list(islice(rows, IN_PROCESS_PAGES))
    cores = os.cpu_count() or 1
    if cores == 1 or len(first) == 1 or sum(row.pages + 1 for row in first) < IN_PROCESS_PAGES:
        yield from ((row, rank_site(_analyses(store, row), recipe)) for row in chain(first, rows))
        return
    # Ctrl-C reaches the workers too; only this process should answer it.
    pool = ProcessPoolExecutor(cores, get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN))
    pending = deque[tuple[Row, Future[list[RankedPhrase]]]]()
    try:
        for row in chain(first, rows):
            pending.append((row, pool.submit(rank_site, _analyses(store, row), recipe)))
            if len(pending) > _AHEAD * cores:
                done, future = pending.popleft()
                yield done, future.result()
        yield from ((done, future.result()) for done, future in pending)
    finally:
        pool.shutdown(cancel_futures=True)


def _analyses(store: "Store", row: Row) -> list[bytes]:
    pages = store.crawls.pages(row.site) if row.site and row.crawled_at else []
    return [page.analysis for page in pages if page.analysis]
