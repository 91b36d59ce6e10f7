"""The paragraphs of one page, each with its kind."""

import warnings
from typing import NamedTuple

from crawler.files.text import decode_html
from extraction.pages.classify import classify_pages
from extraction.pages.page import ParagraphKind
from extraction.pages.parse import parse_page


class Paragraph(NamedTuple):
    text: str
    kind: ParagraphKind  # equal to "narrative", "content" or "boilerplate"


def paragraphs(html: str | bytes) -> list[Paragraph]:
    """Return a page's paragraphs in reading order. A page past the parser's limits gives a warning."""
    if isinstance(html, bytes):
        html = decode_html(html)
    elif not isinstance(html, str):
        raise TypeError(f"paragraphs takes HTML as str or bytes, not {type(html).__name__}")
    (page,) = classify_pages([parse_page(html)])
    if page.cut_short:
        warnings.warn("The page is too large or too deeply nested, and was read only in part.", stacklevel=2)
    return list(map(Paragraph, page.texts, page.kinds))
