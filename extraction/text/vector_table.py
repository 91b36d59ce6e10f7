"""One table of word vectors for all languages, in which words of like meaning lie close together.

About 800,000 words are listed. Any other word gets its vector from the listed words that it begins and ends with, and
from its sub-word pieces. The files are memory-mapped, so loading is quick and all processes share one copy.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh32_intdigest

from extraction.arrays import Bools, Floats, Ints, look_up, offsets_of
from extraction.models import MODELS
from extraction.text.tokens import LETTER, MAX_WORD_CHARS, UNSPACED
from extraction.text.word_table import RARE, ZIPF_SCALE

if TYPE_CHECKING:
    from sentencepiece import SentencePieceProcessor

TABLE_FOLDER = MODELS / "vectors"
DIMENSIONS = 256  # the earlier ones hold more of the meaning
CODE_DIMENSIONS = 4  # vectors are product-quantised: each byte picks this many values from a codebook
ZIPF_BITS = 8  # the lowest bits of each entry of rows.npy hold the word's frequency, and the rest its row
PIECES_WEIGHT = 0.6  # of an unlisted word's pieces, beside its listed beginning and end
_SHORTEST_PART, _LONGEST_UNSPACED = 4, 6
_RUNS = re.compile(rf"(?:(?![\d_]){LETTER})+")
_ASCII_RUNS = re.compile("[A-Za-z]+")

Parts = list[tuple[int, float]]  # rows of the table, and their weights


def key_of(word: str) -> int:
    """A hash of the word, whatever its case or Unicode form."""
    if word.isascii():
        return xxh32_intdigest(word.lower().encode())
    return xxh32_intdigest(unicodedata.normalize("NFKC", word).replace("İ", "i").casefold().encode(errors="replace"))


class VectorTable:
    """A vector's length, up to about one, says how well the word's meaning is known."""

    def __init__(self, folder: Path) -> None:
        def array(name: str) -> NDArray[Any]:
            return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))

        self._folder = folder
        # For each listed word, in order of key. Inflections of one word may share a row.
        self._keys, self._rows = array("keys"), array("rows")
        self._key_view = self._keys.data
        self._codes = array("codes")  # the pieces' rows come first, and the first of them is a zero vector
        self._codebook = array("codebook").reshape(-1, CODE_DIMENSIONS)
        self._parts = lru_cache(maxsize=1 << 16)(self._find_parts)

    def vectors(self, words: Sequence[str], dimensions: int = DIMENSIONS) -> Floats:
        """The first `dimensions` of each word's vector. One with no letters of a known script has zeros."""
        indexes, is_listed = self._find(words)
        vectors = self._decode((self._rows[indexes] >> ZIPF_BITS) * is_listed, dimensions)
        if len(unlisted := np.flatnonzero(~is_listed)):
            parts = [self._parts(words[index]) for index in unlisted.tolist()]
            rows, weights = zip(*chain.from_iterable(parts), strict=True)
            weighted = self._decode(np.array(rows), dimensions) * np.array(weights, dtype=np.float32)[:, None]
            vectors[unlisted] = np.add.reduceat(weighted, offsets_of(np.array(list(map(len, parts)))))
        return vectors

    def zipf(self, words: Sequence[str]) -> Floats:
        """Each word's Zipf frequency in the language that uses it most."""
        indexes, is_listed = self._find(words)
        return np.where(is_listed, self._rows[indexes] % 2**ZIPF_BITS / ZIPF_SCALE, RARE)

    def split(self, text: str) -> list[str]:
        """The runs of letters in a text of any language. Chinese and Japanese are cut into the longest listed words."""
        if text.isascii():
            return _ASCII_RUNS.findall(text)
        words: list[str] = []
        for index, part in enumerate(UNSPACED.split(text)):
            words += self._split_unspaced(part) if index % 2 else _RUNS.findall(part)
        return words

    def _split_unspaced(self, text: str) -> Iterable[str]:
        start = 0
        while start < len(text):
            beginnings = (text[start : start + size] for size in range(_LONGEST_UNSPACED, 1, -1))
            word = next(filter(self._row, beginnings), text[start])
            yield word
            start += len(word)

    def _find(self, words: Sequence[str]) -> tuple[Ints, Bools]:
        return look_up(self._keys, np.fromiter(map(key_of, words), np.uint32, len(words)))

    def _row(self, word: str) -> int:
        """Zero if the word is not listed."""
        key = key_of(word)
        index = bisect_left(self._key_view, key, 0, len(self._key_view) - 1)
        return int(self._rows.item(index)) >> ZIPF_BITS if self._key_view[index] == key else 0

    def _decode(self, rows: Ints, dimensions: int) -> Floats:
        size = dimensions // CODE_DIMENSIONS
        entries = self._codes[rows, :size] + np.arange(0, 256 * size, 256)
        vectors: Floats = self._codebook.take(entries, axis=0).reshape(len(rows), dimensions)
        vectors[rows == 0] = 0
        return vectors

    def _find_parts(self, word: str) -> Parts:
        """What an unlisted word's vector is the sum of. Each run of letters, as in "e-bike", has its share."""
        if word.isascii() and word.isalpha():
            return self._parts_of_run(word[:MAX_WORD_CHARS])
        runs = self.split(word[:MAX_WORD_CHARS])
        parts: Parts = []
        for run in runs:
            parts += [(row, 1)] if (row := self._row(run)) else self._parts_of_run(run)
        return [(row, weight / len(runs) ** 0.5) for row, weight in parts] or [(0, 0)]

    def _parts_of_run(self, run: str) -> Parts:
        parts = [(piece, PIECES_WEIGHT) for piece in self._pieces.encode(run.casefold())]
        sizes = range(len(run) - 1, _SHORTEST_PART - 1, -1)
        for is_beginning in (True, False):
            for size in sizes:
                if row := self._row(run[:size] if is_beginning else run[-size:]):
                    parts.append((row, (1 - PIECES_WEIGHT) * size / len(run)))
                    break
        return parts

    @cached_property
    def _pieces(self) -> "SentencePieceProcessor":
        from sentencepiece import SentencePieceProcessor  # most queries have only listed words

        return SentencePieceProcessor(model_proto=(self._folder / "pieces.model").read_bytes())


@cache
def vector_table() -> VectorTable:
    return VectorTable(TABLE_FOLDER)
