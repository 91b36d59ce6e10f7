"""A site's pages as one corpus, in which a paragraph that many pages repeat is analysed once."""

from collections.abc import Sequence
from typing import Literal

from extraction.pages.page import Kind, Page
from extraction.text.corpus import Corpus
from extraction.text.language import Language

TextChoice = Literal["narrative", "all"]


def in_fixed_order(pages: Sequence[Page]) -> list[Page]:
    """The home page, then the others from the shallowest, so that the order of arrival changes nothing."""
    return [*pages[:1], *sorted(pages[1:], key=lambda page: (page.url.rstrip("/").count("/"), page.url))]


def corpus_of(pages: Sequence[Page], text: TextChoice, language: Language) -> Corpus:
    """The pages' narrative paragraphs, or all of them, with each page as a document."""
    chosen = [
        [paragraph for paragraph, kind in zip(page.texts, page.kinds, strict=True) if kind is Kind.NARRATIVE]
        if text == "narrative"
        else page.texts
        for page in pages
    ]
    return Corpus.of(chosen, language)
