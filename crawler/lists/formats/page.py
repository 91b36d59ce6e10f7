"""A saved directory page: the listings of a DMOZ or Curlie category, or any page's links to other sites."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from lxml import etree, html

from crawler.addresses import AddressError, parse_seed, without_www
from crawler.files import FileError
from crawler.files.blocks import joined
from crawler.files.text import decode_html
from crawler.lists.entry import Row

MAX_BYTES = 10_000_000

# Tags left open put the whole page inside each heading or listing, so only the start of one is read.
_LOOK_AHEAD = 60
_LONGEST_TEXT = 2000

_LISTINGS = "//*[contains(concat(' ', @class, ' '), ' site-item ')] | //ul[contains(@class, 'directory-url')]/li"
_OWN_ADDRESS = "//link[@rel='canonical']/@href | //meta[@property='og:url']/@content | //base/@href"
_FURNITURE = "//nav | //footer | //body/header | //*[@role='navigation' or @role='banner' or @role='contentinfo']"
_SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(\S+)")
_DIRECTORY_TITLE = re.compile(r"(?:DMOZ|Curlie|Open Directory) - (.+)")
_OUTWARD = re.compile(r"\s*(?:https?:|ftp:)?//", re.IGNORECASE)


def rows(blocks: Iterable[bytes]) -> Iterator[Row]:
    """A row for each site that the page lists."""
    text = decode_html(joined(blocks, MAX_BYTES))
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
    root = etree.fromstring(text.encode(), parser)
    if root is None:
        return
    if parser.error_log.filter_from_fatals():
        raise FileError("the page is nested too deeply, or too broken, to be read whole")
    own_hosts = {_host(address) for address in [*root.xpath(_OWN_ADDRESS), *_SAVED_FROM.findall(text)]} - {""}

    def leads_out(link: etree._Element) -> bool:
        address = link.get("href", "")
        return bool(_OUTWARD.match(address)) and _host(address) not in own_hosts

    if listings := root.xpath(_LISTINGS):
        title = _DIRECTORY_TITLE.match(_text(root.find(".//title")))
        category = title[1].replace(": ", "/") if title else ""
        for listing in listings:
            if (link := next((a for a in _links(listing) if _text(a) and leads_out(a)), None)) is not None:
                description = _text(listing).partition(_text(link))[2].lstrip(" -")
                yield _row(link, category, title=_text(link), description=description)
        return

    for furniture in root.xpath(_FURNITURE):
        furniture.clear()
    heading, seen = "", set()
    for element in root.iter("h2", "h3", "h4", "a"):
        if element.tag != "a":
            if not any(map(leads_out, _links(element))):
                heading = _text(element)
        elif leads_out(element) and (heading, element.get("href")) not in seen:
            seen.add((heading, element.get("href")))
            yield _row(element, heading, title=_text(element))


def _row(link: etree._Element, category: str, **columns: str) -> Row:
    return Row(link.sourceline or 0, link.get("href", "").strip(), category=category, columns=columns)


def _links(element: etree._Element) -> Iterator[etree._Element]:
    return (inner for inner in islice(element.iter(), _LOOK_AHEAD) if inner.tag == "a")


def _text(element: etree._Element | None) -> str:
    if element is None:
        return ""
    pieces = islice(element.itertext(), _LOOK_AHEAD)
    return " ".join("".join(piece[:_LONGEST_TEXT] for piece in pieces).split())


def _host(address: str) -> str:
    try:
        return without_www(parse_seed(address).host)
    except AddressError:
        return ""
