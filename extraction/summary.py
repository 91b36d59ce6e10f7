"""From a site's classified pages to its lists of phrases and its key sentences."""

from collections.abc import Sequence

from extraction.detection import split_by_language
from extraction.gist.site import gist_of
from extraction.methods.options import MethodOptions
from extraction.methods.ranking import Ranking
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
    rankings = gist_inputs(site)
    phrases, sentences = gist_of(site, rankings, SUMMARY_SIZE)
    lists = {"gist": phrases} | {name: ranking.top(SUMMARY_SIZE) for name, ranking in rankings.items()}
    return Summary(code, lists, sentences, _notes(site, len(pages) - len(kept)) if phrases else [])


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


def gist_inputs(
    site: SiteText, text: TextChoice = "narrative", methods: Sequence[str] = GIST_INPUTS
) -> dict[str, Ranking]:
    corpus = site.paragraphs(text, tagged_with_the_rest=True)
    return {name: METHODS[name](corpus, MethodOptions()) for name in methods}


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
