"""Profiles, which choose the steps before a phrase method: the parser, the classifier and the stemmer."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Literal

from extraction.pages.page import Page
from extraction.pages.repetition import demote_repeated
from extraction.text.language import Language, load_language

Profile = Literal["default", "paper"]  # "paper" follows the 2005 paper


def read_pages(sources: Sequence[tuple[str, str]], profile: Profile) -> list[Page]:
    """Parse and classify pages, each given as its HTML and its address."""
    if profile == "paper":
        from extraction.pages.paper import classify_by_tree, parse_plain  # loads html2text

        return classify_by_tree([parse_plain(html, url) for html, url in sources])

    # Ranking plain text needs neither lxml nor the classifier.
    from extraction.pages.classify import classify_pages
    from extraction.pages.parse import parse_page

    return classify_pages([parse_page(html, url) for html, url in sources])


def demote_site_repeats(pages: Sequence[Page], profile: Profile) -> Sequence[Page]:
    """Class text that the pages repeat as boilerplate, except in the paper's profile, which has no such step."""
    return pages if profile == "paper" else demote_repeated(pages)


@lru_cache(maxsize=8)  # stems are cached for each Language object, so it must be reused
def language_for(code: str, profile: Profile, stop_words: frozenset[str]) -> Language:
    """The language with the profile's stemmer, and these stop words beside its own."""
    language = load_language(code)
    if stop_words:
        language = replace(language, stop_words=language.stop_words | stop_words)
    if profile == "paper" and code == "en":
        language = replace(language, stem=_porter())
    return language


def _porter() -> Callable[[str], str]:
    from nltk.stem.porter import PorterStemmer  # slow to import

    stem: Callable[[str], str] = PorterStemmer().stem
    return stem
