"""Pages that are a notice in place of a site's own words: for sale, blocked, needing scripts, or an error."""

import re
import tomllib
from enum import StrEnum
from functools import cache
from itertools import accumulate, filterfalse
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from extraction.pages.page import Page, Place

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

_FURNITURE = (Place.MENU | Place.HEADER | Place.FOOTER | Place.ASIDE | Place.LINK).value
_HEADING, _TOP_HEADING, _MENU = Place.HEADING.value, Place.TOP_HEADING.value, Place.MENU.value
_SENTENCE_END = re.compile(r"[.!?…]+(?:\s|$)|[。！\n]| [|–—-] ")
_NO_CONTENT = re.compile(r"\?.*|/|\.\./|/?(?:cgi-bin|\.well-known)/")  # the links of a server's list of an empty folder


class Notice(StrEnum):
    PARKED = "parked"
    BLOCKED = "blocked"
    NEEDS_SCRIPTS = "needs_scripts"
    SOFT_404 = "soft_404"


@cache
def _lists() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def _wording(kind: str, name: str) -> re.Pattern[str]:
    """A list of notices.toml as one pattern, compiled only when a page is short enough to need it."""
    pattern = "|".join(_lists()[kind][name])
    for term, meaning in _lists()["terms"].items():
        pattern = pattern.replace(term, meaning)
    return re.compile(pattern)


class _Said(NamedTuple):
    """What a short page says, in lower case."""

    title: str
    paragraphs: list[str]  # outside links and menus
    opening: list[str]  # the sentences of the title and of the first paragraphs and links
    sentences: list[str]  # of the title and all the paragraphs
    prose_in_margins: int  # characters

    def gives(self, kind: str) -> bool:
        return any(map(_wording(kind, "statements").search, self.opening))

    def only_hints_at(self, kind: str) -> bool:
        others = list(filterfalse(_wording(kind, "hints").search, self.sentences))
        return len(others) < len(self.sentences) and _size(others) + self.prose_in_margins <= MAX_BESIDE_HINT


def notice_of(page: Page) -> Notice | None:
    """What kind of notice a page is, if it is one. The page need not be classified."""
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
    title, paragraphs = _plain(page.title), list(map(_plain, texts))
    starts = accumulate(map(len, paragraphs), initial=0)
    opening = [text for text, start in zip(paragraphs, starts, strict=False) if start < OPENING]
    links = list(map(_plain, page.link_texts[:FIRST_LINKS]))
    placed = zip(page.texts, page.places, strict=True)
    in_margins = sum(len(text) for text, place in placed if place & _FURNITURE and len(text) >= PROSE)
    return _Said(title, paragraphs, _sentences([title, *opening, *links]), _sentences([title, *paragraphs]), in_margins)


def _is_a_server_page(page: Page) -> bool:
    title = _plain(page.title)
    if title == "index of /":
        return all(map(_NO_CONTENT.fullmatch, page.link_targets))
    return bool(_wording("parked", "titles").search(title)) and _inner_links(page) <= MAX_MENU_LINKS


def _is_a_log_in(page: Page, said: _Said) -> bool:
    if len(page.link_targets) > MAX_LOG_IN_LINKS:
        return False
    log_in, password = _wording("log_in", "verbs").search, _wording("log_in", "passwords").search
    others = [text for text in said.paragraphs if not (log_in(text) or password(text))]
    is_a_form = _size(others) <= MAX_LOG_IN_FORM and all(len(text) <= MAX_LOG_IN_FORM for text in page.texts)
    return is_a_form and any(map(log_in, said.sentences)) and any(map(password, said.sentences))


def _is_not_found(page: Page, said: _Said) -> bool:
    if _size(said.sentences) > MAX_NOT_FOUND:
        return False
    headings = [_plain(text) for text, place in zip(page.texts, page.places, strict=True) if place & _HEADING]
    return any(
        map(_wording("not_found", "hints").search, _sentences([said.title, *headings[:3], *said.paragraphs[:1]]))
    )


def _needs_scripts(page: Page, said: _Said) -> bool:
    if page.frames or page.refresh:
        return False
    others = list(filterfalse(_wording("needs_scripts", "statements").search, said.paragraphs))
    if len(others) == len(said.paragraphs):  # it does not ask for them
        return bool(page.scripts) and all(map(_wording("needs_scripts", "hints").search, map(_plain, page.texts)))
    is_brief = all(len(text) <= MAX_SCRIPT_NOTICE for text in said.paragraphs)
    return is_brief and _size(others) <= MAX_BESIDE_SCRIPT_NOTICE and said.prose_in_margins <= MAX_SCRIPT_NOTICE


def _inner_links(page: Page) -> int:
    host = urlsplit(page.url).hostname or ""
    return sum("//" not in target or host in target for target in page.link_targets)


def _sentences(texts: list[str]) -> list[str]:
    return [sentence.strip() for text in texts for sentence in _SENTENCE_END.split(text) if sentence]


def _size(texts: list[str]) -> int:
    return sum(map(len, texts))


def _apart_from_address(page: Page, texts: list[str]) -> set[str]:
    """The texts less any word that holds the page's address, and less long numbers such as times and request ids."""
    name = unquote(urlsplit(page.url).path).strip("/").rpartition("/")[2]
    varying = re.compile(rf"\S*(?<![\w-]){re.escape(name or '/')}(?![\w-])\S*|\b(?=[a-f:-]*\d)[\da-f:-]{{8,}}")
    return {varying.sub("", text) for text in texts}


def _plain(text: str) -> str:
    return text[:MAX_NOTICE].lower().replace("’", "'")
