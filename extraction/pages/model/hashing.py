"""Feature hashing of words and word pairs, and counts of character classes, for many texts at once."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from extraction.arrays import Ints
from extraction.pages.length import UNSPACED_SCRIPTS

TERM_BITS = 20
_STEM_CHARS = 7  # only a word's first characters are hashed, which fit one 64-bit integer
_STEM_MASKS = np.array([256**size - 1 for size in range(_STEM_CHARS + 1)], np.uint64)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_LAST_CODE = 0xFFFF


class CharClass(IntEnum):
    LOWER = 0
    UPPER = 1
    CASELESS = 2
    UNSPACED = 3
    DIGIT = 4
    SPACE = 5
    BREAK = 6
    STOP = 7
    QUESTION = 8
    COMMA = 9
    COLON = 10
    QUOTE = 11
    BRACKET = 12
    DASH = 13
    OPERATOR = 14
    ELLIPSIS = 15
    COPYRIGHT = 16
    SYMBOL = 17


_PUNCTUATION = {
    CharClass.SPACE: " ",
    CharClass.BREAK: "\n",
    CharClass.STOP: ".。．।۔։።",
    CharClass.QUESTION: "?!？！؟",
    CharClass.COMMA: ",、，،",
    CharClass.COLON: ":：",
    CharClass.QUOTE: "'\"‘’“”„«»「」『』",
    CharClass.BRACKET: "()[]（）【】",
    CharClass.DASH: "-–—",
    CharClass.OPERATOR: "{}<>=_;*\\/#+",
    CharClass.ELLIPSIS: "…",
    CharClass.COPYRIGHT: "©",
}


@cache
def _char_table() -> NDArray[np.uint8]:
    characters = np.arange(_LAST_CODE + 1, dtype=np.uint32).view("U1")
    table = np.full(len(characters), CharClass.SYMBOL, np.uint8)
    table[np.strings.isalpha(characters)] = table[0x0900:0x0E00] = CharClass.CASELESS  # with the vowel signs of India
    table[np.strings.islower(characters)] = CharClass.LOWER
    table[np.strings.isupper(characters)] = CharClass.UPPER
    table[np.strings.isdigit(characters)] = CharClass.DIGIT
    for ranges, _ in UNSPACED_SCRIPTS:
        for first, last in re.findall("(.)-(.)", ranges):
            table[ord(first) : ord(last) + 1] = CharClass.UNSPACED
    for kind, members in _PUNCTUATION.items():
        table[list(map(ord, members))] = kind
    return table


class HashedTexts:
    """Texts as arrays: the `CharClass` of each character, and the hash of each word and pair of words.

    Such a hash is called a term. `words`, `pairs`, `word_starts`, `word_sizes` and `word_texts` have an entry for each
    word.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        self.count = len(texts)
        self.sizes: Ints = np.fromiter(map(len, texts), np.int64, self.count)
        self.starts: Ints = np.cumsum(self.sizes + 1) - self.sizes  # a space is put before each text
        codes = np.frombuffer(" ".join(["", *texts, " " * 8]).encode("utf-32-le", "replace"), np.uint32)
        self.chars = _char_table().take(codes, mode="clip")

        is_letter = self.chars <= CharClass.UNSPACED.value
        edges = np.flatnonzero(is_letter[1:] != is_letter[:-1]) + 1
        self.word_starts: Ints = edges[::2]
        self.word_sizes: Ints = edges[1::2] - self.word_starts
        self.word_counts: Ints = np.diff(np.searchsorted(self.word_starts, self.starts), append=len(self.word_starts))
        self.word_texts: Ints = np.repeat(np.arange(self.count), self.word_counts)

        folded = codes.astype(np.uint8) | 0x20
        eights = np.ndarray(len(folded) - 7, "<u8", folded, strides=(1,))  # the eight bytes from each position
        mixed = (eights[self.word_starts] & _STEM_MASKS.take(self.word_sizes, mode="clip")) * _MIXER
        # A word is paired with the one before it; a text's first word with nothing.
        before = np.zeros_like(mixed)
        before[1:] = (mixed[:-1] >> np.uint64(7)) * (self.word_texts[1:] == self.word_texts[:-1])
        self.words: Ints = (mixed >> np.uint64(64 - TERM_BITS)).astype(np.int64)
        self.pairs: Ints = (((mixed ^ before) * _MIXER) >> np.uint64(64 - TERM_BITS)).astype(np.int64)

    @cached_property
    def char_counts(self) -> Ints:
        """Count each class of character in each text: a row for each class."""
        rare = np.flatnonzero((self.chars != CharClass.LOWER.value) & (self.chars != CharClass.SPACE.value))
        texts = np.repeat(np.arange(self.count), np.diff(np.searchsorted(rare, self.starts), append=len(rare)))
        cells = self.chars[rare].astype(np.int64) * self.count + texts
        return np.bincount(cells, minlength=len(CharClass) * self.count).reshape(len(CharClass), self.count)
