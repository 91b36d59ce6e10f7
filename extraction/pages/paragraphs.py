"""Join the pieces of text that the parser reports into the paragraphs of a `Page`."""

from extraction.pages.lines import join_wrapped
from extraction.pages.page import Layout, Page, Place
from extraction.text.clean import clean_lines, clean_text

MAX_PARAGRAPHS = 50_000

BREAK = "\0"  # stands for <br> among the pieces of text; the parser never reports this character
FIRM_BREAK = 2 * BREAK  # between things that are never one sentence
_CONTEXT_CHARS = 12
# Plain integers, since arithmetic on flags is slow.
_CODE, _LINK, _EMPHASIS = Place.CODE.value, Place.LINK.value, Place.EMPHASIS.value


class LimitReached(Exception):
    """The page is past a limit, and the rest of it is not read."""


class ParagraphBuilder:
    """Collects pieces of text, and tracks which are in a link or emphasised. Positions are indexes in `pieces`."""

    def __init__(self, page: Page, layout: Layout) -> None:
        self._texts, self._places, self._layout = page.texts, page.places, layout
        self.pieces: list[str] = []
        self.start = 0  # of the present paragraph
        self.inline_boundaries: list[int] = []  # where one inline element starts just as another ends
        self.link_boundaries: list[tuple[int, bool]] = []  # where a link follows one, and if that has a capital
        self._gaps: list[int] = []  # where something was left out
        self.link_start: int | None = None
        self.emphasis_start: int | None = None
        self._link_chars = self._emphasis_chars = 0

    def ends_with_break(self) -> bool:
        last = len(self.pieces) - 1
        while last >= self.start and self.pieces[last].isspace():
            last -= 1
        return last >= self.start and self.pieces[last] == BREAK

    def add_break(self, mark: str) -> None:
        """Start a new line, unless one has just begun."""
        if len(self.pieces) > self.start and not self.ends_with_break():
            self.pieces.append(mark)

    def take(self, start: int) -> str:
        """Remove the text from a position onwards, and return it."""
        text = "".join(self.pieces[start:])
        del self.pieces[start:]
        return text

    def text_before(self, position: int) -> str:
        """The last few characters of the present paragraph before a position."""
        text = "".join(self.pieces[max(self.start, position - _CONTEXT_CHARS) : position])
        return text[-_CONTEXT_CHARS:].rpartition(BREAK)[2].replace("\n", " ").replace("\xa0", " ").lstrip()

    def rewrite(self, start: int, text: str) -> None:
        """Replace the pieces from a position onwards. If text is left out, the words around it stay apart."""
        old = "".join(self.pieces[start:])
        if text != old:
            self.pieces[start:] = [text] + [""] * (len(self.pieces) - start - 1)
            if not text and not (old.isalpha() and old.islower()):  # these may be letters struck out of a word
                self._gaps.append(start)

    def end_link(self, start: int) -> str:
        """Return the link's text."""
        self.link_start = None
        if start < self.start:  # it holds several paragraphs
            self._link_chars += self._chars_since(start)
            return " ".join(self.pieces[start:]).replace(BREAK, " ").strip()
        text = " ".join("".join(self.pieces[start:]).replace(BREAK, " ").split())
        self._link_chars += len(text)
        return text

    def end_emphasis(self) -> None:
        self._emphasis_chars += self._chars_since(self.emphasis_start or 0)
        self.emphasis_start = None

    def end_paragraph(self, place: int, depth: int) -> None:
        pieces, start = self.pieces, self.start
        end = len(pieces)
        if end == start + 1:  # most often the white space between two tags
            raw = pieces[start]
        else:
            if self.inline_boundaries:
                self.break_at_boundaries(place)
            if self.link_boundaries:
                self._break_between_links()
            if self._gaps:
                self._close_gaps()
            raw = "".join(pieces[start:])
        if not raw.isspace():
            if place & _CODE:
                text = clean_lines(raw.replace(BREAK, "\n").split("\n"))
            else:
                text = join_wrapped(list(map(clean_text, raw.split(BREAK)))) if BREAK in raw else clean_text(raw)
            if text:
                self._add_paragraph(text, place, depth)
            self._link_chars = self._emphasis_chars = 0
        self.start = end

    def break_at_boundaries(self, place: int) -> None:
        """Put a line break between elements that touch, as in "Call usBook now", since a style sheet separates them."""
        pieces = self.pieces
        for boundary in self.inline_boundaries:
            if self.start < boundary < len(pieces) and not place & _CODE:
                before, after = pieces[boundary - 1][-1:], pieces[boundary][:1]
                if after.isupper() and (before.islower() or before in (":", "!", "?")):
                    pieces[boundary] = FIRM_BREAK + pieces[boundary]
        self.inline_boundaries.clear()

    def _break_between_links(self) -> None:
        """Links with only a space between them are a menu, unless they are words of a sentence."""
        pieces = self.pieces
        is_menu = 2 * self._link_chars > self._chars_since(self.start)
        for boundary, follows_capital in self.link_boundaries:
            if not self.start < boundary < len(pieces):
                continue
            if is_menu or (follows_capital and pieces[boundary].lstrip()[:1].isupper()):
                pieces[boundary] = FIRM_BREAK + pieces[boundary]
        self.link_boundaries.clear()

    def _close_gaps(self) -> None:
        """Where something was left out, put a space before a word and none before punctuation."""
        pieces = self.pieces
        for gap in (gap for gap in self._gaps if gap > self.start):
            after = "".join(pieces[gap : gap + _CONTEXT_CHARS])[:1]
            if after and after not in ".,;:!?)":
                is_spaced = after.isalnum() and after < "\u0e00"  # the scripts from Thai on have no such spaces
                pieces[gap] = " " * (is_spaced or after in "$£€") + pieces[gap]
            elif after:
                pieces[gap - 1] = pieces[gap - 1].rstrip()
        self._gaps.clear()

    def _add_paragraph(self, text: str, place: int, depth: int) -> None:
        if len(self._texts) == MAX_PARAGRAPHS:
            raise LimitReached
        link_chars, emphasis_chars = self._link_chars, self._emphasis_chars
        if self.link_start is not None:
            link_chars += self._chars_since(self.link_start)
        if self.emphasis_start is not None:
            emphasis_chars += self._chars_since(self.emphasis_start)
        if 2 * link_chars > len(text):
            place |= _LINK
        if 2 * emphasis_chars > len(text):
            place |= _EMPHASIS
        self._texts.append(text)
        self._places.append(place)
        self._layout.link_chars.append(link_chars)
        self._layout.depths.append(depth)

    def _chars_since(self, start: int) -> int:
        """Count the characters of the present paragraph from a position onwards."""
        return len(" ".join("".join(self.pieces[max(start, self.start) :]).split()))
