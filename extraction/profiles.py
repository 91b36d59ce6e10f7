"""The parts that come before any method: how pages are read and classed, the stemmer and the stop list."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Literal

from extraction.pages.page import Page
from extraction.text.language import Language, load_language

Profile = Literal["default", "paper"]  # "paper" is the system of 2005


def read_pages(sources: Sequence[tuple[str, str]], profile: Profile) -> list[Page]:
    """Parse and classify pages, each given as its HTML and its address."""
    if profile == "paper":
        from extraction.pages.paper.plain import parse_plain
        from extraction.pages.paper.tree import classify_by_tree

        return classify_by_tree([parse_plain(html, url) for html, url in sources])

    from extraction.pages.classify import classify_pages
    from extraction.pages.parse import parse_page

    return classify_pages([parse_page(html, url) for html, url in sources])


def as_site(pages: Sequence[Page], profile: Profile) -> Sequence[Page]:
    """Demote what the pages repeat. The paper judges each page alone."""
    from extraction.pages.repetition import demote_repeated

    return pages if profile == "paper" else demote_repeated(pages)


@lru_cache(maxsize=8)  # what is known of words is cached for each Language object
def language_for(code: str, profile: Profile, stop_words: frozenset[str]) -> Language:
    """The language with the profile's stemmer, and these stop words beside its own."""
    language = load_language(code)
    if stop_words:
        language = replace(language, stop_words=language.stop_words | stop_words)
    if profile == "paper" and code == "en":
        language = replace(language, stem=_porter())
    return language


def _porter() -> Callable[[str], str]:
    from nltk.stem.porter import PorterStemmer

    stem: Callable[[str], str] = PorterStemmer().stem
    return stem
