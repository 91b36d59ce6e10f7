"""Leave out hidden spam: text that no visitor can bring into view, and that has nothing to do with its page."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, compress, islice
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from extraction.pages.markup import FAINT, HIDDEN, OFF_SCREEN, TINY, hiding_of, split_name
from extraction.pages.page import Layout, Page, Place
from extraction.pages.wording import wording
from extraction.text.cache import cached_by_text

MAX_CODE_CHARS = 3000  # of a style sheet or script that is read; those that come with spam are short
MAX_NAMES = 50  # that a page's style sheets and scripts hide
MAX_BLOCKS = 50  # hidden ones that are judged in a page
MIN_SPAM_SHARE = 0.04  # of a block's words
MAX_SHARED = 0.25  # of the different words of an unrelated block
MIN_WORDS, MIN_VISIBLE_WORDS = 8, 8  # different ones, to tell that a block is unrelated
MIN_OUTWARD_LINKS = 2
MIN_REPEATS, MAX_STUFFED_PARAGRAPHS = 3, 4  # of three words in a row, in a block that is stuffed with keywords
MAX_LINKS_CHECKED = 2000  # each is searched for in the text

_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{2}|[^\W\d_]{4,}")
_RULE = re.compile(r"(?<![^{}])([^{}]+)\{([^{}]*)\}")
_SELECTED_NAME = re.compile(r"(?:^|,)\s*\w*[.#]([\w-]+)\s*(?=,|$)")
_HIDDEN_BY_SCRIPT = re.compile(
    r"""(?:ById\(["']|\(["'][#.])([\w-]+)["']\)\.(?:style\.display\s*=\s*["']none|hide\(\))"""
)
_HIDING_NAMES = {HIDDEN, OFF_SCREEN, TINY, FAINT, "hide", "d-none", "invisible", "sr-only", "visually-hidden"}
_SPAM_NAME = re.compile(r"\b(?:seo|spam|keywords|backlinks?)\b")
# The names of what a click opens or a wider screen shows, and of what React and others stream in.
_OPENS = re.compile(
    r"\btab(?!le)|accord|collaps|toggle|panel?\b|expand|more\b|answer|faq|details|modal|dialog|popup|overlay|drop|menu"
    r"|\bnav|slide|carousel|swiper|tooltip|cookie|consent|form\b|\bs:|suspense|stream|\b(?:sm|md|lg|xl)\b"
)
_OWN_PLACES = (Place.TOP_HEADING | Place.MENU).value


class Block(NamedTuple):
    """An element, by its label and its paragraphs."""

    label: str
    start: int
    end: int


def names_hidden_by(tag: str, code: str) -> list[str]:
    """The ids and classes that a short style sheet or script hides."""
    if len(code) > MAX_CODE_CHARS:
        return []
    if tag == "script":
        return _HIDDEN_BY_SCRIPT.findall(code) if ".style.display" in code or ".hide()" in code else []
    return _names_hidden_by_rules(code)


@lru_cache(maxsize=256)
def _names_hidden_by_rules(sheet: str) -> list[str]:
    hiding = (selectors for selectors, style in _RULE.findall(sheet) if hiding_of(style))
    return [name for selectors in hiding for name in _SELECTED_NAME.findall(selectors)]


def is_spam_wording(text: str) -> bool:
    """Whether a text is thick with the wares that spam sells."""
    found = wording("spam", "wares").findall(text.lower())
    return len(found) > MIN_SPAM_SHARE * text.count(" ") and len(set(found)) > (len(text) > 200)


@cached_by_text
def _may_be_opened(label: str) -> bool:
    return _OPENS.search(split_name(label)) is not None


def drop_hidden_spam(page: Page, layout: Layout, inline: list[Block], hidden_names: set[str]) -> None:
    """`inline` are the hidden inline elements that hold whole paragraphs."""
    labels = _closed_labels(layout, [*_HIDING_NAMES, *sorted(hidden_names)[:MAX_NAMES]])
    labels |= {"noscript"}.intersection(layout.box_labels)  # browsers run scripts, so visitors do not see it
    if not (labels or inline):
        return
    boxes = zip(layout.box_labels, layout.box_starts, layout.box_ends, strict=True)
    blocks = [*inline, *(Block(*box) for box in boxes if box[0] in labels)]
    blocks = [block for block in blocks if _is_long_enough(page, block)][:MAX_BLOCKS]
    if spam := list(_spam_among(blocks, page, layout)):
        _remove(spam, page, layout)


def _closed_labels(layout: Layout, names: list[str]) -> set[str]:
    """The labels that have one of these names, and that show no way of being opened."""
    all_names = " ".join(layout.box_labels)
    present = [name for name in names if name in all_names]
    named = {label for name in present for label in layout.box_labels if name in label and name in label.split()[1:]}
    return {label for label in named if not (label.startswith(("html", "body", "main")) or _may_be_opened(label))}


def _is_long_enough(page: Page, block: Block) -> bool:
    return block.end - block.start > 2 or sum(map(len, page.texts[block.start : block.end])) > 10


def _spam_among(blocks: list[Block], page: Page, layout: Layout) -> Iterator[Block]:
    visible = None
    for block in blocks:
        text = " ".join(page.texts[block.start : block.end])
        sells = is_spam_wording(text)
        if not (sells or _is_planted(block, text, page, layout)):
            continue
        if visible is None:
            visible = " ".join([page.title, page.description, *compress(page.texts, _outside(blocks, page))]).lower()
        if sells:
            is_unrelated = not any(ware in visible for ware in wording("spam", "wares").findall(text.lower())[:3])
        else:
            words, known = set(_WORD.findall(text.lower())), set(_WORD.findall(visible))
            is_unrelated = len(known) >= MIN_VISIBLE_WORDS and len(words & known) <= MAX_SHARED * len(words)
        if is_unrelated:
            yield block


def _is_planted(block: Block, text: str, page: Page, layout: Layout) -> bool:
    """Whether it is hidden as spam is: off the screen, with no name for a script to open it by, or full of links."""
    label, start, end = block
    if any(place & _OWN_PLACES for place in page.places[start:end]):
        return False
    names = label.split()[1:]
    outward = _outward_links(text, page) if any(layout.link_chars[start:end]) else 0
    if TINY in names and end - start > 1:  # the elements inside may have a size of their own
        return False
    is_unreachable = OFF_SCREEN in names or names in ([HIDDEN], [TINY], ["d-none"])
    if FAINT not in names:
        is_stuffed = end - start <= MAX_STUFFED_PARAGRAPHS and _is_stuffed(text)
        is_unreachable = is_unreachable or is_stuffed or bool(_SPAM_NAME.search(split_name(label)))
    if outward < MIN_OUTWARD_LINKS and not (is_unreachable and (outward or len(_WORD.findall(text)) >= MIN_WORDS)):
        return False
    return OFF_SCREEN in names or not _is_in_widget(block, page, layout)


def _is_stuffed(text: str) -> bool:
    words = _WORD.findall(text[:MAX_CODE_CHARS].lower())
    return max(Counter(zip(words, words[1:], words[2:], strict=False)).values(), default=0) >= MIN_REPEATS


def _outward_links(text: str, page: Page) -> int:
    host = (urlsplit(page.url).hostname or "\0").removeprefix("www.")
    links = islice(zip(page.link_targets, page.link_texts, strict=True), MAX_LINKS_CHECKED)
    return sum("//" in target and host not in target and len(name) > 3 and name in text for target, name in links)


def _is_in_widget(block: Block, page: Page, layout: Layout) -> bool:
    """Whether it follows a button, or one of the nearest elements around it is a set of tabs or the like."""
    if block.start and page.places[block.start - 1] & Place.FORM:
        return True
    boxes = zip(layout.box_labels, layout.box_starts, layout.box_ends, strict=True)
    around = [label for label, start, end in boxes if start <= block.start and block.end <= end]
    return any(_may_be_opened(label) for label in around[:4] if not label.startswith("body"))


def _outside(blocks: list[Block], page: Page) -> list[bool]:
    """For each paragraph, whether it is in none of the blocks."""
    outside = [True] * len(page.texts)
    for _, start, end in blocks:
        outside[start:end] = [False] * (end - start)
    return outside


def _remove(spam: list[Block], page: Page, layout: Layout) -> None:
    """Take the blocks' paragraphs out of the page, with their boxes and their links."""
    kept = _outside(spam, page)
    removed = " ".join(text for text, is_kept in zip(page.texts, kept, strict=True) if not is_kept)
    _keep(kept, page.texts, page.places, layout.link_chars, layout.depths)

    numbers = list(accumulate(kept, initial=0))
    for bounds in (layout.box_starts, layout.box_ends):
        bounds[:] = [numbers[bound] for bound in bounds]
    has_text = [start < end for start, end in zip(layout.box_starts, layout.box_ends, strict=True)]
    _keep(has_text, layout.box_labels, layout.box_depths, layout.box_starts, layout.box_ends)

    if len(page.link_texts) <= MAX_LINKS_CHECKED:
        shown = " ".join(page.texts)
        is_own = [name in shown or name not in removed for name in page.link_texts]
        _keep(is_own, page.link_targets, page.link_texts, page.link_places)


def _keep(kept: list[bool], *columns: list[Any]) -> None:
    for column in columns:
        column[:] = compress(column, kept)
