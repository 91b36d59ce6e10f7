"""Choose the passages in which a site is likely to speak of its owner, and weigh each by how likely that is."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum, auto
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar
from urllib.parse import unquote, urljoin

from extraction.pages.page import Page, Place
from extraction.wordlists import word_pattern
from extraction.wordlists.page_names import page_names

MAX_PAGES = 30  # besides the contact, imprint and about pages
MAX_NAMED_PAGES = 3  # of each of those types
MAX_LINKS = 500  # of a page
MAX_NAME_CHARS = 30
MAX_PASSAGE_CHARS = 1000
MAX_PAGE_CHARS = 6000  # beyond this, only a page's margins and its passages with numbers are read
LAST_PARAGRAPHS = 15  # of the home page are read too, since many footers are not marked as such
MAX_NUMBERED_PASSAGES = 40  # on one page
CONTEXT_PARAGRAPHS, CONTEXT_CHARS = 4, 250
NEAR_CHARS = 70
TEMPLATE_WEIGHT, MARGIN_WEIGHT = 1.0, 0.3

HEADER_OR_FOOTER = (Place.HEADER | Place.FOOTER).value
# The start of a postcode or a telephone number. A year is neither.
_NUMBER = re.compile(
    r"\d(?:\d\d\d(?<!19\d\d)(?<!20[0-3]\d)|\d{4}|\d\d[ .)-]+\d\d|\d[ .]\d\d[ .]\d|[A-Z]? \d[A-Z]{2}|[A-Z] ?\d[A-Z]\d)"
)
_FILE_NAME = re.compile(r"(?:/index)?(?:\.\w{2,5})?/?$")
_TITLE_END = re.compile(r" [-–—:·»]|[|｜]")

Value = TypeVar("Value")


class Found(NamedTuple, Generic[Value]):
    value: Value
    url: str  # of the page that gave it


class Role(Enum):
    HOME = auto()
    CONTACT = auto()
    IMPRINT = auto()
    ABOUT = auto()
    LEGAL = auto()
    OTHER = auto()


WEIGHTS = {Role.HOME: 0.9, Role.CONTACT: 1.0, Role.IMPRINT: 1.0, Role.ABOUT: 0.7, Role.LEGAL: 0.55, Role.OTHER: 0.25}


class Passage(NamedTuple):
    text: str
    page: Page
    role: Role
    position: int  # among the page's paragraphs; -1 for its title, description or declared data
    weight: float
    in_template: bool = False  # whether most pages have it, or it is in the home page's header or footer

    def before(self, offset: int, chars: int = NEAR_CHARS) -> str:
        """The text up to an offset, with that of the paragraphs above."""
        text = self.text[max(offset - chars, 0) : offset]
        if len(text) < chars and self.position > 0:
            above = self.page.texts[max(self.position - CONTEXT_PARAGRAPHS, 0) : self.position]
            text = "\n".join([*(each[-chars:] for each in above), text])[-chars:]
        return text

    def after(self, offset: int, chars: int = NEAR_CHARS) -> str:
        """The text from an offset on, with that of the paragraphs below."""
        text = self.text[offset : offset + chars]
        if len(text) < chars and self.position >= 0:
            below = self.page.texts[self.position + 1 : self.position + 3]
            text = "\n".join([text, *(each[:chars] for each in below)])[:chars]
        return text

    def is_third_party(self, offset: int) -> bool:
        """Whether the text at an offset is about the site's maker or host or an authority, or is a theme's sample."""
        near = self.before(offset)
        if self.role in (Role.IMPRINT, Role.LEGAL) and not self.in_template:
            above = self.before(offset, CONTEXT_CHARS)
            return has_word("third_party", above) or has_word("provider", above[-2 * NEAR_CHARS :])
        return has_word("third_party", near) or has_word("placeholder", near + self.text[offset : offset + 30])


class OwnerText:
    """A site's pages with their roles, the weightiest first, and the distinct passages that are worth reading."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self.home = pages[0]
        self.pages = _chosen_pages(pages)
        self.counts = Counter[str]()  # how many of those pages have each paragraph
        for page, _ in self.pages:
            self.counts.update(set(page.texts))
        own = (self.home.title, self.home.description, *self.home.owner_names[:3])
        self.passages = [Passage(text, self.home, Role.HOME, -1, 1) for text in dict.fromkeys(own) if text]
        seen: set[str] = set()
        for page, role in self.pages:
            self._read(page, role, seen)

    def is_on_most_pages(self, count: int) -> bool:
        return count >= max(len(self.pages) / 2, 2)

    def _read(self, page: Page, role: Role, seen: set[str]) -> None:
        room, numbered = 0 if role in (Role.LEGAL, Role.OTHER) else MAX_PAGE_CHARS, 0
        margin_room = MAX_PAGE_CHARS if room else 0
        for position, text in enumerate(page.texts):
            if position == len(page.texts) - LAST_PARAGRAPHS and role is Role.HOME:
                room = MAX_PAGE_CHARS
            if text in seen:
                continue
            seen.add(text)
            if not (room > 0 or margin_room > 0 or _NUMBER.search(text, 0, MAX_PASSAGE_CHARS)):
                continue
            in_margin = bool(page.places[position] & HEADER_OR_FOOTER)
            in_template = self.is_on_most_pages(self.counts[text]) or (in_margin and role is Role.HOME)
            text = text[:MAX_PASSAGE_CHARS]
            if in_template and margin_room > 0:
                margin_room -= len(text)
            elif room > 0:
                room -= len(text)
            elif numbered < MAX_NUMBERED_PASSAGES and _NUMBER.search(text):
                numbered += 1
            else:
                continue
            weight = (TEMPLATE_WEIGHT if in_template else WEIGHTS[role]) + MARGIN_WEIGHT * in_margin
            self.passages.append(Passage(text, page, role, position, weight, in_template))


def has_word(meaning: str, text: str) -> bool:
    """Whether a text has a word from this table of contact.toml."""
    return word_pattern("contact", meaning).search(text.lower()) is not None


def has_address_word(text: str) -> bool:
    return word_pattern("contact", "street_after", "street_before", "address").search(text.lower()) is not None


def host_of(address: str) -> str:
    """The host of an absolute address, in lower case and without "www."; else ""."""
    scheme, slashes, rest = address.lower().partition("//")
    is_absolute = slashes and scheme in ("", "http:", "https:")
    host = rest.partition("/")[0].partition("?")[0].rpartition("@")[2].partition(":")[0]
    return host.removeprefix("www.").rstrip(".") if is_absolute else ""


def _chosen_pages(pages: Sequence[Page]) -> list[tuple[Page, Role]]:
    chosen, counts = [(pages[0], Role.HOME)], Counter[Role]()
    linked = _linked_roles(pages[0])
    for page in pages[1:]:
        file_name = unquote(_FILE_NAME.sub("", page.url[-100:]).rpartition("/")[2].rpartition("=")[2])
        role = linked.get(page.url.rstrip("/")) or _role_of_name(file_name)
        role = role or _role_of_name(_TITLE_END.split(page.title, 1)[0]) or Role.OTHER
        counts[role] += 1
        if counts[role] <= (MAX_PAGES if role is Role.OTHER else MAX_NAMED_PAGES):
            chosen.append((page, role))
    return sorted(chosen, key=lambda each: (each[1] is not Role.HOME, -WEIGHTS[each[1]]))


def _linked_roles(home: Page) -> dict[str, Role]:
    """The roles that the texts of the home page's links give to their pages, by address."""
    roles: dict[str, Role] = {}
    for target, label in zip(home.link_targets[:MAX_LINKS], home.link_texts, strict=False):
        if role := _role_of_name(label):
            with suppress(ValueError):
                roles[urljoin(home.base, target).rstrip("/")] = role
    return roles


@lru_cache(maxsize=1000)
def _role_of_name(name: str) -> Role | None:
    if len(name) > MAX_NAME_CHARS:
        return None
    name = name.strip().lower()
    if page_names("imprint").search(name):
        return Role.IMPRINT
    if page_names("contact").search(name):
        return Role.CONTACT
    if page_names("about").match(name):
        return Role.ABOUT
    return Role.LEGAL if page_names("legal").search(name) else None
