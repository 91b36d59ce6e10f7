"""From a site's classified pages to its lists of phrases."""

from collections.abc import Sequence

from extraction.methods import cvalue, kea, tfidf
from extraction.methods.options import MethodOptions
from extraction.methods.table import METHODS
from extraction.pages.page import Page
from extraction.results import Phrase, Summary
from extraction.site_text import TextChoice, corpus_of, in_fixed_order
from extraction.text.language import Language, load_language

SUMMARY_SIZE = 25
_METHODS = {"gist": cvalue.rank, "tfidf": tfidf.rank, "kea": kea.rank, "cvalue": cvalue.rank}


def summarize_pages(pages: Sequence[Page]) -> Summary:
    """Summarise a site from its classified pages, the home page first."""
    corpus = corpus_of(in_fixed_order(pages), "narrative", load_language())
    lists = {name: rank(corpus, MethodOptions()).top(SUMMARY_SIZE) for name, rank in _METHODS.items()}
    return Summary("en", lists, [], [])


def rank_pages(
    pages: Sequence[Page],
    method: str,
    text: TextChoice = "narrative",
    top: int = SUMMARY_SIZE,
    options: MethodOptions | None = None,
    language: Language | None = None,
) -> list[Phrase]:
    """One method's list for a site."""
    corpus = corpus_of(in_fixed_order(pages), text, language or load_language())
    return (METHODS | _METHODS)[method](corpus, options or MethodOptions()).top(top)
