"""Find many words in a long list at once. Only their hashes are kept, which take a tenth of a dict's memory."""

from collections.abc import Iterable
from operator import xor

import numpy as np

from extraction.arrays import Ints, look_up


def hashes_of(words: Iterable[str]) -> Ints:
    """They hold only within one process. Python's hash alone is the same for "to" and "潴", whose bytes are alike."""
    words = list(words)
    return np.fromiter(map(xor, map(hash, words), map(len, words)), np.int64, len(words))


class WordIndex:
    """Numbers some distinct words from 1, in their order. Any other word has the number 0."""

    def __init__(self, words: Iterable[str]) -> None:
        hashes = hashes_of(words)
        order = hashes.argsort()
        self._hashes, self._numbers = hashes[order], (order + 1).astype(np.int32)

    def numbers(self, words: Iterable[str]) -> Ints:
        return self.numbers_by_hash(hashes_of(words))

    def numbers_by_hash(self, hashes: Ints) -> Ints:
        places, is_listed = look_up(self._hashes, hashes)
        numbers: Ints = self._numbers[places] * is_listed if len(self._numbers) else places
        return numbers
