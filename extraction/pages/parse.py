"""The one parse of a page."""

import re
from urllib.parse import urljoin

from lxml import etree

from extraction.pages.page import Page
from extraction.pages.reader import LimitReached, PageReader

# The parser gives the inside of <noframes> as raw markup, and it is often all the text that a frameset has.
_NOFRAMES = re.compile(rb"<(/?)(?i:noframes)")


def parse_page(html: str, url: str = "") -> Page:
    """Read a page's paragraphs, links and metadata. Any text is accepted; past a limit the page is `cut_short`."""
    markup = html.replace("\0", "").encode(errors="ignore")
    reader = _read(markup, url)
    if reader.met_noframes:
        reader = _read(_NOFRAMES.sub(rb"<\1noscript", markup), url)
    page = reader.page
    page.base = urljoin(url, page.base) if page.base else url
    return page


def _read(markup: bytes, url: str) -> PageReader:
    reader = PageReader(Page(url=url))
    parser = etree.HTMLParser(target=reader, encoding="utf-8", huge_tree=True)  # type: ignore[call-overload]
    try:
        etree.fromstring(markup or b" ", parser)
    except LimitReached:
        reader.page.cut_short = True
    return reader
