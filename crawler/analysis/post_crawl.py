"""The post-crawl job: from a site's stored pages to its summary, or to the reason why it has none."""

from crawler.analysis.packing import unpack_page, unpack_site
from crawler.analysis.shells import self_description
from crawler.outcomes import Outcome
from crawler.walk.route import Route
from extraction.pages.notices import echoes
from extraction.pages.page import Page
from extraction.pages.repetition import demote_repeated
from extraction.summary import summarize_pages
from extraction.text.language import LanguageError
from storage.packing import pack_paragraphs
from storage.records import GIST, Ending, Fetch


def conclude(route: Route, fetches: list[Fetch], language: str) -> Ending:
    by_url = {fetch.url: fetch for fetch in fetches}
    analyses = {url: fetch.analysis for url in route.pages if (fetch := by_url.get(url)) and fetch.analysis}
    pages = dict(zip(analyses, unpack_site(analyses.values()), strict=True))
    shell = _page(by_url.get(route.home)) if route.outcome is Outcome.NEEDS_SCRIPTS else None
    if described := shell and self_description(shell):
        pages = {route.home: described} | pages
    outcomes = {url: Outcome.UNUSED for url in by_url if url not in pages} | route.others
    if missing := _page(by_url.get(route.probe)):
        # Unknown addresses may lead to the home page, or to another that the site links to. Those are real.
        for url in [url for url in list(pages)[1:] if url != missing.url and echoes(pages[url], missing)]:
            del pages[url]
            outcomes[url] = Outcome.SOFT_404
    outcomes = {url: outcome for url, outcome in outcomes.items() if _overrules(outcome, by_url.get(url))}

    without_phrases: Outcome = Outcome.EMPTY if route.outcome is Outcome.OK else route.outcome
    if not described and not any(page.texts for page in pages.values()):
        return Ending(without_phrases, route.reason or "its pages hold no text", route.home_url, outcomes=outcomes)
    demoted = demote_repeated(list(pages.values()))
    try:
        summary = summarize_pages(demoted, language)
    except LanguageError as error:
        return Ending(Outcome.LANGUAGE, str(error), route.home_url, language=error.code, outcomes=outcomes)
    if summary.lists.get(GIST):
        status, reason = Outcome.OK, route.stop
        if described and not reason:
            reason = f"of its home page, only the title and description were read: {route.reason}"
    else:
        status = without_phrases
        reason = route.reason or "its pages hold too little text for any phrase"
    return Ending(
        status=status,
        reason=reason,
        final_url=route.home_url,
        language=summary.language,
        notes=[*_notes(route, demoted), *summary.notes],
        lists=summary.lists,
        sentences=summary.sentences,
        paragraphs=pack_paragraphs((url, page.texts, page.kinds) for url, page in zip(pages, demoted, strict=True)),
        outcomes=outcomes,
    )


def _page(fetch: Fetch | None) -> Page | None:
    return unpack_page(fetch.analysis) if fetch and fetch.analysis else None


def _overrules(outcome: str, fetch: Fetch | None) -> bool:
    """A page that failed keeps the outcome that says why."""
    return fetch is not None and (fetch.outcome == Outcome.OK or outcome == Outcome.PROBE)


def _notes(route: Route, pages: list[Page]) -> list[str]:
    notes = [f"The site has moved to {route.home_url}"] if route.moved else []
    notes += route.notes
    if cut := sum(page.cut_short for page in pages):
        notes.append(f"{cut} of its pages went past a limit of size or nesting and were read only in part.")
    return notes
