"""The paper's paragraphs: whatever lies between blank lines of a page's plain text."""

import re

from msgspec.structs import replace

from extraction.pages.markdown import to_plain_text
from extraction.pages.page import Page
from extraction.pages.parse import parse_page
from extraction.text.clean import clean_lines

_BLANK_LINE = re.compile(r"\n[ \t>]*\n")
# Markdown that a text browser would not show. Bullets stay, as they do in Lynx.
_MARKS = re.compile(r"^(?:> ?)*(?:#+ )?|`|\\(?=[-+.\\*_#!\[\]()])", re.MULTILINE)


def parse_plain(html: str, url: str = "") -> Page:
    """Like `parse_page`, but with the paper's paragraphs, which have no place in the page."""
    page = parse_page(html, url)
    texts = [text for block in _BLANK_LINE.split(to_plain_text(html)) if (text := unmark(block))]
    return replace(page, texts=texts, places=[0] * len(texts), layout=None)


def unmark(block: str) -> str:
    return clean_lines(_MARKS.sub("", block).split("\n"))
