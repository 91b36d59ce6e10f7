"""Where saved pages came from, by the folder's name and by what the pages say."""

import html
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import islice

from crawler.addresses import AddressError, parse_seed
from crawler.limits import MAX_PATH_SEGMENTS
from crawler.walk.urls import host_of, resolve, split_origin

FEWEST_LINKS = 2  # to saved pages, that show under which address those were
MOST_LINKS = 300  # of a page

_HOST = re.compile(r"((?:[\w-]+\.)+[^\W\d_][\w-]*[^\W\d_]|\d+(?:\.\d+){3}|localhost)(?:[:+_](\d{2,5}))?")
_BROWSERS_MARK = re.compile(r"(?:<!-- saved from url=\(\d+\)|\nSnapshot-Content-Location: )(https?://\S+)")
_HTTRACKS_MARK = re.compile(r"<!-- Mirrored from (?:https?://)?(\S+) by HTTrack")
_OWN_ADDRESS = re.compile(
    r"""<(?:link|meta)\b(?=[^<>]{0,2000}?\b(?:rel|property)=["']?(?:canonical|og:url)\b)"""
    r"""[^<>]{0,2000}?\b(?:href|content)=["']?(https?://[^\s"'<>]+)""",
    re.IGNORECASE,
)
_ABSOLUTE_LINK = re.compile(r"""<a\s[^<>]{0,2000}?\bhref=["']?((?:https?:)?/[^\s"'<>#]+)""", re.IGNORECASE)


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


def is_from_browser(page: str) -> bool:
    return bool(_BROWSERS_MARK.search(page))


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


def linked_base(pages: Iterable[str], base: str, is_saved: Callable[[str], bool]) -> str:
    """The address beneath which most absolute links of these pages find saved files, or else `base`.

    So `/shop/about.html` leads to `about.html` in a folder that holds only the shop. Only a made-up host gives way.
    """
    own, found = host_of(base), defaultdict(set)
    is_made_up = own.endswith(".invalid")
    for target in {target for page in pages for target in _ABSOLUTE_LINK.findall(page)[:MOST_LINKS]}:
        if (url := resolve(base, html.unescape(target))) and (is_made_up or host_of(url) == own):
            origin, path = split_origin(url)
            starts = (slash.end() for slash in islice(re.finditer("/", path.partition("?")[0]), MAX_PATH_SEGMENTS))
            if start := next((start for start in starts if path[start:] and is_saved(path[start:])), 0):
                found[origin, path[:start]].add(path[start:])
    likely = sorted((-len(files), *place) for place, files in found.items() if len(files) >= FEWEST_LINKS)
    if not likely:
        return base
    _, origin, folder = likely[0]
    return next((other for _, other, same in likely if same == folder and host_of(f"{other}/") != own), origin) + folder
