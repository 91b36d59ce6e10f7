"""Ranking the phrases of stored sites again, with no requests."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, NamedTuple

from crawler.analysis.packing import is_current, unpack_site
from crawler.workers.pool import Pool, available_cores
from extraction.blas import one_thread
from extraction.pages.page import Page
from extraction.pages.repetition import without_shared_boilerplate
from extraction.profiles import Profile, demote_site_repeats, read_pages
from extraction.results import SUMMARY_SIZE, Phrase, Summary
from extraction.summary import rank_pages, summarize_pages
from extraction.text.language import LanguageError
from sitegist.ranking.config import RankingConfig
from sitegist.ranking.sections import NoSuchSectionError, missing_section, pages_in, site_and_section
from storage.packing import decompress
from storage.records import GIST, OK, SITE_FIELDS, Fetch, Row

if TYPE_CHECKING:  # worker processes import this module, and do not need SQLAlchemy
    from storage.store import Store

IN_PROCESS_PAGES = 300  # to rank fewer takes less time than to start worker processes
MOST_HELPERS = 8  # one process reads the database for them all
_QUEUED_SITES = 8  # for each worker
_BATCH = 100  # pages parsed at a time


class Ranked(NamedTuple):
    phrases: list[Phrase]
    summary: Summary | None = None  # if the list is the default one, or a section's
    pages: int = 0  # of a section
    note: str = ""  # on a section


def rank_stored(
    site: str,
    method: str | None = None,
    *,
    db: str | os.PathLike[str] | None = None,
    section: str = "",
    **options: Any,
) -> Row:
    """A crawled site's row with another list of phrases. The options are those of `sitegist summarize`.

    With a `section`, such as "/news/", only the pages beneath that path are read, and nothing is stored.
    """
    from sitegist.queries import Library  # loads SQLAlchemy

    config = RankingConfig.parse(method=method, **options)
    with Library(db) as library:
        row, section = site_and_section(library, site, section)
        return resummarize_one(library.store, row, config, section)


def resummarize_one(store: "Store", row: Row, config: RankingConfig, section: str) -> Row:
    (row,) = resummarize(store, [row], config, section)
    if section and not row.pages:
        raise NoSuchSectionError(f"{row.url}: {' '.join(row.notes) or row.state}")
    return row


def resummarize(store: "Store", rows: Iterable[Row], config: RankingConfig, section: str = "") -> Iterator[Row]:
    """The rows in their order, each with its new phrases. The default method also renews the `SiteFields`."""
    for row, ranked in _summarize_rows(store, rows, config, section):
        summary, row = ranked.summary, replace(row, phrases=[replace(item, evidence=None) for item in ranked.phrases])
        if section:
            yield _section_row(row, ranked)
            continue
        if config.is_stored and row.site and ranked.phrases:
            store.sites.save_list(row.site, config.method, config.text, ranked.phrases, summary)
        yield replace(row, **{name: getattr(summary, name) for name in SITE_FIELDS if summary and ranked.phrases})


def rank_rows(store: "Store", rows: Iterable[Row], config: RankingConfig) -> Iterator[tuple[Row, list[Phrase]]]:
    """Each row with its list. Nothing is stored."""
    return ((row, ranked.phrases) for row, ranked in _summarize_rows(store, rows, config))


def rank_loaded(pages: list[Page], language: str, config: RankingConfig) -> list[Phrase]:
    """Rank the phrases of one site, given its pages from `load_pages`."""
    loaded = config.language(language)
    filtered, top = config.without_stop_phrases(pages, loaded), config.top or SUMMARY_SIZE
    return rank_pages(filtered, config.method, config.text, top, config.options, loaded)


def _section_row(row: Row, ranked: Ranked) -> Row:
    """What the section is about. The owner's name, place and contacts remain those of the site."""
    summary = ranked.summary or Summary(language=row.language)
    return replace(
        row,
        reason="" if row.status == OK else row.reason,
        language=summary.language,
        pages=ranked.pages,
        sentences=summary.sentences,
        description=summary.description,
        topics=summary.topics,
        notes=[ranked.note, *summary.notes] if ranked.note else [],
    )


def _summarize_rows(
    store: "Store", rows: Iterable[Row], config: RankingConfig, section: str = ""
) -> Iterator[tuple[Row, Ranked]]:
    rows = iter(rows)
    first = list(islice(rows, IN_PROCESS_PAGES))
    if len(first) > 1 and sum(row.pages + 1 for row in first) >= IN_PROCESS_PAGES:
        return _summarize_rows_in_workers(store, chain(first, rows), config, section)
    return (
        (row, _summarize_site(stored_pages(store, row, config.profile), row.language, config, section)) for row in first
    )


def _summarize_rows_in_workers(
    store: "Store", rows: Iterable[Row], config: RankingConfig, section: str
) -> Iterator[tuple[Row, Ranked]]:
    size = min(available_cores(), MOST_HELPERS)
    pending = deque[tuple[Row, Future[Ranked]]]()
    with ThreadPoolExecutor(size) as threads, closing(Pool(size, __name__)) as helpers:
        helpers.grow()
        for row in rows:
            fetches = stored_pages(store, row, config.profile)
            pending.append((row, threads.submit(helpers.call, _summarize_site, fetches, row.language, config, section)))
            if len(pending) > _QUEUED_SITES * size:
                done, future = pending.popleft()
                yield done, future.result()
        yield from ((done, future.result()) for done, future in pending)


@one_thread()
def _summarize_site(fetches: list[Fetch], language: str, config: RankingConfig, section: str) -> Ranked:
    if not fetches:
        return Ranked([])
    pages = load_pages(fetches, config.profile)
    if section:
        return _summarize_section(pages, [fetch.location or fetch.url for fetch in fetches], config, section)
    if config == RankingConfig():
        with suppress(LanguageError):  # no page is now taken to be in the stored language
            summary = summarize_pages(pages, language)
            return Ranked(summary.lists[GIST], summary)
    return Ranked(rank_loaded(pages, language, config))


def _summarize_section(pages: list[Page], urls: list[str], config: RankingConfig, section: str) -> Ranked:
    """The section may have a language of its own."""
    numbers = pages_in(section, urls)
    if not (chosen := [pages[at] for at in numbers]):
        return Ranked([], note=missing_section(section, urls))
    note = f"This is the section {section}: {len(chosen):,} of the site's {len(pages):,} stored pages."
    try:
        summary = summarize_pages(without_shared_boilerplate(pages, numbers), whole_site=pages)
    except LanguageError as error:
        return Ranked([], None, len(chosen), f"{note} It has no summary, as {error}.")
    phrases = summary.lists[GIST] if config == RankingConfig() else rank_loaded(chosen, summary.language, config)
    return Ranked(phrases, summary, len(chosen), note)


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
