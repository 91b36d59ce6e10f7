"""Collect a page's links and frames, and clean their addresses."""

import re
from urllib.parse import urlsplit

from extraction.pages.contacts import read_contact_link
from extraction.pages.page import Page
from extraction.text.cache import cached_by_text
from extraction.text.clean import clean_text

MAX_LINKS = 100_000
MAX_FRAMES = 100
MAX_LINK_TEXT_CHARS = 200
MAX_ADDRESS_CHARS = 4096

_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:")
_CONTROLS = dict.fromkeys([*range(32), 127])


class LinkList:
    """Adds links to a page: each target once, with its first text and all the places where it occurs."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._numbers: dict[str, int] = {}

    def add(self, href: str, text: str, place: int) -> None:
        target = clean_address(href)
        if not target:
            read_contact_link(self._page, href)
            return
        page = self._page
        number = self._numbers.get(target)
        if number is not None:
            page.link_places[number] |= place
            page.link_texts[number] = page.link_texts[number] or clean_text(text[:MAX_LINK_TEXT_CHARS])
        elif len(page.link_targets) < MAX_LINKS:
            self._numbers[target] = len(page.link_targets)
            page.link_targets.append(target)
            page.link_texts.append(clean_text(text[:MAX_LINK_TEXT_CHARS]))
            page.link_places.append(place)
        else:
            page.cut_short = True


def add_frame(page: Page, source: str) -> None:
    address = clean_address(source)
    if address and len(page.frames) < MAX_FRAMES and address not in page.frames:
        page.frames.append(address)


@cached_by_text
def clean_address(raw: str) -> str:
    """Return a link's target without padding or fragment, or "" if it cannot lead to a web page."""
    address = raw.partition("#")[0]
    if not address.isprintable():
        address = address.translate(_CONTROLS)
    address = address.strip()
    if len(address) > MAX_ADDRESS_CHARS:
        return ""
    if ":" in address and (scheme := _SCHEME.match(address)) and scheme[0].lower() not in ("http:", "https:"):
        return ""
    if "[" in address or "]" in address or not address.isascii():
        try:
            urlsplit(address)
        except ValueError:
            return ""
    return address
