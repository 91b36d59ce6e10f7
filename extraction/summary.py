"""Summarise a site: from its classified pages to its lists of phrases and its key sentences."""

from collections.abc import Iterator, Sequence

from extraction.entry.contact import add_contact
from extraction.entry.introduction import introduce, named_phrases
from extraction.gist.analysis import SiteAnalysis
from extraction.gist.site import site_gist
from extraction.language_detection import split_by_language
from extraction.meaning.site_vector import site_vector
from extraction.meaning.topics import best_topics
from extraction.meaning.vectors import pack_vector
from extraction.methods import METHODS
from extraction.methods.base import MethodOptions, Ranking, TopKeys
from extraction.pages.page import Page
from extraction.results import SUMMARY_SIZE, Phrase, Summary
from extraction.site_text import MAX_CHARACTERS, SiteText, TextChoice, TextSource
from extraction.text.language import Language, load_language

MIN_PROSE_TOKENS = 100  # with less narrative than this, a site of mostly short lines gets a note
GIST_INPUTS = ("tfidf", "kea", "cvalue")  # the methods whose rankings the gist uses as features


def summarize_pages(pages: Sequence[Page], language: str = "", *, whole_site: Sequence[Page] = ()) -> Summary:
    """Summarise a site from its classified pages, the home page first, in its main language or the one named.

    If the pages are a section, the place and contacts come from the `whole_site`.
    Raises `LanguageError` if that language cannot be analysed, or no page is in it.
    """
    code, kept = split_by_language(pages, language)
    site = SiteText(kept, load_language(code))
    top_keys, lists = _top_keys_and_lists(site)
    analysis = SiteAnalysis(site, top_keys) if site.corpus.content_words.any() else None
    phrases, sentences = site_gist(analysis, SUMMARY_SIZE) if analysis else ([], [])
    summary = Summary(language=code, lists={"gist": phrases} | lists)
    add_contact(summary, whole_site or pages)
    if analysis and phrases:
        vector = site_vector(analysis.text_vector, phrases)
        summary.vector, summary.topics = pack_vector(vector), best_topics(vector)
        introduce(summary, analysis, sentences, vector)
        del summary.lists["gist"][SUMMARY_SIZE:]
        summary.notes = _notes(site, len(pages) - len(kept))
    return summary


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
        if not site.corpus.content_words.any():
            return []
        phrases, _ = site_gist(SiteAnalysis(site, method_top_keys(site, text)), max(top, SUMMARY_SIZE))
        return named_phrases(site, phrases)[1][:top]
    return METHODS[method](site.paragraphs(text), options or MethodOptions()).top(top)


def method_top_keys(site: SiteText, text: TextChoice = "narrative", methods: Sequence[str] = GIST_INPUTS) -> TopKeys:
    return {name: ranking.top_keys() for name, ranking in _rankings(site, text, methods)}


def _top_keys_and_lists(site: SiteText) -> tuple[TopKeys, dict[str, list[Phrase]]]:
    top_keys, lists = {}, {}
    for name, ranking in _rankings(site, "narrative", GIST_INPUTS):
        top_keys[name], lists[name] = ranking.top_keys(), ranking.top(SUMMARY_SIZE)
    return top_keys, lists


def _rankings(site: SiteText, text: TextChoice, methods: Sequence[str]) -> Iterator[tuple[str, Ranking]]:
    """Each method's ranking, made lazily, since a ranking holds every occurrence of every candidate."""
    corpus = site.paragraphs(text, reuse_tags=True)
    return ((name, METHODS[name](corpus, MethodOptions())) for name in methods)


def _notes(site: SiteText, in_other_languages: int) -> list[str]:
    notes = []
    tokens = site.corpus.paragraph_sizes[site.use_texts]
    prose = tokens[site.use_sources == TextSource.NARRATIVE].sum()
    short_lines = tokens[(site.use_sources == TextSource.CONTENT) | (site.use_sources == TextSource.TITLE)].sum()
    if prose < MIN_PROSE_TOKENS and prose <= short_lines:
        notes.append("There was little prose, so the phrases come mostly from titles, headings and short lines.")
    if in_other_languages:
        notes.append(f"{in_other_languages} of its pages, in other languages, were left out.")
    if site.is_capped:
        notes.append(
            f"Only the first {MAX_CHARACTERS:,} characters of its text were read, "
            f"from the {len(site.pages):,} pages nearest to the home page."
        )
    return notes
