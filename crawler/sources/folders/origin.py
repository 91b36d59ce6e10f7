"""Where saved pages came from, by the folder's name and by what the pages say."""

import html
import re
from collections import defaultdict
from collections.abc import Callable

from crawler.addresses import AddressError, parse_seed
from crawler.walk.urls import host_of, resolve, split_origin

FEWEST_LINKS = 2  # to saved pages, that show under which address those were
MOST_LINKS = 1000

_HOST = re.compile(r"((?:[\w-]+\.)+[^\W\d_][\w-]*[^\W\d_]|\d+(?:\.\d+){3}|localhost)(?:[:+_](\d{2,5}))?")
_BROWSERS_MARK = re.compile(r"<!-- saved from url=\(\d+\)(https?://\S+)")
_HTTRACKS_MARK = re.compile(r"<!-- Mirrored from (?:https?://)?(\S+) by HTTrack")
_OWN_ADDRESS = re.compile(
    r"""<(?:link|meta)\b(?=[^<>]{0,2000}?\b(?:rel|property)=["']?(?:canonical|og:url)\b)"""
    r"""[^<>]{0,2000}?\b(?:href|content)=["']?(https?://[^\s"'<>]+)""",
    re.IGNORECASE,
)
_LINK = re.compile(r"""<a\s[^<>]{0,2000}?\bhref=["']?([^\s"'<>#]+)""", re.IGNORECASE)


def host_address(folder_name: str) -> str | None:
    """The address of the host after which wget or HTTrack has named a folder."""
    if not (found := _HOST.fullmatch(folder_name)):
        return None
    try:
        return parse_seed(":".join(filter(None, found.groups()))).url
    except AddressError:
        return None


def made_up_address(folder_name: str) -> str:
    """An address for pages that tell none. No real host ends in `.invalid`."""
    label = "-".join(re.findall("[a-z0-9]+", folder_name.lower()))[:63].strip("-")
    return f"http://{label or 'folder'}.invalid/"


def stated_address(page: str) -> str | None:
    """The address that a browser or HTTrack has noted in a page, or else its canonical one."""
    if found := _BROWSERS_MARK.search(page):
        address = found[1]
    elif found := _HTTRACKS_MARK.search(page):
        address = f"http://{found[1]}"
    elif found := _OWN_ADDRESS.search(page):
        address = html.unescape(found[1])
    else:
        return None
    return resolve(address, address)


def linked_base(page: str, base: str, is_saved: Callable[[str], bool], *, on_any_host: bool) -> str:
    """The address beneath which most of a page's links find saved files, or else `base`, where the page is taken to be.

    So `/shop/about.html` leads to `about.html` in a folder that holds only the shop.
    """
    found = defaultdict(set)
    for target in _LINK.findall(page)[:MOST_LINKS]:
        if (url := resolve(base, html.unescape(target))) and (on_any_host or host_of(url) == host_of(base)):
            origin, path = split_origin(url)
            starts = (slash.end() for slash in re.finditer("/", path.partition("?")[0]))
            if start := next((start for start in starts if path[start:] and is_saved(path[start:])), 0):
                found[origin + path[:start]].add(path[start:])
    best = max(found, key=lambda each: len(found[each]), default=base)
    return best if len(found[best]) >= FEWEST_LINKS else base
