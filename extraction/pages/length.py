"""Count a paragraph's words in any script, and find the long paragraphs."""

import re
from itertools import groupby

from extraction.pages.page import Page, Place

LONG_WORDS = 20
MIN_PART_WORDS = 5  # a shorter part of a list or quotation does not count towards its length

# Scripts written without spaces: their characters, and how many make a word.
UNSPACED_SCRIPTS = (
    ("\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uff66-\uff9f", 2),  # Chinese, Japanese
    ("\u0e00-\u0eff\u0f40-\u0fbc\u1000-\u109f\u1780-\u17d3", 5),  # Thai, Lao, Tibetan, Burmese, Khmer
)
_RUNS = [(re.compile(f"[{characters}]+"), word_chars) for characters, word_chars in UNSPACED_SCRIPTS]
_ANY_UNSPACED = re.compile(f"[{''.join(characters for characters, _ in UNSPACED_SCRIPTS)}]")
_PASSAGE = (Place.LIST | Place.QUOTE).value
_NEVER_PROSE = (Place.LINK | Place.HEADING | Place.MENU | Place.CODE).value


def count_words(text: str) -> int:
    """Count the words of a clean paragraph."""
    words = text.count(" ") + 1
    if "\n" in text:  # far quicker than counting
        words += text.count("\n")
    if text.isascii() or not _ANY_UNSPACED.search(text):
        return words
    return max(words, words - 1 + sum(sum(map(len, run.findall(text))) // word_chars for run, word_chars in _RUNS))


def find_long(page: Page) -> list[bool]:
    """Say which paragraphs are long. The parts of a list or a quotation are one passage, and are measured together."""
    sizes = list(map(count_words, page.texts))
    long = [size >= LONG_WORDS for size in sizes]
    parts = [i for i, place in enumerate(page.places) if place & _PASSAGE and not place & _NEVER_PROSE]
    for _, pairs in groupby(enumerate(parts), key=lambda pair: pair[1] - pair[0]):
        passage = [i for _, i in pairs if sizes[i] >= MIN_PART_WORDS]
        if sum(sizes[i] for i in passage) >= LONG_WORDS:
            for i in passage:
                long[i] = True
    return long
