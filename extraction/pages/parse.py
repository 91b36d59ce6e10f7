"""Parse HTML into a `Page`, in one pass over lxml's parser events."""

import re
from urllib.parse import urljoin

from lxml import etree

from extraction.pages.builder import PageBuilder
from extraction.pages.contacts import keep_plain_emails
from extraction.pages.markup import (
    without_wrapper_places,
)
from extraction.pages.page import Page
from extraction.pages.paragraphs import LimitReached

# The parser gives the inside of <noframes> as raw markup, and it is often all the text that a frameset has.
_NOFRAMES = re.compile(rb"<(/?)noframes", re.IGNORECASE)
# Unlike a browser, it ignores </br>, and any end tag while a <div> inside is still open. With these tags, that would
# hide the rest of the page or make it part of a menu.
_MUST_END = "header|nav|footer|aside|button|noscript|template|video|canvas"
_IGNORED_END_TAG = re.compile(rf"mismatch: (?:{_MUST_END}) and div|end tag : br\b")
_END_TAG = re.compile(rf"</(br|{_MUST_END})\s*>".encode(), re.IGNORECASE)
_MAX_UNCLOSED = 100  # open elements that are searched for such a <div>


def parse_page(html: str | bytes, url: str = "") -> Page:
    """Read a page's paragraphs, links and metadata from any text or valid UTF-8. Past a limit it is `cut_short`."""
    markup = (html.encode(errors="ignore") if isinstance(html, str) else html).replace(b"\0", b"") or b" "
    builder = PageBuilder(Page(url=url))
    try:
        parser = _parser(builder)
        etree.fromstring(markup, parser)
        if builder.has_noframes or any(_IGNORED_END_TAG.search(error.message) for error in parser.error_log):
            builder = PageBuilder(Page(url=url))
            _parse_with_repairs(_NOFRAMES.sub(rb"<\1noscript", markup), builder)
    except LimitReached:
        builder.page.cut_short = True
    page = builder.page
    page.base = urljoin(url, page.base) if page.base else url
    page.places = without_wrapper_places(page.texts, page.places)
    keep_plain_emails(page, markup)
    return page


def _parser(builder: PageBuilder) -> etree.HTMLParser:
    return etree.HTMLParser(target=builder, encoding="utf-8", huge_tree=True)  # type: ignore[call-overload,no-any-return]


def _parse_with_repairs(markup: bytes, builder: PageBuilder) -> None:
    """Parse again, adding the tags that lxml needs in order to obey the end tags that it ignored."""
    parser, done = _parser(builder), 0
    for end_tag in _END_TAG.finditer(markup):
        parser.feed(markup[done : end_tag.start()])
        tag, done = end_tag[1].lower().decode(), end_tag.end()
        parser.feed(b"<br>" if tag == "br" else b"</div>" * _divs_inside(tag, builder.open_tags) + end_tag[0])
    parser.feed(markup[done:])
    parser.close()


def _divs_inside(tag: str, open_tags: list[str]) -> int:
    innermost_first = open_tags[: -_MAX_UNCLOSED - 1 : -1]
    return innermost_first[: innermost_first.index(tag)].count("div") if tag in innermost_first else 0
