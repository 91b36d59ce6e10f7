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
    page = Page(url=url)
    reader = PageReader(page)
    parser = etree.HTMLParser(target=reader, encoding="utf-8", huge_tree=True)  # type: ignore[call-overload]
    markup = _NOFRAMES.sub(rb"<\1noscript", html.replace("\0", "").encode(errors="ignore"))
    try:
        etree.fromstring(markup or b" ", parser)
    except LimitReached:
        page.cut_short = True
    page.base = urljoin(url, page.base)
    return page
