"""Pages that are a notice in place of a site's own words: for sale, blocked, needing scripts, or an error."""

import re
from enum import StrEnum
from functools import cached_property
from itertools import accumulate
from urllib.parse import unquote, urlsplit

from extraction.pages.interstitials.containers import has_empty_container
from extraction.pages.interstitials.gates import is_gate
from extraction.pages.interstitials.installers import is_installer
from extraction.pages.interstitials.outline import Outline, may_be_interstitial
from extraction.pages.interstitials.placeholders import (
    is_maintenance_page,
    is_parking_page,
    is_password_page,
)
from extraction.pages.markup import MARGINS
from extraction.pages.page import Page, Place
from extraction.pages.wording import plain, sentences_of, size_of, wording

# A notice is short. Past these many characters outside links and menus, a page merely mentions such things.
MAX_NOTICE = 1500
OPENING = 200  # a statement starts within these
MAX_BESIDE_HINT = 200
MAX_NOT_FOUND = 400
MAX_BESIDE_SCRIPT_NOTICE = 80
MAX_SCRIPT_NOTICE = 250
MAX_LOG_IN_FORM = 60  # beside the words "log in" and "password"
PROSE = 100  # a paragraph as long as this counts even in a link or a footer

MAX_MENU_LINKS = 5
MAX_LOG_IN_LINKS = 3
FIRST_LINKS = 20

_FURNITURE = MARGINS | Place.LINK.value
_HEADING, _TOP_HEADING, _MENU = Place.HEADING.value, Place.TOP_HEADING.value, Place.MENU.value
_NO_CONTENT = re.compile(r"\?.*|/|\.\./|/?(?:cgi-bin|\.well-known)/")  # the links of a server's list of an empty folder


class Notice(StrEnum):
    PARKED = "parked"
    BLOCKED = "blocked"
    NEEDS_SCRIPTS = "needs_scripts"
    SOFT_404 = "soft_404"
    GATE = "gate"  # a consent wall or an age check
    PASSWORD = "password"
    MAINTENANCE = "maintenance"
    INSTALLER = "installer"


class _Said:
    """What a short page says, in lower case. Most such pages have a menu, and then little of this is needed."""

    def __init__(self, page: Page, texts: list[str]) -> None:
        self._page = page
        self.title = plain(page.title)
        self.paragraphs = list(map(plain, texts))  # outside links and menus
        self.sentences = sentences_of([self.title, *self.paragraphs])

    @cached_property
    def opening(self) -> list[str]:
        """The sentences of the title and of the first paragraphs and links."""
        starts = accumulate(map(len, self.paragraphs), initial=0)
        first = [text for text, start in zip(self.paragraphs, starts, strict=False) if start < OPENING]
        return sentences_of([self.title, *first, *map(plain, self._page.link_texts[:FIRST_LINKS])])

    @cached_property
    def prose_in_margins(self) -> int:
        """In characters."""
        placed = zip(self._page.texts, self._page.places, strict=True)
        return sum(len(text) for text, place in placed if place & _FURNITURE and len(text) >= PROSE)

    def gives(self, kind: str) -> bool:
        return any(map(wording(kind, "statements").search, self.opening))

    def only_hints_at(self, kind: str) -> bool:
        return _says_only(wording(kind, "hints"), self.sentences, MAX_BESIDE_HINT - self.prose_in_margins)


def _says_only(pattern: re.Pattern[str], texts: list[str], most_beside: int) -> bool:
    """Whether some texts match, and the others have at most these many characters. Few are read on an ordinary page."""
    is_found = False
    for text in texts:
        if most_beside < 0:
            break
        if pattern.search(text):
            is_found = True
        else:
            most_beside -= len(text)
    return is_found and most_beside >= 0


def notice_of(page: Page, *, is_rendered: bool = False) -> Notice | None:
    """What kind of notice a page is, if it is one. It must not be classified yet, since that drops its layout."""
    worded = _by_wording(page)
    if worded in (None, Notice.NEEDS_SCRIPTS):
        return _by_structure(page, is_rendered) or worded
    return worded


def _by_structure(page: Page, is_rendered: bool) -> Notice | None:
    if page.layout is None:
        return None
    if is_installer(page, page.layout):
        return Notice.INSTALLER
    if not may_be_interstitial(page, page.layout):
        return None
    outline = Outline(page, page.layout)
    if is_parking_page(outline):
        return Notice.PARKED
    if is_password_page(outline):
        return Notice.PASSWORD
    if is_maintenance_page(outline):
        return Notice.MAINTENANCE
    is_shell = bool(page.scripts or is_rendered) and has_empty_container(outline)
    # A prompt over an empty container is only a banner, unless it has the page's top heading.
    if is_gate(outline) and (not is_shell or outline.at(Place.TOP_HEADING, outline.prompt)):
        return Notice.GATE
    return Notice.NEEDS_SCRIPTS if is_shell else None


def _by_wording(page: Page) -> Notice | None:
    if _is_a_server_page(page):
        return Notice.PARKED
    said = _said(page)
    if said is None:
        return None
    # A site with a menu of its own is no placeholder, whatever one of its pages says.
    if sum(bool(place & _MENU) for place in page.link_places) <= MAX_MENU_LINKS:
        if said.gives("blocked") or said.only_hints_at("blocked") or _is_a_log_in(page, said):
            return Notice.BLOCKED
        if said.gives("parked") or (said.only_hints_at("parked") and _inner_links(page) <= 1):
            return Notice.PARKED
        if said.gives("out_of_order") or said.only_hints_at("out_of_order"):
            return Notice.SOFT_404
        if said.only_hints_at("maintenance"):
            return Notice.MAINTENANCE
    if _is_not_found(page, said):
        return Notice.SOFT_404
    return Notice.NEEDS_SCRIPTS if _needs_scripts(page, said) else None


def echoes(page: Page, missing: Page) -> bool:
    """Whether a page says no more than `missing`, the site's answer to a made-up address, apart from its address."""
    if _apart_from_address(page, [page.title]) != _apart_from_address(missing, [missing.title]):
        return False
    return bool(page.texts) and _apart_from_address(page, page.texts) <= _apart_from_address(missing, missing.texts)


def _said(page: Page) -> _Said | None:
    """None if the page says too much for a notice."""
    texts, size = [], 0
    for text, place in zip(page.texts, page.places, strict=True):
        if not place & _FURNITURE or place & _TOP_HEADING:
            size += len(text)
            if size > MAX_NOTICE:
                return None
            texts.append(text)
    return _Said(page, texts)


def _is_a_server_page(page: Page) -> bool:
    title = plain(page.title)
    if title == "index of":  # a title loses its last mark, here the slash
        return all(map(_NO_CONTENT.fullmatch, page.link_targets))
    return bool(wording("parked", "titles").search(title)) and _inner_links(page) <= MAX_MENU_LINKS


def _is_a_log_in(page: Page, said: _Said) -> bool:
    if len(page.link_targets) > MAX_LOG_IN_LINKS:
        return False
    log_in, password = wording("log_in", "verbs").search, wording("log_in", "passwords").search
    others = [text for text in said.paragraphs if not (log_in(text) or password(text))]
    is_a_form = size_of(others) <= MAX_LOG_IN_FORM and all(len(text) <= MAX_LOG_IN_FORM for text in page.texts)
    return is_a_form and any(map(log_in, said.sentences)) and any(map(password, said.sentences))


def _is_not_found(page: Page, said: _Said) -> bool:
    if size_of(said.sentences) > MAX_NOT_FOUND:
        return False
    headings = [plain(text) for text, place in zip(page.texts, page.places, strict=True) if place & _HEADING]
    return any(
        map(wording("not_found", "hints").search, sentences_of([said.title, *headings[:3], *said.paragraphs[:1]]))
    )


def _needs_scripts(page: Page, said: _Said) -> bool:
    if page.frames or page.refresh:
        return False
    request, hint = wording("needs_scripts", "statements"), wording("needs_scripts", "hints")
    if page.scripts and all(map(hint.search, map(plain, page.texts))) and not any(map(request.search, said.paragraphs)):
        return True
    is_brief = max(map(len, said.paragraphs), default=0) <= MAX_SCRIPT_NOTICE
    is_request = is_brief and _says_only(request, said.paragraphs, MAX_BESIDE_SCRIPT_NOTICE)
    return is_request and said.prose_in_margins <= MAX_SCRIPT_NOTICE


def _inner_links(page: Page) -> int:
    host = urlsplit(page.url).hostname or ""
    return sum("//" not in target or host in target for target in page.link_targets)


def _apart_from_address(page: Page, texts: list[str]) -> set[str]:
    """The texts less any word that holds the page's address, and less long numbers such as times and request ids."""
    name = unquote(urlsplit(page.url).path).strip("/").rpartition("/")[2]
    varying = re.compile(rf"\S*(?<![\w-]){re.escape(name or '/')}(?![\w-])\S*|\b(?=[a-f:-]*\d)[\da-f:-]{{8,}}")
    return {varying.sub("", text) for text in texts}
