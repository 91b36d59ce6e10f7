"""The one parse of a page."""

import re
from urllib.parse import urljoin

from lxml import etree

from extraction.pages.page import Page
from extraction.pages.reading.flow import LimitReached
from extraction.pages.reading.markup import unwrap
from extraction.pages.reading.reader import PageReader

# The parser gives the inside of <noframes> as raw markup, and it is often all the text that a frameset has.
_NOFRAMES = re.compile(rb"<(/?)noframes", re.IGNORECASE)
# Unlike a browser, it ignores </br>, and any end tag while a <div> inside is still open. With these tags, that would
# hide the rest of the page or make it part of a menu.
_MUST_END = "header|nav|footer|aside|button|noscript|template|video|canvas"
_IGNORED = re.compile(rf"mismatch: (?:{_MUST_END}) and div|end tag : br\b")
_END_TAG = re.compile(rf"</(br|{_MUST_END})\s*>".encode(), re.IGNORECASE)
_MAX_UNCLOSED = 100  # elements inside one such element


def parse_page(html: str, url: str = "") -> Page:
    """Read a page's paragraphs, links and metadata. Any text is accepted; past a limit the page is `cut_short`."""
    markup = html.replace("\0", "").encode(errors="ignore") or b" "
    reader = PageReader(Page(url=url))
    try:
        parser = _parser(reader)
        etree.fromstring(markup, parser)
        if reader.has_noframes or any(_IGNORED.search(error.message) for error in parser.error_log):
            reader = PageReader(Page(url=url))
            _read_mending(_NOFRAMES.sub(rb"<\1noscript", markup), reader)
    except LimitReached:
        reader.page.cut_short = True
    page = reader.page
    page.base = urljoin(url, page.base) if page.base else url
    page.places = unwrap(page.texts, page.places)
    return page


def _parser(reader: PageReader) -> etree.HTMLParser:
    return etree.HTMLParser(target=reader, encoding="utf-8", huge_tree=True)  # type: ignore[call-overload,no-any-return]


def _read_mending(markup: bytes, reader: PageReader) -> None:
    """Read up to each end tag that the parser might ignore, and supply what it needs to obey it."""
    parser, done = _parser(reader), 0
    for end_tag in _END_TAG.finditer(markup):
        parser.feed(markup[done : end_tag.start()])
        tag, done = end_tag[1].lower().decode(), end_tag.end()
        parser.feed(b"<br>" if tag == "br" else b"</div>" * _divs_inside(tag, reader.open_tags) + end_tag[0])
    parser.feed(markup[done:])
    parser.close()


def _divs_inside(tag: str, open_tags: list[str]) -> int:
    innermost_first = open_tags[: -_MAX_UNCLOSED - 1 : -1]
    return innermost_first[: innermost_first.index(tag)].count("div") if tag in innermost_first else 0
