"""Plain text as paragraphs."""

import re
from itertools import pairwise

from extraction.text.clean import clean_text

# Prose that was wrapped at a fixed width has lines of about this many characters.
_WRAPPED = range(40, 133)
_ENDS_SENTENCE = re.compile(r"[.!?:][\"'’”)]?$")
_COLOURS = re.compile(r"\x1b\[[\d;]*m")  # in text piped from another program
_ITEM = re.compile(r"[-*+•#>|]|\d+[.)] ")


def split_paragraphs(text: str) -> list[str]:
    """Each line is a paragraph, except that the lines of hard-wrapped prose are joined."""
    paragraphs: list[list[str]] = []
    for before, line in pairwise(["", *map(clean_text, _COLOURS.sub("", text).splitlines())]):
        if not line:
            continue
        if len(before) in _WRAPPED and _continues(paragraphs[-1], line):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return list(map(" ".join, paragraphs))


def _continues(lines: list[str], line: str) -> bool:
    """A capital may open a new paragraph, unless the one before is wrapped and stops in mid-sentence."""
    if line[0].islower():
        return True
    return not _ITEM.match(line) and len(lines) > 1 and not _ENDS_SENTENCE.search(lines[-1])
