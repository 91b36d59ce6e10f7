"""Fill a `Page` from the events of lxml's parser: each start tag, piece of text and end tag."""

import re
from collections.abc import Callable
from inspect import signature
from typing import Any, NamedTuple

from extraction.pages.contacts import is_order_control
from extraction.pages.hidden import Block, drop_hidden_spam, is_spam_wording, names_hidden_by
from extraction.pages.links import LinkList, add_frame
from extraction.pages.marks import is_note_link, superscript
from extraction.pages.markup import (
    BLOCK_TAGS,
    EMPHASIS_TAGS,
    FAINT,
    HIDDEN,
    ICON,
    ITEM,
    LINE,
    MARGINS,
    NON_TEXT_ENDERS,
    NON_TEXT_TAGS,
    OFF_SCREEN,
    PHRASE_TAGS,
    RAISED,
    SPOKEN,
    TAG_ROLES,
    TINY,
    inline_role,
    is_in_noscript,
    label_of,
    own_place,
    place_inside,
)
from extraction.pages.metadata import read_declaration, read_non_text
from extraction.pages.page import Control, Layout, Page, Place
from extraction.pages.paragraphs import BREAK, FIRM_BREAK, MAX_PARAGRAPHS, LimitReached, ParagraphBuilder

MAX_DEPTH = 5_000
MAX_EMPTY_LABELS = 200
MAX_CONTROLS = 100
MAX_NAME_CHARS = 200

_CODE = Place.CODE.value
_MAX_SPACES = 6  # pieces of white space between two links that are neighbours

Attributes = dict[str, str]
_NO_ATTRIBUTES: Attributes = {}  # lxml's own empty mapping is slow to search


class _Inline(NamedTuple):
    """An open inline element whose text is read in a way of its own."""

    role: str
    depth: int
    label: str
    first_piece: int
    first_paragraph: int


PICTURE_TAGS = frozenset({"img", "video", "audio", "canvas", "iframe", "frame", "object", "embed"})
_DECORATION = re.compile(r"logo|brand|spinner|loader|loading|wait|pixel")  # in the name of a picture's file


class PageBuilder:
    """An lxml parser target that fills a `Page`. No tree is built, so deep nesting needs no recursion.

    A `_depth` attribute is the number of open elements when its element started, or 0 if there is none.
    """

    def __init__(self, page: Page) -> None:
        self.page = page
        self.open_tags: list[str] = []
        self.has_noframes = False
        self._layout = page.layout = Layout()
        self._paragraphs = ParagraphBuilder(page, self._layout)
        self._texts = page.texts
        self._pieces = self._paragraphs.pieces
        self.data = self._pieces.append  # the parser calls this for each piece of text

        self._place = 0
        self._blocks = [("html", 0, 0)]  # the open ones: label, first paragraph, the place outside
        self._boxes: list[Any] = []  # the closed ones that hold text: the four columns of `Layout`, interleaved
        self._picture_depth = 0  # how many of the open blocks hold a picture
        self._emphasis_depth = 0
        self._inline_end = -1  # the piece at which the last inline element ended
        self._inline: _Inline | None = None
        self._apart = (0, "")  # the depth of the open inline element that stands apart, and the break around it
        self._hidden_inline: list[Block] = []
        self._hidden_names: set[str] = set()

        self._non_text_depth = 0  # of the element whose content is not text
        self._non_text: tuple[str, Attributes, int] = ("", {}, 0)  # its tag, attributes and first piece

        self._links = LinkList(page)
        self._link: Attributes = {}  # the attributes of the open link
        self._link_alt = ""
        self._last_link = (-1, "", "")  # the piece at which the last link ended, its target and its text

    def start(self, tag: str, attributes: Attributes) -> None:
        open_tags = self.open_tags
        open_tags.append(tag)
        if len(open_tags) > MAX_DEPTH:
            raise LimitReached
        if self._non_text_depth:
            if tag not in NON_TEXT_ENDERS.get(self._non_text[0], ()):
                return
            # The elements opened inside it were skipped, so blank their names to skip their ends too.
            open_tags[self._non_text_depth : -1] = [""] * (len(open_tags) - self._non_text_depth - 1)
            self._end_non_text()
        attributes = attributes or _NO_ATTRIBUTES
        if tag not in BLOCK_TAGS:
            _STARTS.get(tag, PageBuilder._start_other)(self, tag, attributes)
            return
        place = self._place
        if len(self._pieces) > self._paragraphs.start:
            self._paragraphs.end_paragraph(place, len(self._blocks))
        label = label_of(tag, attributes) if attributes else tag
        self._blocks.append((label, len(self._texts), place))
        if own := own_place(label):
            self._place = place = place_inside(own, place)
            if tag in ("form", "button") and is_order_control(attributes):
                self.page.has_order_form = True
        if tag == "form":
            _add_control(self._layout, tag, attributes)
        elif "style" in attributes and "url(" in attributes["style"] and not place & MARGINS:
            self._record_picture()

    def end(self, _: str) -> None:
        tag = self.open_tags.pop()
        if self._non_text_depth:
            if len(self.open_tags) < self._non_text_depth:
                self._end_non_text()
        elif tag in BLOCK_TAGS:
            depth, inside = len(self._blocks), self._place
            if len(self._pieces) > self._paragraphs.start:
                self._paragraphs.end_paragraph(inside, depth)
            self._end_block(depth, inside)
        elif tag == "a":
            if self._inline and len(self.open_tags) < self._inline.depth:
                self._end_inline(self._inline)
            self._end_link()
        elif tag in PHRASE_TAGS:
            if self._inline and len(self.open_tags) < self._inline.depth:
                self._end_inline(self._inline)
            self._inline_end = len(self._pieces)
            if len(self.open_tags) < self._emphasis_depth:
                self._emphasis_depth = 0
                self._paragraphs.end_emphasis()
        if self._apart[0] and len(self.open_tags) < self._apart[0]:
            self._paragraphs.add_break(self._apart[1])
            self._apart = (0, "")

    def close(self) -> None:
        """Finish whatever is still open."""
        if self._non_text_depth:
            self._end_non_text()
        self._end_link()
        if len(self.page.texts) < MAX_PARAGRAPHS:
            self._paragraphs.end_paragraph(self._place, len(self._blocks))
        while self._blocks:
            self._end_block(len(self._blocks), self._place)
        if self._boxes:
            layout = self._layout
            columns = (self._boxes[column::4] for column in range(4))
            layout.box_labels, layout.box_depths, layout.box_starts, layout.box_ends = columns
            drop_hidden_spam(self.page, layout, self._hidden_inline, self._hidden_names)
        # The parser holds on to its target until the next garbage collection.
        self._pieces.clear()
        self._boxes.clear()
        self._links = LinkList(self.page)

    def _start_phrase(self, tag: str, attributes: Attributes) -> None:
        role = inline_role(attributes) if attributes else ""
        if role == ICON:
            self._start_non_text(tag, attributes)
            return
        if role in (LINE, ITEM) and tag not in TAG_ROLES:
            self._start_apart(BREAK if role == LINE else FIRM_BREAK)
        elif role or tag in TAG_ROLES:
            self._start_inline(TAG_ROLES.get(tag, role), label_of(tag, attributes))
        if self._inline_end == len(self._pieces):
            self._paragraphs.inline_boundaries.append(self._inline_end)
        if tag in EMPHASIS_TAGS and not self._emphasis_depth:
            self._emphasis_depth, self._paragraphs.emphasis_start = len(self.open_tags), len(self._pieces)

    def _start_apart(self, mark: str) -> None:
        if not (self._apart[0] or self._place & _CODE):
            self._paragraphs.add_break(mark)
            self._apart = (len(self.open_tags), mark)

    def _start_inline(self, role: str, label: str) -> None:
        if not (self._inline or self._place & _CODE):
            self._inline = _Inline(role, len(self.open_tags), label, len(self._pieces), len(self._texts))

    def _end_inline(self, inline: _Inline) -> None:
        role, _, label, start, first_paragraph = inline
        self._inline, paragraphs = None, self._paragraphs
        if start < paragraphs.start:  # it holds whole paragraphs
            if role in (HIDDEN, OFF_SCREEN, TINY, FAINT):
                self._hidden_inline.append(Block(label, first_paragraph, len(self.page.texts)))
            return
        text = "".join(self._pieces[start:])
        if not text.strip():
            return
        if role == RAISED:
            is_link = self._last_link[0] > start or "#" in self._link.get("href", "")[:1]
            paragraphs.rewrite(start, superscript(text, paragraphs.text_before(start), is_link))
        elif role not in (HIDDEN, FAINT) or label.split()[1:] == [HIDDEN] or is_spam_wording(text):  # else it may show
            paragraphs.rewrite(start, "")
            if role == SPOKEN and self._link:
                self._link_alt = self._link_alt or text

    def _start_break(self, tag: str, attributes: Attributes) -> None:
        if self._paragraphs.ends_with_break():
            self._paragraphs.end_paragraph(self._place, len(self._blocks))
        self._pieces.append(BREAK)

    def _start_image_or_input(self, tag: str, attributes: Attributes) -> None:
        self._pieces.append(" ")
        if tag == "input":
            _add_control(self._layout, tag, attributes)
            self.page.has_order_form |= is_order_control(attributes)
        else:
            self._count_picture(attributes)
        if self._link and not self._link_alt:
            self._link_alt = attributes.get("alt", "")

    def _start_declaration(self, tag: str, attributes: Attributes) -> None:
        read_declaration(self.page, tag, attributes, self.open_tags)

    def _start_other(self, tag: str, attributes: Attributes) -> None:
        if tag in PICTURE_TAGS:
            self._count_picture(attributes)
            if tag in ("frame", "iframe") and not is_in_noscript(self.open_tags):
                add_frame(self.page, attributes.get("src", ""))
        elif tag.endswith("-link"):  # a framework's own link
            self._start_apart(FIRM_BREAK)
        elif "-" in tag and not self._place & MARGINS:
            self._record_empty(tag)
        if tag in NON_TEXT_TAGS and "shadowrootmode" not in attributes:  # such a template is shown
            self._start_non_text(tag, attributes)
        elif tag == "area":
            text = attributes.get("alt") or attributes.get("title", "")
            self._links.add(attributes.get("href", ""), text, self._place)
        elif tag == "noframes":
            self.has_noframes = True

    def _count_picture(self, attributes: Attributes) -> None:
        """Record a picture if it is content."""
        if self._place & MARGINS or self._link.get("href") == "/" or is_in_noscript(self.open_tags):
            return
        source = attributes.get("data-src") or attributes.get("src", "")
        if not _DECORATION.search(source[-MAX_NAME_CHARS:].rpartition("/")[2].lower()):
            self._record_picture()

    def _record_picture(self) -> None:
        self._layout.pictures += 1
        self._picture_depth = len(self._blocks)

    def _record_empty(self, label: str) -> None:
        if len(self._layout.empty_labels) < MAX_EMPTY_LABELS:
            self._layout.empty_labels.append(label)

    def _start_non_text(self, tag: str, attributes: Attributes) -> None:
        self._non_text_depth, self._non_text = len(self.open_tags), (tag, attributes, len(self._pieces))

    def _end_non_text(self) -> None:
        tag, attributes, start = self._non_text
        content = self._paragraphs.take(start)
        read_non_text(self.page, tag, attributes, content)
        if tag in ("style", "script"):
            self._hidden_names.update(names_hidden_by(tag, content))
        self._non_text_depth = 0

    def _end_block(self, depth: int, inside: int) -> None:
        label, first, self._place = self._blocks.pop()
        if (count := len(self._texts)) > first:
            self._boxes += label, depth, first, count
        elif self._picture_depth < depth and not inside & MARGINS:
            self._record_empty(label)
        if self._picture_depth == depth:
            self._picture_depth -= 1

    def _start_link(self, tag: str, attributes: Attributes) -> None:
        if "href" in attributes:
            if self._link:
                self._end_link()
            if self._last_link[0] > self._paragraphs.start:
                self._part_from_last_link(attributes["href"])
            self._link, self._link_alt, self._paragraphs.link_start = attributes, "", len(self._pieces)
        elif "onclick" in attributes:
            self._start_apart(FIRM_BREAK)
        if "style" in attributes and (role := inline_role(attributes)) not in ("", ICON, SPOKEN, LINE, ITEM):
            self._start_inline(role, label_of(tag, attributes))

    def _part_from_last_link(self, href: str) -> None:
        """Keep a link apart from one just before it in the paragraph, unless both lead to the same place."""
        (last_end, last_href, last_text), here = self._last_link, len(self._pieces)
        if here - last_end > _MAX_SPACES or (href == last_href and href not in ("", "#") and "script:" not in href):
            return
        if last_end == here and not self._inline:  # the style sheet sets them apart
            self._pieces.append(FIRM_BREAK)
        elif "".join(self._pieces[last_end:]).isspace() and not (self._place & _CODE or last_text.endswith(",")):
            self._paragraphs.link_boundaries.append((here, last_text[:1].isupper()))

    def _end_link(self) -> None:
        link, paragraphs = self._link, self._paragraphs
        if (start := paragraphs.link_start) is None:
            return
        href = link["href"]
        if paragraphs.inline_boundaries:
            paragraphs.break_at_boundaries(self._place)
        if "#" in href and start > paragraphs.start and not self._inline:
            text = "".join(self._pieces[start:]).strip()
            if is_note_link(href, text, paragraphs.text_before(start)):
                paragraphs.rewrite(start, "")
        text = paragraphs.end_link(start) or self._link_alt or link.get("aria-label") or link.get("title", "")
        self._link, self._last_link = _NO_ATTRIBUTES, (len(self._pieces), href, text)
        self._links.add(href, text, self._place)


# lxml inspects this method for every page, which is slow unless its signature is ready.
PageBuilder.start.__signature__ = signature(PageBuilder.start)  # type: ignore[attr-defined]

# What reads the start of each inline tag.
_STARTS: dict[str, Callable[[PageBuilder, str, Attributes], None]] = {
    "a": PageBuilder._start_link,
    **dict.fromkeys(PHRASE_TAGS, PageBuilder._start_phrase),
    **dict.fromkeys(("br", "option"), PageBuilder._start_break),
    **dict.fromkeys(("img", "input"), PageBuilder._start_image_or_input),
    **dict.fromkeys(("script", "style", "svg"), PageBuilder._start_non_text),
    **dict.fromkeys(("meta", "link", "base", "html"), PageBuilder._start_declaration),
}


def _add_control(layout: Layout, tag: str, attributes: Attributes) -> None:
    """Record a form, or an input that a visitor sees."""
    kind = "form" if tag == "form" else attributes.get("type", "text").lower()[:MAX_NAME_CHARS]
    if kind != "hidden" and len(layout.controls) < MAX_CONTROLS:
        kind = "submit" if kind == "button" else kind
        name = attributes.get({"form": "action", "submit": "value"}.get(kind, "name"), "")
        layout.controls.append(Control(kind, name[:MAX_NAME_CHARS]))
