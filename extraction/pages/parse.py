"""The one parse of a page."""

from urllib.parse import urljoin

from lxml import etree

from extraction.pages.page import Page
from extraction.pages.reader import LimitReached, PageReader


def parse_page(html: str, url: str = "") -> Page:
    """Read a page's paragraphs, links and metadata. Any text is accepted; past a limit the page is `cut_short`."""
    page = Page(url=url)
    reader = PageReader(page)
    parser = etree.HTMLParser(target=reader, encoding="utf-8", huge_tree=True)  # type: ignore[call-overload]
    try:
        etree.fromstring(html.replace("\0", "").encode(errors="ignore") or b" ", parser)
    except LimitReached:
        page.cut_short = True
    page.base = urljoin(url, page.base)
    return page
