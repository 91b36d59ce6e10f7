"""A page that says little, divided into its prompt, its margins, its small print and its content."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import islice
from urllib.parse import urlsplit

from extraction.pages.interstitials.prompts import (
    MAX_ANSWER,
    MAX_LABEL,
    is_answer,
    is_question,
    names_a_prompt,
    names_an_overlay,
)
from extraction.pages.interstitials.stems import has
from extraction.pages.markup import MARGINS
from extraction.pages.page import Layout, Page, Place
from extraction.pages.wording import plain, size_of, wording
from extraction.text.cache import cached_by_text

# In characters outside links and margins. A page may pass the first only if it opens with a question.
MAX_SHORT_PAGE, MAX_WITH_PROMPT = 900, 15_000
OPENING_PARAGRAPHS, SAMPLE = 2, 250
MAX_SMALL_PRINT = 150  # characters of a copyright line or a request for JavaScript
MAX_UNMARKED_FOOTER = 300
MAX_PICTURES = 3
MAX_PARTS = 2000  # paragraphs, and links
LINKS_OF_A_DIRECTORY, LINKS_OF_A_MENU = 4, 3

_LINK, _FORM = Place.LINK.value, Place.FORM.value
_NOT_PROSE = MARGINS | _LINK
_NOT_BUTTON = (Place.HEADER | Place.MENU | Place.HEADING).value
_HEADER_OR_FOOTER = (Place.HEADER | Place.FOOTER).value
_COPYRIGHT = re.compile(r"©|\(c\) ?\d|copyright|rights reserved|powered by")
_PICTURE_NAME = re.compile(r"\bimg\b|gallery|photo|slide|thumb|image", re.IGNORECASE)
_PICTURE_FILES = (".jpg", ".jpeg", ".png", ".webp")
_SOCIAL = re.compile(r"\b(?:facebook|instagram|twitter|x|youtube|linkedin|tiktok|pinterest)\.com\b")


def may_be_interstitial(page: Page, layout: Layout) -> bool:
    """A quick test, which most ordinary pages fail."""
    if layout.pictures > MAX_PICTURES or max(len(page.texts), len(page.link_targets)) > MAX_PARTS:
        return False
    texts = [text for text, place in zip(page.texts, page.places, strict=True) if not place & _NOT_PROSE]
    size = size_of(texts)
    if size <= MAX_SHORT_PAGE:
        return not _is_gallery(page, layout)
    opening = islice((text for text in texts if len(text) > MAX_LABEL), OPENING_PARAGRAPHS)
    return size <= MAX_WITH_PROMPT and any(is_question(plain(text[:SAMPLE])) for text in opening)


class Outline:
    """Texts are in lower case, and paragraphs are given by their numbers."""

    def __init__(self, page: Page, layout: Layout) -> None:
        self.page, self.layout = page, layout
        self.title, self.texts = plain(page.title), list(map(plain, page.texts))
        placed = enumerate(zip(self.texts, page.places, strict=True))
        self.questions = {number for number, (text, place) in placed if not place & _LINK and is_question(text)}
        self.named_banner = self._named_banner()
        self.banner = self.named_banner | self._unnamed_banner()
        # With no element of its own, a prompt is only its questions and its buttons.
        self.prompt = self.banner or (self.questions | self.buttons if self.questions else set())

    def at(self, place: Place, numbers: Iterable[int] | None = None) -> list[str]:
        """The texts in a place: of the whole page, or of these paragraphs."""
        places, bits = self.page.places, place.value
        return [self.texts[n] for n in (range(len(places)) if numbers is None else numbers) if places[n] & bits]

    @cached_property
    def boxes(self) -> list[tuple[str, range]]:
        """The label and paragraphs of each block element, inner ones first."""
        layout = self.layout
        return list(zip(layout.box_labels, map(range, layout.box_starts, layout.box_ends), strict=True))

    @cached_property
    def headlines(self) -> list[str]:
        return [self.title, *self.at(Place.HEADING)[:2]]

    @cached_property
    def buttons(self) -> set[int]:
        """Short paragraphs below the header that are in a form, are links to no page, or give an answer."""
        link_texts = [text for text in map(plain, self.page.link_texts) if text]
        found = set()
        for number, (text, place) in enumerate(zip(self.texts, self.page.places, strict=True)):
            if len(text) > MAX_LABEL or place & _NOT_BUTTON:
                continue
            is_script_link = place & _LINK and not any(each in text for each in link_texts)
            if place & _FORM or is_script_link or ((place & _LINK or len(text) <= MAX_ANSWER) and is_answer(text)):
                found.add(number)
        return found - self.questions

    @cached_property
    def small_print(self) -> set[int]:
        """Copyright lines, words about scripts, links to service pages, and a footer that only those mark."""
        service_links = [text for text in map(plain, self.page.link_texts) if names_a_service(text)]
        found, legal = set(), set()
        for number, (text, place) in enumerate(zip(self.texts, self.page.places, strict=True)):
            if place & _LINK and place & MARGINS:
                continue
            if place & _LINK and any(link in text for link in service_links):
                legal.add(number)
            elif len(text) <= MAX_SMALL_PRINT and _is_small_print(text):
                found.add(number)
        return found | legal | self._unmarked_footer(legal)

    @cached_property
    def rest(self) -> list[int]:
        """The paragraphs outside the prompt, less the small print and the links in the margins."""
        numbers = (n for n, place in enumerate(self.page.places) if not (place & _LINK and place & MARGINS))
        return [number for number in numbers if number not in self.prompt and number not in self.small_print]

    @cached_property
    def content(self) -> list[int]:
        """Those of the rest that are outside the margins."""
        return [number for number in self.rest if not self.page.places[number] & MARGINS]

    @cached_property
    def prose(self) -> list[str]:
        """The content outside links."""
        return [self.texts[number] for number in self.content if not self.page.places[number] & _LINK]

    def margins_within(self, most_above: int, most_in_footer: int) -> bool:
        """Whether the margins hold no more than these many characters outside links."""
        margins = [number for number in self.rest if self.page.places[number] & MARGINS]
        in_footer = size_of(self.at(Place.FOOTER, margins))
        return in_footer <= most_in_footer and size_of(self.texts[n] for n in margins) - in_footer <= most_above

    @cached_property
    def links(self) -> list[tuple[str, str, int]]:
        """The target, text and place of each link, less those to social networks and service pages."""
        page = self.page
        found = zip(page.link_targets, map(plain, page.link_texts), page.link_places, strict=True)
        return [link for link in found if not (_SOCIAL.search(link[0]) or names_a_service(link[1]))]

    def is_outward(self, target: str) -> bool:
        return "//" in target and (urlsplit(self.page.url).hostname or "").removeprefix("www.") not in target

    @property
    def has_menu(self) -> bool:
        return sum(not self.is_outward(target) for target, _, _ in self.links) >= LINKS_OF_A_MENU

    @property
    def is_directory(self) -> bool:
        """Whether the page's links are its content: they lead to other sites, or have more than a label."""
        listed = (
            len(text) > MAX_LABEL or self.is_outward(target)
            for target, text, place in self.links
            if text and not place & _HEADER_OR_FOOTER and not has("gate_talk", text)
        )
        return sum(listed) >= LINKS_OF_A_DIRECTORY

    def _named_banner(self) -> set[int]:
        """The paragraphs of the elements whose names show them to be a prompt."""
        found: set[int] = set()
        if not (self.questions or any(map(names_a_prompt, self.layout.box_labels))):
            return found
        for label, numbers in self.boxes:
            is_named = names_a_prompt(label) or (not self.questions.isdisjoint(numbers) and names_an_overlay(label))
            if is_named and not label.startswith(("html", "body")):
                found.update(numbers)
        return found if not self.questions or self.questions & found else set()

    def _unnamed_banner(self) -> set[int]:
        """Those of the smallest elements that hold a question and a button, and stand apart from the main text."""
        found: set[int] = set()
        waiting = self.questions - self.named_banner
        for label, numbers in self.boxes if waiting else ():
            if waiting.isdisjoint(numbers) or self.buttons.isdisjoint(numbers) or label.startswith("form"):
                continue
            waiting = waiting.difference(numbers)
            if not (label.startswith(("html", "body")) or self.at(Place.MAIN | Place.TOP_HEADING, numbers)):
                found.update(numbers)
        return found

    def _unmarked_footer(self, legal: set[int]) -> set[int]:
        """The paragraphs of the largest element around the last link to a service page that could be a footer."""
        found, last = set(), max(legal, default=-1)
        for label, numbers in self.boxes if legal else ():
            if last in numbers and numbers.start > 0 and not label.startswith(("html", "body")):
                is_brief = size_of(self.texts[number] for number in numbers) <= MAX_UNMARKED_FOOTER
                if is_brief and not self.at(Place.MAIN | Place.HEADING, numbers):
                    found = set(numbers)
        return found


@cached_by_text
def names_a_service(name: str) -> bool:
    return len(name) <= MAX_LABEL and has("service", name)


@cached_by_text
def _is_small_print(text: str) -> bool:
    if len(text) <= MAX_LABEL and (text.endswith(("…", "...")) or has("waiting", text) or names_a_service(text)):
        return True
    about_scripts = (wording("needs_scripts", name) for name in ("statements", "hints"))
    return any(pattern.search(text) for pattern in (_COPYRIGHT, *about_scripts))


def _is_gallery(page: Page, layout: Layout) -> bool:
    """Whether it links to many pictures, or has many empty elements to which a style sheet gives them."""
    linked = sum(target.lower().endswith(_PICTURE_FILES) for target in page.link_targets)
    return linked + sum(map(bool, map(_PICTURE_NAME.search, layout.empty_labels))) > MAX_PICTURES
