"""A page that says little, divided into its prompt, its margins and its content.

A prompt asks for consent or for the visitor's age. It may be a banner over a real page, or all that the page has.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from heapq import nlargest
from urllib.parse import urlsplit

from extraction.pages.interstitials.stems import has
from extraction.pages.page import Layout, Page, Place
from extraction.pages.reading.markup import MARGINS, split_name
from extraction.pages.wording import plain, sentences_of, size_of, wording

# In characters outside links and margins. A page may pass the first only if its longest paragraphs are a prompt's.
MAX_SHORT_PAGE, MAX_WITH_PROMPT = 900, 15_000
LONGEST_PARAGRAPHS, SAMPLE = 2, 250
MAX_PICTURES = 3
MAX_LABEL = 60  # of a button or a menu item
MAX_SMALL_PRINT = 150  # of a copyright line or a request for JavaScript
LINKS_OF_A_DIRECTORY, LINKS_OF_A_MENU = 4, 3

_LINK, _FOOTER = Place.LINK.value, Place.FOOTER.value
_NOT_PROSE = MARGINS | _LINK
_HEADER_OR_FOOTER = Place.HEADER.value | _FOOTER
# Sites give their elements English names, whatever language they are in.
_PROMPT_NAME = re.compile(
    r"\bconsent|cookie.?(?:ban|bar|box|con|dia|law|mod|not|pop|wall|bot)|\b(?:cmp|gdpr|onetrust|didomi|usercentrics)"
    r"|\bage.?(?:gate|check|verif|wall)"
)
_OVERLAY_NAME = re.compile(r"cookie|dialog|modal|overlay|popup|\b(?:gate|wall|cc)\b")
_STATE_NAME = re.compile(r"\b(?:has|no|with)-\S+|\S+-(?:open|set|accepted)\b")  # as in "has-cookie-banner"
_COPYRIGHT = re.compile(r"©|\(c\) ?\d|copyright|rights reserved|powered by")
_WAITING = re.compile(r".{0,40}(?:…|\.\.\.)")
_PICTURE_NAME = re.compile(r"\bimg\b|gallery|photo|slide|thumb|image", re.IGNORECASE)
_SOCIAL = re.compile(r"\b(?:facebook|instagram|twitter|x|youtube|linkedin|tiktok|pinterest)\.com\b")


def may_be_interstitial(page: Page, layout: Layout) -> bool:
    """A quick test, which most ordinary pages fail."""
    if layout.pictures > MAX_PICTURES:
        return False
    texts = [text for text, place in zip(page.texts, page.places, strict=True) if not place & _NOT_PROSE]
    size = size_of(texts)
    if not MAX_SHORT_PAGE < size <= MAX_WITH_PROMPT:
        return size <= MAX_SHORT_PAGE
    samples = [plain(text[:SAMPLE]) for text in nlargest(LONGEST_PARAGRAPHS, texts, key=len)]
    return any(map(asks_visitor, samples))


@lru_cache(maxsize=1 << 10)
def asks_visitor(text: str) -> bool:
    """Whether a text asks for consent or for the visitor's age."""
    return (has("data", text) and has("consent", text)) or (has("age", text) and has("visitor", text))


@lru_cache(maxsize=1 << 14)
def names_a_prompt(name: str) -> bool:
    """Whether an element's label or an address is that of a prompt."""
    return bool(_PROMPT_NAME.search(_STATE_NAME.sub("", split_name(name))))


class Outline:
    """Texts are in lower case, and paragraphs are given by their numbers."""

    def __init__(self, page: Page, layout: Layout) -> None:
        self.page, self.layout = page, layout
        self.title, self.texts = plain(page.title), list(map(plain, page.texts))
        placed = enumerate(zip(self.texts, page.places, strict=True))
        self.questions = {number for number, (text, place) in placed if not place & _LINK and asks_visitor(text)}
        self.overlay = self._overlay()
        self.prompt = self.overlay or self._around_questions()

    def at(self, place: Place, numbers: Iterable[int] | None = None) -> list[str]:
        """The texts in a place: of the whole page, or of these paragraphs."""
        places, bits = self.page.places, place.value
        return [self.texts[n] for n in (range(len(places)) if numbers is None else numbers) if places[n] & bits]

    def boxes(self) -> Iterator[tuple[str, range]]:
        """The label and paragraphs of each block element, inner ones first."""
        layout = self.layout
        return zip(layout.box_labels, map(range, layout.box_starts, layout.box_ends), strict=True)

    @cached_property
    def headlines(self) -> list[str]:
        return [self.title, *self.at(Place.HEADING)[:2]]

    @cached_property
    def rest(self) -> list[int]:
        """The paragraphs outside the prompt, less the small print and the links in the margins."""
        numbers = (n for n, place in enumerate(self.page.places) if not (place & _LINK and place & MARGINS))
        return [number for number in numbers if number not in self.prompt and not is_small_print(self.texts[number])]

    @cached_property
    def content(self) -> list[int]:
        """Those of the rest that are outside the margins."""
        return [number for number in self.rest if not self.page.places[number] & MARGINS]

    @cached_property
    def prose(self) -> list[str]:
        """The content outside links. A prompt with no name of its own may have taken in some, which is given back."""
        places = self.page.places
        taken_in = [] if self.overlay else [self.texts[n] for n in sorted(self.prompt) if not places[n] & _NOT_PROSE]
        return [self.texts[n] for n in self.content if not places[n] & _LINK] + off_subject(taken_in)

    def margins_within(self, most_above: int, most_in_footer: int) -> bool:
        """Whether the margins hold no more than these many characters outside links."""
        places = self.page.places
        margins = [number for number in self.rest if places[number] & MARGINS]
        in_footer = size_of(self.at(Place.FOOTER, margins))
        return in_footer <= most_in_footer and size_of(self.texts[n] for n in margins) - in_footer <= most_above

    @cached_property
    def links(self) -> list[tuple[str, str, int]]:
        """The target, text and place of each link, less those to social networks and service pages."""
        page = self.page
        found = zip(page.link_targets, map(plain, page.link_texts), page.link_places, strict=True)
        return [link for link in found if not (_SOCIAL.search(link[0]) or has("service", link[1]))]

    def is_outward(self, target: str) -> bool:
        return "//" in target and (urlsplit(self.page.url).hostname or "").removeprefix("www.") not in target

    @cached_property
    def is_directory(self) -> bool:
        """Whether the page's links are its content: they lead to other sites, or have more than a label."""
        listed = (
            len(text) > MAX_LABEL or self.is_outward(target)
            for target, text, place in self.links
            if text and not place & _HEADER_OR_FOOTER and not has("gate_talk", text)
        )
        return sum(listed) >= LINKS_OF_A_DIRECTORY

    @property
    def has_menu(self) -> bool:
        return sum(not self.is_outward(target) for target, _, _ in self.links) >= LINKS_OF_A_MENU

    @property
    def is_gallery(self) -> bool:
        """Whether it has many empty elements to which a style sheet gives pictures."""
        return sum(map(bool, map(_PICTURE_NAME.search, self.layout.empty_labels))) > MAX_PICTURES

    def _overlay(self) -> set[int]:
        """The paragraphs of the elements whose names show them to be a prompt."""
        found: set[int] = set()
        for label, numbers in self.boxes():
            if label.startswith(("html", "body")):
                continue
            asks = not self.questions.isdisjoint(numbers)
            if names_a_prompt(label) or (asks and _OVERLAY_NAME.search(_STATE_NAME.sub("", split_name(label)))):
                found.update(numbers)
        return found if not self.questions or self.questions & found else set()

    def _around_questions(self) -> set[int]:
        """The paragraphs of the smallest element that holds the questions and the first answer after them."""
        places = self.page.places
        asked = {number for number in self.questions if not places[number] & _FOOTER} or self.questions
        if not asked:
            return set()
        first, last = min(asked), max(asked)
        answers = (n for n in range(last, len(places)) if n not in asked and is_answer(self.texts[n]))
        last = next(answers, last)
        return set(next(numbers for _, numbers in self.boxes() if first in numbers and last in numbers))


def is_answer(text: str) -> bool:
    return len(text) <= MAX_LABEL and has("answer", text)


def off_subject(texts: list[str]) -> list[str]:
    """The sentences that a prompt would not say."""
    return [
        sentence
        for sentence in sentences_of(texts)
        if not (has("gate_talk", sentence) or asks_visitor(sentence) or is_answer(sentence) or is_small_print(sentence))
    ]


@lru_cache(maxsize=1 << 10)
def is_small_print(text: str) -> bool:
    """Whether a paragraph is a copyright line, a link to a service page, or a word about scripts."""
    if len(text) > MAX_SMALL_PRINT:
        return False
    if len(text) <= MAX_LABEL and (has("service", text) or _WAITING.fullmatch(text)):
        return True
    about_scripts = (wording("needs_scripts", name) for name in ("statements", "hints"))
    return any(pattern.search(text) for pattern in (_COPYRIGHT, *about_scripts))
