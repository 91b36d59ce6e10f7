"""Give each link a cost, which is lower the more its page is likely to say about the site. The cheapest go first."""

import re
import zlib
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from crawler.limits import MAX_LINKS, MAX_PATH_SEGMENTS
from crawler.walk.urls import page_key, resolve, split_key, split_origin
from extraction.pages.page import Page, Place
from extraction.wordlists.page_names import PageType, page_names

# The costs of links.
FIRST = -20.0  # frames and refreshes, which are part of the page that names them
LAST = 50.0  # legal, log-in, tag and paging links
TRANSLATED = 100.0  # the page's copies in other languages
# These are added to a cost of 1 for each segment of the path.
IN_MENU, WITH_QUERY, DATED = -2.0, 2.0, 2.0
TYPE_COSTS = {"contact": -7.0, "about": -5.0, "offer": -2.0, "": 0.0, "legal": LAST, "utility": LAST, "paging": LAST}
MAX_NAME_CHARS = 30  # a longer link text or file name is an article's title, not the name of a type of page

_NOT_A_PAGE = re.compile(
    r"\.(?:jpe?g|png|gif|webp|avif|svg|ico|bmp|tiff?|psd|eps|ps|pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|epub|txt|csv|tsv|ics"
    r"|vcf|bib|zip|gz|tgz|bz2|xz|7z|rar|tar|exe|msi|dmg|pkg|deb|rpm|apk|iso|jar|bin|mp[34g]|m4[av]|wav|og[gv]|flac|avi"
    r"|mov|wmv|webm|mkv|flv|swf|css|json|xml|rss|atom|woff2?|ttf|kmz|kml|gpx)$|/(?:js|assets|static)/.*\.js$"
    r"|/cdn-cgi/|/wp-json(?:/|$)|/(?:feed|rss|trackback)$"
)
# The paths of a blog's lists of posts: by tag, by author and by date.
_LISTING_PATH = re.compile(r"/(?:tags?|authors?|archives?)(?:/[^/]*)?$|/(?:19|20)\d\d(?:/\d\d?){0,2}$")
_NUMBERED_PATH = re.compile(r"/([a-z]+)[/-]?\d+$")
# The parameters that page, sort or filter a list, or that perform an action.
_LISTING_QUERY = re.compile(
    r"(?:^|&)(?:(?:page|paged|start|offset)=\d|(?:sort\w*|order\w*|filter\w*|tag|month|year|date|day|week|print|share"
    r"|replytocom|q|s|search|redirect\w*|return\w*|add-to-cart|oldid|diff)=|action=(?:edit|history|login))"
)
_EXTENSION = re.compile(r"\.\w+$")
_DATED = re.compile(r"(?:19|20)(?<!\d..)\d\d[/-]\d\d?(?!\d)")
_NAVIGATION = int(Place.MENU | Place.HEADER)

LinkType = PageType | Literal[""]  # an imprint counts as a contact page


class Link(Struct, frozen=True, gc=False):
    url: str
    key: str  # the same for all addresses of one page; see `page_key`
    cost: float
    page_type: LinkType = ""


def links_of(page: Page) -> list[Link]:
    """The links and frames of a page that may lead to pages, in reading order."""
    if not (base := resolve(page.url, page.base) or resolve(page.url, page.url)):
        return []
    origin, target = split_origin(base)
    root, folder = f"{origin}/", origin + target[: target.partition("?")[0].rindex("/") + 1]
    found = [replace(link, cost=FIRST) for frame in page.frames if (link := link_to(base, frame))]
    for href, text, place in zip(page.link_targets, page.link_texts, page.link_places, strict=True):
        # Most links are the same on many pages. Resolving against no more than they need lets the cache find them.
        against = root if href.startswith(("/", "http://", "https://")) else base if href[:1] in "?" else folder
        if link := link_to(against, href, text, bool(place & _NAVIGATION)):
            found.append(link)
    if translated := _translations(page, base):
        found = [replace(link, cost=TRANSLATED) if link.key in translated else link for link in found]
    if len(found) > MAX_LINKS:
        host = page_key(root)
        found = sorted(found, key=lambda link: (not link.key.startswith(host), link.cost))[:MAX_LINKS]
    return found


@lru_cache(maxsize=10_000)
def link_to(base: str, target: str, text: str = "", in_menu: bool = False) -> Link | None:
    """One link with its cost, or None if it is unusable, names a file or leads into a trap."""
    if not (url := resolve(base, target)):
        return None
    key = page_key(url)
    _, path, query = split_key(key.lower())
    segments = path.split("/")[1:]
    if _NOT_A_PAGE.search(path) or _is_endless(segments):
        return None
    label = text.lower() if len(text) <= MAX_NAME_CHARS else ""
    name = _EXTENSION.sub("", segments[-1]) if segments and len(segments[-1]) <= MAX_NAME_CHARS else ""
    cost = len(segments) + WITH_QUERY * bool(query) + DATED * bool(_DATED.search(path))
    # A menu is read in its own order. Other links of equal cost are sampled evenly, not from the top of a long list.
    cost += IN_MENU if in_menu else zlib.crc32(f"{path}?{query}".encode()) / 2**32
    page_type = _page_type(path, query, name, label)
    return Link(url, key, cost + TYPE_COSTS[page_type], page_type)


def _page_type(path: str, query: str, name: str, label: str) -> LinkType:
    """What a link's address, file name and text show its page to be."""
    if _is_listing(path, query):
        return "paging"
    named = (_type_of_name(name), _type_of_name(label))
    for page_type in ("contact", "legal", "utility", "about"):
        if page_type in named:
            return page_type
    return "offer" if page_names("offer").search(f"{path} | {label}") else ""


@lru_cache(maxsize=10_000)  # a site's menus repeat the same names in every folder
def _type_of_name(name: str) -> LinkType:
    if page_names("contact", "imprint").fullmatch(name):
        return "contact"
    if page_names("legal").search(name):
        return "legal"
    if page_names("utility").search(name):
        return "utility"
    return "about" if page_names("about").match(name) else ""


def _is_listing(path: str, query: str) -> bool:
    """Whether an address is another view of a list of pages, such as a tag's posts or the list's second page."""
    if (numbered := _NUMBERED_PATH.search(path)) and page_names("paging").fullmatch(numbered[1]):
        return True
    return bool(_LISTING_PATH.search(path) or _LISTING_QUERY.search(query))


def _translations(page: Page, base: str) -> set[str]:
    """The keys of the copies in other languages that a page declares."""
    own = (page.declared_language.lower()[:2] or "en", "x-default")
    others = (link_to(base, href) for tag, href in page.translations.items() if not tag.lower().startswith(own))
    return {link.key for link in others if link}


def _is_endless(segments: list[str]) -> bool:
    """Whether a path grows by a relative link that every page repeats, as in `/x/x/x/`."""
    if len(segments) < 3:
        return False
    return len(segments) > MAX_PATH_SEGMENTS or any(
        segments.count(segment) > 2 and not segment.isdigit() for segment in segments
    )
