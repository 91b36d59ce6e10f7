"""Zones: the parts of a site in which a text can occur, such as the home page's title or a menu."""

import re
from functools import cached_property
from urllib.parse import unquote

import numpy as np

from extraction.arrays import Bools, Floats, maxima, offsets_of, totals
from extraction.pages.page import Place
from extraction.site_text import SiteText, TextSource
from extraction.wordlists.page_names import page_names

_WORDS = re.compile(r"[^\W_]+")
_DATED = re.compile(r"(?<!\d)(?:19|20)\d\d(?:\D|\d{4}|$)")
_INDEX = re.compile(r"(?:/index)?(?:\.\w{2,5})?/?$")
_MAX_ABOUT_WORDS = 3  # a longer name is an article's title
OPENING_TOKENS = 120  # a page's opening is this much of its narrative
SMALL_PRINT_TOKENS = 20
_LONG_PAGE_TOKENS = 600
# A text's prominence, where an ordinary paragraph has 1, and what these zones add to it.
_OUTSIDE_THE_BODY, _ON_A_LEGAL_PAGE = 0.3, 0.05
_ZONE_BONUSES = {
    ("home title", "home description", "owner name"): 8,
    ("home opening", "about opening", "owner fact"): 4,
    ("home body", "about body", "home link", "linked title"): 3,
    ("title", "description", "keywords", "menu page opening"): 1,
}


def _path(address: str) -> str:
    """An address without its origin and file type, so that a page and the links to it can be matched cheaply."""
    return _INDEX.sub("", "/" + address.partition("://")[2].partition("/")[2] if "://" in address else address)


def _is_about(name: str) -> bool:
    return len(_WORDS.findall(name)) <= _MAX_ABOUT_WORDS and bool(page_names("about").search(name))


class Zones:
    """Which zones each text of a site is in, and how prominent that makes it."""

    def __init__(self, site: SiteText) -> None:
        self.site = site
        home = _path(site.pages[0].url).rstrip("/")
        self.paths = [unquote(_path(page.url).removeprefix(home)).lower() for page in site.pages]
        self.names = [path.rpartition("/")[2] for path in self.paths]

    @cached_property
    def _linked_from_home(self) -> tuple[Bools, Bools]:
        """The pages that the home page links to at all, and from a menu."""
        home = self.site.pages[0]
        places: dict[str, int] = {}
        for target, place in zip(home.link_targets, home.link_places, strict=True):
            name = unquote(_path(target)).lower().rpartition("/")[2]
            places[name] = places.get(name, 0) | place | Place.LINK.value
        found = np.array([places.get(name, 0) for name in self.names])
        return found != 0, found & (Place.MENU | Place.HEADER) != 0

    @cached_property
    def of_uses(self) -> dict[str, Bools]:
        """By zone, whether each use of a text (see `SiteText`) is in it. Each zone is a feature, in this order."""
        site = self.site
        pages, sources = site.use_pages, site.use_sources

        def placed(place: int) -> Bools:
            found: Bools = site.use_places & int(place) != 0
            return found

        narrative, body = sources == TextSource.NARRATIVE, sources <= TextSource.CONTENT
        title, description = sources == TextSource.TITLE, sources == TextSource.DESCRIPTION
        home = pages == 0
        about = np.array(list(map(_is_about, self.names)))[pages] & ~home
        linked, in_menu = (flags[pages] & ~home for flags in self._linked_from_home)
        dated = np.array([bool(_DATED.search(path)) for path in self.paths])[pages]

        sizes = site.corpus.paragraph_sizes[site.use_texts] * narrative
        page_sizes = totals(pages, len(site.pages), sizes).astype(np.intp)
        opening = narrative & (offsets_of(sizes) - offsets_of(page_sizes)[pages] < OPENING_TOKENS)
        return {
            "narrative": narrative,
            "content": sources == TextSource.CONTENT,
            "boilerplate": sources == TextSource.BOILERPLATE,
            "title": title,
            "description": description,
            "keywords": sources == TextSource.KEYWORDS,
            "owner name": sources == TextSource.OWNER_NAME,
            "owner fact": sources == TextSource.OWNER_FACT,
            "heading": body & placed(Place.HEADING),
            "top heading": placed(Place.TOP_HEADING),
            "menu": placed(Place.MENU | Place.HEADER),
            "footer": placed(Place.FOOTER),
            "link": placed(Place.LINK),
            "list": body & placed(Place.LIST),
            "table or code": placed(Place.TABLE | Place.CODE),
            "quotation": placed(Place.QUOTE),
            "opening": opening,
            "dated page": dated & body,
            "home title": home & title,
            "home description": home & description,
            "home narrative": home & narrative,
            "home opening": home & opening,
            "home heading": home & placed(Place.HEADING),
            "home body": home & body,
            "home link": home & placed(Place.LINK),
            "about body": about & body,
            "about opening": about & opening,
            "linked title": linked & (title | placed(Place.TOP_HEADING)),
            "linked body": linked & body,
            "menu page opening": in_menu & (opening | description),
            "menu page heading": in_menu & body & placed(Place.HEADING),
        }

    @cached_property
    def of_texts(self) -> dict[str, Bools]:
        """By zone, whether any use of each text is in it."""
        size = len(self.site.texts)
        return {name: totals(self.site.use_texts[uses], size) > 0 for name, uses in self.of_uses.items()}

    def any_of(self, *names: str) -> Bools:
        """Whether each text is used in any of these zones."""
        found: Bools = np.logical_or.reduce([self.of_texts[name] for name in names])
        return found

    @cached_property
    def small_print(self) -> Bools:
        """The texts that are only ever long boilerplate, such as cookie notices, or only on legal pages."""
        site = self.site
        is_long = site.corpus.paragraph_sizes[site.use_texts] > SMALL_PRINT_TOKENS
        is_small_print = is_long & (site.use_sources == TextSource.BOILERPLATE) | self._on_legal_page
        found: Bools = totals(site.use_texts, len(site.texts), ~is_small_print) == 0
        return found

    @cached_property
    def _on_legal_page(self) -> Bools:
        legal = np.array([bool(page_names("legal").fullmatch(name)) for name in self.names])
        found: Bools = legal[self.site.use_pages] & (self.site.use_pages > 0)
        return found

    @cached_property
    def repeats(self) -> Floats:
        """How often each text is used."""
        return totals(self.site.use_texts, len(self.site.texts))

    @cached_property
    def prominence(self) -> Floats:
        """The weight of each word of each text. Words on a long page weigh less."""
        site, zone = self.site, self.of_uses
        body = zone["narrative"] | zone["content"]
        page_sizes = totals(site.use_pages, len(site.pages), site.corpus.paragraph_sizes[site.use_texts] * body)
        weights = np.where(body, np.minimum(1, _LONG_PAGE_TOKENS / (page_sizes + 1))[site.use_pages], _OUTSIDE_THE_BODY)
        weights *= 1 + zone["linked body"] + zone["opening"] + zone["heading"]
        for names, weight in _ZONE_BONUSES.items():
            weights += weight * np.any([zone[name] for name in names], axis=0)
        return maxima(site.use_texts, len(site.texts), np.where(self._on_legal_page, _ON_A_LEGAL_PAGE, weights))
