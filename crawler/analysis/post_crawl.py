"""The post-crawl job: from a site's stored pages to its summary, or to the reason why it has none."""

import re

from msgspec.structs import replace

from crawler.analysis.notices import pages_behind
from crawler.analysis.packing import unpack_page, unpack_site
from crawler.analysis.shells import self_description
from crawler.outcomes import Outcome
from crawler.walk.links import link_to
from crawler.walk.result import WalkResult
from crawler.walk.urls import host_of
from extraction.pages.notices import echoes
from extraction.pages.page import Page
from extraction.pages.repetition import demote_repeated
from extraction.results import Summary
from extraction.summary import summarize_pages
from extraction.text.language import LanguageError
from storage.packing import pack_paragraphs
from storage.records import GIST, CrawlResult, Fetch

FEWEST_DOCUMENTS = 3
_LOST_IN_PIPELINES = (Outcome.DROPPED, Outcome.ERROR)
_DOCUMENT = re.compile(r"\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|epub)(?:$|[?&])", re.IGNORECASE)


def summarize_walk(walk: WalkResult, fetches: list[Fetch], language: str) -> CrawlResult:
    by_url = {fetch.url: fetch for fetch in fetches}
    description = _description_of_shell(walk, by_url)
    walk, walked = _walked_pages(walk, by_url)
    pages = description | walked
    error_pages = _error_pages(pages, _page(by_url.get(walk.probe)))
    pages = {url: page for url, page in pages.items() if url not in error_pages}
    outcomes = _outcomes(walk, by_url, pages, error_pages)

    without_phrases: Outcome = Outcome.EMPTY if walk.outcome is Outcome.OK else walk.outcome
    visited = filter(None, map(by_url.get, walk.pages))
    if not pages and (lost := next((each for each in visited if each.outcome in _LOST_IN_PIPELINES), None)):
        return CrawlResult(lost.outcome, f"no page is left, as {lost.reason}", walk.home_url, outcomes=outcomes)
    if not description and not any(page.texts for page in pages.values()):
        return CrawlResult(without_phrases, walk.reason or "its pages hold no text", walk.home_url, outcomes=outcomes)
    demoted = demote_repeated(list(pages.values()))
    try:
        summary = summarize_pages(demoted, language)
    except LanguageError as error:
        return CrawlResult(Outcome.LANGUAGE, str(error), walk.home_url, Summary(language=error.code), outcomes=outcomes)

    status, reason = Outcome.OK, walk.stop
    if not summary.lists[GIST]:
        status, reason = without_phrases, walk.reason or "its pages hold too little text for any phrase"
    elif description and not reason:
        reason = f"of its home page, only the title and description were read: {walk.reason}"
    return CrawlResult(
        status=status,
        reason=reason,
        final_url=walk.home_url,
        summary=summary,
        notes=[*_notes(walk, demoted), *summary.notes],
        paragraphs=pack_paragraphs((url, page.texts, page.kinds) for url, page in zip(pages, demoted, strict=True)),
        outcomes=outcomes,
    )


def _walked_pages(walk: WalkResult, by_url: dict[str, Fetch]) -> tuple[WalkResult, dict[str, Page]]:
    """The pages to summarise. If the home page is a wall and there are none, the walk takes the wall's outcome."""
    analyses = {url: fetch.analysis for url in walk.pages if (fetch := by_url.get(url)) and fetch.analysis}
    pages = dict(zip(analyses, unpack_site(analyses.values()), strict=True))
    front = by_url.get(walk.home)
    if not front or front.outcome == Outcome.OK or not (home := _page(front)):
        return walk, pages
    pages.pop(walk.home, None)
    pages = pages_behind(home, pages)
    return walk if pages else replace(walk, outcome=Outcome(front.outcome), reason=front.reason), pages


def _description_of_shell(walk: WalkResult, by_url: dict[str, Fetch]) -> dict[str, Page]:
    """The title and description of a home page that needs scripts, as a page by its address; else nothing."""
    shell = _page(by_url.get(walk.home)) if walk.outcome is Outcome.NEEDS_SCRIPTS else None
    described = shell and self_description(shell)
    return {walk.home: described} if described else {}


def _error_pages(pages: dict[str, Page], missing: Page | None) -> set[str]:
    """The soft 404s: pages that repeat the site's answer to an address that cannot exist."""
    if missing is None:
        return set()
    # Unknown addresses may lead to the home page, or to another that the site links to. Those are real.
    return {url for url in list(pages)[1:] if url != missing.url and echoes(pages[url], missing)}


def _outcomes(
    walk: WalkResult, by_url: dict[str, Fetch], used: dict[str, Page], error_pages: set[str]
) -> dict[str, str]:
    """New outcomes for the pages that were not used. One that failed keeps the outcome that says why."""
    outcomes: dict[str, str] = {url: Outcome.UNUSED for url in by_url if url not in used}
    dropped = {url: Outcome.DROPPED for url, fetch in by_url.items() if fetch.outcome == Outcome.DROPPED}
    outcomes |= dropped | walk.others | dict.fromkeys(error_pages, Outcome.SOFT_404)
    return {
        url: outcomes[url]
        for url, fetch in by_url.items()
        if url in outcomes and (fetch.outcome == Outcome.OK or outcomes[url] in (Outcome.PROBE, Outcome.DROPPED))
    }


def _page(fetch: Fetch | None) -> Page | None:
    return unpack_page(fetch.analysis) if fetch and fetch.analysis else None


def _notes(walk: WalkResult, pages: list[Page]) -> list[str]:
    notes = [f"The site has moved to {walk.home_url}"] if walk.moved else []
    notes += walk.notes
    if cut := sum(page.cut_short for page in pages):
        notes.append(f"{cut} of its pages went past a limit of size or nesting and were read only in part.")
    if documents := _linked_documents(walk, pages):
        notes.append(f"Most of its links lead to {documents:,} PDFs or other files, which are not read.")
    return notes


def _linked_documents(walk: WalkResult, pages: list[Page]) -> int:
    """How many documents the site links to, if they outnumber its pages; else 0."""
    targets = {target for page in pages for target in page.link_targets}
    named = sum(bool(_DOCUMENT.search(target)) for target in targets)
    fetched = sum(outcome is Outcome.NOT_HTML for outcome in walk.others.values())
    documents = named + fetched
    if documents < FEWEST_DOCUMENTS or documents <= len(pages):
        return 0
    host = host_of(walk.home_url)
    links = (link_to(page.base, target) for page in pages for target in page.link_targets)
    own_pages = set()
    for link in links:
        if link and link.key.startswith(host):
            own_pages.add(link.key)
            if len(own_pages) - fetched >= documents:
                return 0
    return documents
