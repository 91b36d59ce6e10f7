"""A user's stop list."""

import re

from extraction.text.clean import clean_text
from extraction.text.vocabulary import fold
from sitegist.files import FileName, InputError, label, read_text

LONGEST_ENTRY = 6  # words
_COMMENT = re.compile(r"(?:^|\s)[#|].*")
_SEPARATORS = re.compile(r"[,;\t]")


def stop_entry(text: str) -> str:
    return fold(clean_text(text)).strip("\"'“”‘ ")


def read_stop_list(file: FileName) -> frozenset[str]:
    """Words and phrases, one a line or parted by commas. `#` or `|` begins a comment."""
    entries = set()
    for number, line in enumerate(read_text(file).split("\n"), 1):
        for entry in map(stop_entry, _SEPARATORS.split(_COMMENT.sub("", line))):
            if len(entry.split()) > LONGEST_ENTRY:
                raise InputError(f"{label(file, number)}: put each stop word or phrase on a line of its own")
            entries.add(entry)
    if not entries - {""}:
        raise InputError(f"{label(file)}: the stop list holds no words")
    return frozenset(entries - {""})
