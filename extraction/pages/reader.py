"""Builds a `Page` from the parser's events. No tree is built, so nesting costs no recursion."""

from extraction.pages.clean import clean_address, clean_lines, clean_text
from extraction.pages.markup import BLOCK_TAGS, EMPHASIS_TAGS, UNREAD_TAGS, label_of, place_inside
from extraction.pages.metadata import clean_field, read_link, read_linked_data, read_meta
from extraction.pages.page import Layout, Page, Place

MAX_DEPTH = 5_000
MAX_PARAGRAPHS = 50_000
MAX_LINKS = 100_000
MAX_FRAMES = 100
MAX_LINK_TEXT_CHARS = 200

_BREAK = "\0"  # stands for <br> among the pieces of text; the parser never reports this character
# Plain integers, since arithmetic on flags is slow.
_CODE, _LINK, _EMPHASIS = Place.CODE.value, Place.LINK.value, Place.EMPHASIS.value


class LimitReached(Exception):
    """The page is past a limit, and the rest of it is not read."""


class PageReader:
    """An lxml parser target."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.layout = page.layout = Layout()
        self.texts = page.texts
        self.pieces: list[str] = []  # all the text so far
        self.data = self.pieces.append  # the parser calls this for each piece
        self.paragraph_start = 0  # this and the other starts count pieces
        self.depth = 0
        self.place = 0
        self.blocks = [("html", 0, 0)]  # the open ones: label, first paragraph, the place outside
        self.boxes: list[tuple[str, int, int, int]] = []  # the closed ones that hold text, as in `Layout`
        self.noscripts = 0
        self.met_noframes = False

        self.unread_depth = 0  # of the open element whose content is not text, if any
        self.unread_start = 0
        self.unread_type = ""

        self.emphasis_depth = 0
        self.emphasis_start = 0
        self.emphasis_chars = 0

        self.link: dict[str, str] | None = None  # the open link's attributes
        self.link_start = 0
        self.link_alt = ""
        self.link_chars = 0
        self.last_link_end = -1
        self.last_href = ""
        self.link_numbers: dict[str, int] = {}

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise LimitReached
        if self.unread_depth:
            return
        if tag in BLOCK_TAGS:
            if len(self.pieces) > self.paragraph_start:
                self._end_paragraph()
            label = label_of(tag, attributes) if attributes else tag
            self.blocks.append((label, len(self.texts), self.place))
            self.place = place_inside(label, self.place)
            if tag == "noscript":
                self.noscripts += 1
        elif tag == "a":
            self._start_link(attributes)
        elif tag in EMPHASIS_TAGS:
            if not self.emphasis_depth:
                self.emphasis_depth, self.emphasis_start = self.depth, len(self.pieces)
        elif tag != "span":
            self._start_other(tag, attributes)

    def end(self, tag: str) -> None:
        depth = self.depth
        self.depth = depth - 1
        if self.unread_depth:
            if depth == self.unread_depth:
                self._end_unread(tag)
        elif tag in BLOCK_TAGS:
            if len(self.pieces) > self.paragraph_start:
                self._end_paragraph()
            self._end_block()
            if tag == "noscript":
                self.noscripts -= 1
        elif tag == "a":
            self._end_link()
        elif depth == self.emphasis_depth:
            self.emphasis_chars += self._chars_since(self.emphasis_start)
            self.emphasis_depth = 0

    def close(self) -> None:
        """Finish whatever is still open."""
        if self.unread_depth:
            self._end_unread("")
        self._end_link()
        if len(self.texts) < MAX_PARAGRAPHS:
            self._end_paragraph()
        while self.blocks:
            self._end_block()
        if self.boxes:
            layout = self.layout
            columns = map(list, zip(*self.boxes, strict=True))
            layout.box_labels, layout.box_depths, layout.box_starts, layout.box_ends = columns
        for finished in (self.pieces, self.boxes, self.link_numbers):
            finished.clear()  # the parser holds on to its target until the next garbage collection

    def _start_other(self, tag: str, attributes: dict[str, str]) -> None:
        page = self.page
        if tag == "br":
            self._break_line()
        elif tag in ("img", "input"):
            self.pieces.append(" ")
            if self.link and not self.link_alt:
                self.link_alt = attributes.get("alt", "")
        elif tag in UNREAD_TAGS and "shadowrootmode" not in attributes:  # such a template is shown
            self.unread_depth, self.unread_start = self.depth, len(self.pieces)
            self.unread_type = attributes.get("type", "").lower()
            if tag == "iframe":
                self._add_frame(attributes)
        elif tag == "meta":
            read_meta(page, attributes, in_noscript=self.noscripts > 0)
        elif tag == "link":
            read_link(page, attributes)
        elif tag == "area":
            self._add_link(attributes.get("href", ""), attributes.get("alt") or attributes.get("title", ""))
        elif tag == "frame":
            self._add_frame(attributes)
        elif tag == "noframes":
            self.met_noframes = True
        elif tag == "base":
            page.base = page.base or clean_address(attributes.get("href", ""))
        elif tag == "html" and (language := attributes.get("lang") or attributes.get("xml:lang")):
            page.declared_language = clean_field(language)

    def _end_unread(self, tag: str) -> None:
        if tag == "script" and "ld+json" in self.unread_type:
            read_linked_data(self.page, "".join(self.pieces[self.unread_start :]))
        elif tag == "script":
            self.page.scripts += 1
        elif tag == "title" and not self.page.title:
            self.page.title = clean_field("".join(self.pieces[self.unread_start :]))
        del self.pieces[self.unread_start :]
        self.unread_depth = 0

    def _end_block(self) -> None:
        label, first, self.place = self.blocks.pop()
        if (count := len(self.texts)) > first:
            self.boxes.append((label, len(self.blocks) + 1, first, count))

    def _break_line(self) -> None:
        pieces = self.pieces
        last = len(pieces) - 1
        while last >= self.paragraph_start and pieces[last].isspace():
            last -= 1
        if last >= self.paragraph_start and pieces[last] == _BREAK:
            self._end_paragraph()
        pieces.append(_BREAK)

    def _end_paragraph(self) -> None:
        pieces, start = self.pieces, self.paragraph_start
        end = len(pieces)
        raw = pieces[start] if end == start + 1 else "".join(pieces[start:])
        if not raw.isspace():
            place = self.place
            if place & _CODE:
                raw = raw.replace("\n", _BREAK)
            text = clean_lines(raw.split(_BREAK)) if _BREAK in raw else clean_text(raw)
            if text:
                self._add_paragraph(text, place)
        self.paragraph_start = end
        self.link_chars = self.emphasis_chars = 0

    def _add_paragraph(self, text: str, place: int) -> None:
        page = self.page
        if len(page.texts) == MAX_PARAGRAPHS:
            raise LimitReached
        link_chars = self.link_chars + self._chars_since(self.link_start) if self.link else self.link_chars
        emphasis_chars = self.emphasis_chars + (self._chars_since(self.emphasis_start) if self.emphasis_depth else 0)
        if 2 * link_chars > len(text):
            place |= _LINK
        if 2 * emphasis_chars > len(text):
            place |= _EMPHASIS
        page.texts.append(text)
        page.places.append(place)
        self.layout.link_chars.append(link_chars)
        self.layout.depths.append(len(self.blocks))

    def _chars_since(self, start: int) -> int:
        """Count the characters of the present paragraph from a piece onwards."""
        return len(" ".join("".join(self.pieces[max(start, self.paragraph_start) :]).split()))

    def _start_link(self, attributes: dict[str, str]) -> None:
        if "href" not in attributes:
            return
        if self.link:
            self._end_link()
        # Two links with nothing between them are set apart by the style sheet.
        if self.last_link_end == len(self.pieces) > self.paragraph_start and attributes["href"] != self.last_href:
            self.pieces.append(_BREAK)
        self.link, self.link_start, self.link_alt = attributes, len(self.pieces), ""

    def _end_link(self) -> None:
        link = self.link
        if not link:
            return
        start = self.link_start
        if start >= self.paragraph_start:
            text = " ".join("".join(self.pieces[start:]).replace(_BREAK, " ").split())
            self.link_chars += len(text)
        else:
            text = " ".join(self.pieces[start:]).replace(_BREAK, " ").strip()
            self.link_chars += self._chars_since(start)
        self.link, self.last_link_end, self.last_href = None, len(self.pieces), link["href"]
        self._add_link(self.last_href, text or self.link_alt or link.get("aria-label") or link.get("title", ""))

    def _add_link(self, href: str, text: str) -> None:
        target = clean_address(href)
        if not target:
            return
        page = self.page
        number = self.link_numbers.get(target)
        if number is not None:
            page.link_places[number] |= self.place
            page.link_texts[number] = page.link_texts[number] or clean_text(text[:MAX_LINK_TEXT_CHARS])
        elif len(page.link_targets) < MAX_LINKS:
            self.link_numbers[target] = len(page.link_targets)
            page.link_targets.append(target)
            page.link_texts.append(clean_text(text[:MAX_LINK_TEXT_CHARS]))
            page.link_places.append(self.place)
        else:
            page.cut_short = True

    def _add_frame(self, attributes: dict[str, str]) -> None:
        frames = self.page.frames
        address = clean_address(attributes.get("src", ""))
        if address and not self.noscripts and len(frames) < MAX_FRAMES and address not in frames:
            frames.append(address)
