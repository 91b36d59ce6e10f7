"""A saved directory page: the listings of a DMOZ or Curlie category, or any page's links to other sites."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from lxml import etree, html

from crawler.addresses import AddressError, parse_seed, without_www
from crawler.lists.entry import ListRow
from userfiles import FileError
from userfiles.text import decode_html
from userfiles.unpacking import join_blocks

MAX_BYTES = 10_000_000

# An unclosed tag puts the rest of the page inside a heading or listing, so only its first elements are read.
_FIRST_ELEMENTS = 60
_LONGEST_TEXT = 2000

_LISTINGS = "//*[contains(concat(' ', @class, ' '), ' site-item ')] | //ul[contains(@class, 'directory-url')]/li"
_OWN_ADDRESS = "//link[@rel='canonical']/@href | //meta[@property='og:url']/@content | //base/@href"
_NAVIGATION = "//nav | //footer | //body/header | //*[@role='navigation' or @role='banner' or @role='contentinfo']"
_SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(\S+)")
_DIRECTORY_TITLE = re.compile(r"(?:DMOZ|Curlie|Open Directory) - (.+)")
_ABSOLUTE_URL = re.compile(r"\s*(?:https?:|ftp:)?//", re.IGNORECASE)


def rows(blocks: Iterable[bytes]) -> Iterator[ListRow]:
    """A row for each site that the page lists."""
    text = decode_html(join_blocks(blocks, MAX_BYTES))
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
    root = etree.fromstring(text.encode(), parser)
    if root is None:
        return
    if parser.error_log.filter_from_fatals():
        raise FileError("the page is nested too deeply, or too broken, to be read whole")
    own_hosts = {_host(address) for address in [*root.xpath(_OWN_ADDRESS), *_SAVED_FROM.findall(text)]} - {""}

    def is_external(link: etree._Element) -> bool:
        address = link.get("href", "")
        return bool(_ABSOLUTE_URL.match(address)) and _host(address) not in own_hosts

    if listings := root.xpath(_LISTINGS):
        title = _DIRECTORY_TITLE.match(_text(root.find(".//title")))
        category = title[1].replace(": ", "/") if title else ""
        for listing in listings:
            if (link := next((a for a in _links(listing) if _text(a) and is_external(a)), None)) is not None:
                description = _text(listing).partition(_text(link))[2].lstrip(" -")
                yield _row(link, category, title=_text(link), description=description)
        return

    for navigation in root.xpath(_NAVIGATION):
        navigation.clear()
    heading, seen = "", set()
    for element in root.iter("h2", "h3", "h4", "a"):
        if element.tag != "a":
            if not any(map(is_external, _links(element))):
                heading = _text(element)
        elif is_external(element) and (heading, element.get("href")) not in seen:
            seen.add((heading, element.get("href")))
            yield _row(element, heading, title=_text(element))
    if not seen:
        raise FileError("it lists no sites; to summarise saved pages, name their folder")


def _row(link: etree._Element, category: str, **columns: str) -> ListRow:
    return ListRow(link.sourceline or 0, link.get("href", "").strip(), category=category, columns=columns)


def _links(element: etree._Element) -> Iterator[etree._Element]:
    return (inner for inner in islice(element.iter(), _FIRST_ELEMENTS) if inner.tag == "a")


def _text(element: etree._Element | None) -> str:
    if element is None:
        return ""
    pieces = islice(element.itertext(), _FIRST_ELEMENTS)
    return " ".join("".join(piece[:_LONGEST_TEXT] for piece in pieces).split())


def _host(address: str) -> str:
    try:
        return without_www(parse_seed(address).host)
    except AddressError:
        return ""
