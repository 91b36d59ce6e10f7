"""Builds a `Page` from the parser's events. No tree is built, so nesting costs no recursion."""

from extraction.pages.metadata import read_declaration, read_unread
from extraction.pages.page import Layout, Page
from extraction.pages.reading.controls import PICTURE_TAGS, add_control, is_decoration
from extraction.pages.reading.flow import BREAK, MAX_PARAGRAPHS, Flow, LimitReached
from extraction.pages.reading.links import LinkList, add_frame
from extraction.pages.reading.markup import (
    BLOCK_TAGS,
    EMPHASIS_TAGS,
    MARGINS,
    PHRASE_TAGS,
    UNREAD_ENDERS,
    UNREAD_TAGS,
    is_icon,
    label_of,
    place_inside,
)

MAX_DEPTH = 5_000
MAX_EMPTY_LABELS = 200
_NOSCRIPT_REACH = 10  # elements; a search of all that are open would be slow in a deep page

Attributes = dict[str, str]


class PageReader:
    """An lxml parser target. Depths count open elements, and 0 stands for none."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.open_tags: list[str] = []
        self.has_noframes = False
        self._layout = page.layout = Layout()
        self._flow = Flow(page, self._layout)
        self._pieces = self._flow.pieces
        self.data = self._pieces.append  # the parser calls this for each piece of text

        self._place = 0
        self._blocks = [("html", 0, 0)]  # the open ones: label, first paragraph, the place outside
        self._boxes: list[tuple[str, int, int, int]] = []  # the closed ones that hold text, as in `Layout`
        self._picture_depth = 0  # how many of the open blocks hold a picture
        self._emphasis_depth = 0
        self._phrase_end = -1

        self._unread_depth = 0  # of the element whose content is not text
        self._unread: tuple[str, Attributes, int] = ("", {}, 0)  # its tag, attributes and first piece

        self._links = LinkList(page)
        self._link: Attributes = {}  # of the open one
        self._link_alt = ""
        self._last_link = (-1, "")  # its end and target

    def start(self, tag: str, attributes: Attributes) -> None:
        self.open_tags.append(tag)
        if len(self.open_tags) > MAX_DEPTH:
            raise LimitReached
        if self._unread_depth:
            if tag not in UNREAD_ENDERS.get(self._unread[0], ()):
                return
            # What was opened inside was never started, so its end must pass unnoticed.
            self.open_tags[self._unread_depth : -1] = [""] * (len(self.open_tags) - self._unread_depth - 1)
            self._end_unread()
        if tag in BLOCK_TAGS:
            if len(self._pieces) > self._flow.start:
                self._flow.end_paragraph(self._place, len(self._blocks))
            label = label_of(tag, attributes) if attributes else tag
            self._blocks.append((label, len(self.page.texts), self._place))
            self._place = place_inside(label, self._place)
            if tag == "form":
                add_control(self._layout, tag, attributes)
            elif "style" in attributes and "url(" in attributes["style"] and not self._place & MARGINS:
                self._note_picture()
        elif tag == "a":
            self._start_link(attributes)
        elif tag not in PHRASE_TAGS:
            self._start_other(tag, attributes)
        elif attributes and is_icon(attributes):
            self._start_unread(tag, attributes)
        else:
            if self._phrase_end == len(self._pieces):
                self._flow.seams.append(self._phrase_end)
            if tag in EMPHASIS_TAGS and not self._emphasis_depth:
                self._emphasis_depth, self._flow.emphasis_start = len(self.open_tags), len(self._pieces)

    def end(self, _: str) -> None:
        tag = self.open_tags.pop()
        if self._unread_depth:
            if len(self.open_tags) < self._unread_depth:
                self._end_unread()
        elif tag in BLOCK_TAGS:
            if len(self._pieces) > self._flow.start:
                self._flow.end_paragraph(self._place, len(self._blocks))
            self._end_block()
        elif tag == "a":
            self._end_link()
        elif tag in PHRASE_TAGS:
            self._phrase_end = len(self._pieces)
            if len(self.open_tags) < self._emphasis_depth:
                self._emphasis_depth = 0
                self._flow.end_emphasis()

    def close(self) -> None:
        """Finish whatever is still open."""
        if self._unread_depth:
            self._end_unread()
        self._end_link()
        if len(self.page.texts) < MAX_PARAGRAPHS:
            self._flow.end_paragraph(self._place, len(self._blocks))
        while self._blocks:
            self._end_block()
        if self._boxes:
            layout = self._layout
            columns = map(list, zip(*self._boxes, strict=True))
            layout.box_labels, layout.box_depths, layout.box_starts, layout.box_ends = columns
        # The parser holds on to its target until the next garbage collection.
        self._pieces.clear()
        self._boxes.clear()
        self._links = LinkList(self.page)

    def _start_other(self, tag: str, attributes: Attributes) -> None:
        if not self._place & MARGINS:
            self._note_content(tag, attributes)
        if tag in ("br", "option"):
            if self._flow.ends_with_break():
                self._flow.end_paragraph(self._place, len(self._blocks))
            self._pieces.append(BREAK)
        elif tag in ("img", "input"):
            self._pieces.append(" ")
            if tag == "input":
                add_control(self._layout, tag, attributes)
            if self._link and not self._link_alt:
                self._link_alt = attributes.get("alt", "")
        elif tag in UNREAD_TAGS and "shadowrootmode" not in attributes:  # such a template is shown
            self._start_unread(tag, attributes)
        elif tag == "area":
            text = attributes.get("alt") or attributes.get("title", "")
            self._links.add(attributes.get("href", ""), text, self._place)
        elif tag == "noframes":
            self.has_noframes = True
        elif tag in ("meta", "link", "base", "html"):
            read_declaration(self.page, tag, attributes, self._is_in_noscript())
        if tag in ("frame", "iframe") and not self._is_in_noscript():
            add_frame(self.page, attributes.get("src", ""))

    def _note_content(self, tag: str, attributes: Attributes) -> None:
        if tag in PICTURE_TAGS:
            if not (is_decoration(attributes) or self._link.get("href") == "/" or self._is_in_noscript()):
                self._note_picture()
        elif "-" in tag:
            self._note_empty(tag)

    def _note_picture(self) -> None:
        self._layout.pictures += 1
        self._picture_depth = len(self._blocks)

    def _note_empty(self, label: str) -> None:
        if len(self._layout.empty_labels) < MAX_EMPTY_LABELS:
            self._layout.empty_labels.append(label)

    def _is_in_noscript(self) -> bool:
        return "noscript" in self.open_tags[-_NOSCRIPT_REACH:]

    def _start_unread(self, tag: str, attributes: Attributes) -> None:
        self._unread_depth, self._unread = len(self.open_tags), (tag, attributes, len(self._pieces))

    def _end_unread(self) -> None:
        tag, attributes, start = self._unread
        read_unread(self.page, tag, attributes, self._flow.take(start))
        self._unread_depth = 0

    def _end_block(self) -> None:
        depth, inside = len(self._blocks), self._place
        label, first, self._place = self._blocks.pop()
        if (count := len(self.page.texts)) > first:
            self._boxes.append((label, depth, first, count))
        elif self._picture_depth < depth and not inside & MARGINS:
            self._note_empty(label)
        if self._picture_depth == depth:
            self._picture_depth -= 1

    def _start_link(self, attributes: Attributes) -> None:
        if "href" not in attributes:
            return
        if self._link:
            self._end_link()
        last_end, last_href = self._last_link
        # Two links with nothing between them are set apart by the style sheet.
        if last_end == len(self._pieces) > self._flow.start and attributes["href"] != last_href:
            self._pieces.append(BREAK)
        self._link, self._link_alt, self._flow.link_start = attributes, "", len(self._pieces)

    def _end_link(self) -> None:
        link, flow = self._link, self._flow
        if flow.link_start is None:
            return
        if flow.seams:
            flow.part_seams(self._place)
        text = flow.end_link(flow.link_start) or self._link_alt or link.get("aria-label") or link.get("title", "")
        self._link, self._last_link = {}, (len(self._pieces), link["href"])
        self._links.add(link["href"], text, self._place)
