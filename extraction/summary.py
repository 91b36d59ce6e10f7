"""From a site's classified pages to its lists of phrases and its key sentences."""

from collections.abc import Iterator, Sequence

from extraction.detection import split_by_language
from extraction.gist.site import gist_of
from extraction.methods.options import MethodOptions
from extraction.methods.ranking import Leaders, Ranking
from extraction.methods.table import METHODS
from extraction.pages.page import Page
from extraction.results import Phrase, Summary
from extraction.site_text import MOST_CHARACTERS, SiteText, Source, TextChoice
from extraction.text.language import Language, load_language

SUMMARY_SIZE = 25
LITTLE_PROSE = 100  # tokens of narrative
GIST_INPUTS = ("tfidf", "kea", "cvalue")


def summarize_pages(pages: Sequence[Page], language: str = "") -> Summary:
    """Summarise a site from its classified pages, the home page first, in its main language or the one named.

    Raises `LanguageError` if that language cannot be analysed, or no page is in it.
    """
    code, kept = split_by_language(pages, language)
    site = SiteText(kept, load_language(code))
    leaders, lists = _leaders_and_lists(site)
    phrases, sentences = gist_of(site, leaders, SUMMARY_SIZE)
    notes = _notes(site, len(pages) - len(kept)) if phrases else []
    return Summary(code, {"gist": phrases} | lists, sentences, notes)


def rank_pages(
    pages: Sequence[Page],
    method: str,
    text: TextChoice = "narrative",
    top: int = SUMMARY_SIZE,
    options: MethodOptions | None = None,
    language: Language | None = None,
) -> list[Phrase]:
    """One method's list for a site. Pages in other languages than this, or than the site's own, are left out."""
    code, kept = split_by_language(pages, language.code if language else "", strict=False)
    site = SiteText(kept, language or load_language(code))
    if method == "gist":
        return gist_of(site, gist_inputs(site, text), top)[0]
    return METHODS[method](site.paragraphs(text), options or MethodOptions()).top(top)


def gist_inputs(site: SiteText, text: TextChoice = "narrative", methods: Sequence[str] = GIST_INPUTS) -> Leaders:
    return {name: ranking.leading_keys() for name, ranking in _rankings(site, text, methods)}


def _leaders_and_lists(site: SiteText) -> tuple[Leaders, dict[str, list[Phrase]]]:
    leaders, lists = {}, {}
    for name, ranking in _rankings(site, "narrative", GIST_INPUTS):
        leaders[name], lists[name] = ranking.leading_keys(), ranking.top(SUMMARY_SIZE)
    return leaders, lists


def _rankings(site: SiteText, text: TextChoice, methods: Sequence[str]) -> Iterator[tuple[str, Ranking]]:
    """One at a time, since a ranking holds every occurrence of every candidate."""
    corpus = site.paragraphs(text, tagged_with_the_rest=True)
    return ((name, METHODS[name](corpus, MethodOptions())) for name in methods)


def _notes(site: SiteText, in_other_languages: int) -> list[str]:
    notes = []
    if site.corpus.paragraph_sizes[site.use_texts[site.use_sources == Source.NARRATIVE]].sum() < LITTLE_PROSE:
        notes.append("There was little prose, so the phrases come mostly from titles, headings and short lines.")
    if in_other_languages:
        notes.append(f"{in_other_languages} of its pages, in other languages, were left out.")
    if site.is_capped:
        notes.append(
            f"Only the first {MOST_CHARACTERS:,} characters of its text were read, "
            f"from the {len(site.pages):,} pages nearest to the home page."
        )
    return notes
