"""Normalise the white space and Unicode of text, and split plain text into paragraphs."""

import re
from collections.abc import Iterable
from itertools import pairwise
from unicodedata import category, is_normalized, normalize

from extraction.text.cache import cached_by_text

_INVISIBLE_CATEGORIES = frozenset({"Cc", "Cf", "Co", "Cs"})  # control, format, private use, surrogate
# Invisible too, though Unicode files them as marks: the grapheme joiner and the variation selectors.
_INVISIBLE_MARKS = re.compile("[\u034f\ufe00-\ufe0f]")
# Normalising takes quadratic time in a run of combining marks, so a run longer than any language needs is broken up.
_LONG_MARK_RUN = re.compile(r"[^\w\s!-~]{30}(?=\S)")
# In Persian and the scripts of India, a joiner or non-joiner between letters is part of the word's spelling.
_SPELLING_JOINER = re.compile("(?<=[\u0620-\u06d3\u0900-\u0dff])[\u200c\u200d](?=[\u0620-\u06d3\u0900-\u0dff])")
_NOT_PLAIN = re.compile("[^ -~\\n\\t]")

# Prose that was wrapped at a fixed width has lines of about this many characters.
_WRAPPED_LINE_CHARS = range(40, 133)
_ENDS_SENTENCE = re.compile(r"[.!?:][\"'’”)]?$")
_ANSI_COLOURS = re.compile(r"\x1b\[[\d;]*m")  # in text piped from another program
_LIST_ITEM = re.compile(r"[-*+•#>|]|\d+[.)] ")


@cached_by_text
def clean_text(raw: str) -> str:
    """Return one line in NFC, with single spaces and no invisible characters."""
    text = raw.strip()
    if "  " in text or not text.isprintable():  # no other white space is printable
        text = " ".join(text.split())
        if not text.isprintable():
            text = " ".join(drop_invisible(text).split())
    if text.isascii():
        return text
    if _INVISIBLE_MARKS.search(text):
        text = " ".join(_INVISIBLE_MARKS.sub("", text).split())
    return text if is_normalized("NFC", text) else normalize("NFC", _LONG_MARK_RUN.sub(r"\g<0> ", text))


def clean_lines(lines: Iterable[str]) -> str:
    return "\n".join(filter(None, map(clean_text, lines)))


def drop_invisible(text: str) -> str:
    """Remove control and format characters, but not tabs or line ends."""
    return _NOT_PLAIN.sub(_keep_visible, text)


def _keep_visible(match: re.Match[str]) -> str:
    is_visible = category(match[0]) not in _INVISIBLE_CATEGORIES or _SPELLING_JOINER.match(match.string, match.start())
    return match[0] if is_visible else ""


def split_paragraphs(text: str) -> list[str]:
    """Each line is a paragraph, except that the lines of hard-wrapped prose are joined."""
    paragraphs: list[list[str]] = []
    for before, line in pairwise(["", *map(clean_text, _ANSI_COLOURS.sub("", text).splitlines())]):
        if not line:
            continue
        if len(before) in _WRAPPED_LINE_CHARS and _continues(paragraphs[-1], line):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return list(map(" ".join, paragraphs))


def _continues(lines: list[str], line: str) -> bool:
    """Whether a line goes on from these. One with a capital does so only if they stop in mid-sentence."""
    if line[0].islower():
        return True
    return not _LIST_ITEM.match(line) and len(lines) > 1 and not _ENDS_SENTENCE.search(lines[-1])
