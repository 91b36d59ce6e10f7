"""A linear part-of-speech tagger over a window of five words.

No feature depends on an earlier tag, so scores are summed once for each distinct word and window position,
and tagging a token is five look-ups and an argmax.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from math import ceil
from operator import add, itemgetter
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase, digits
from sys import intern

import numpy as np

from extraction.arrays import Ints, unpack_strings
from extraction.text.cache import WordCache, cached_by_text
from extraction.text.tokens import LINE_END, PARAGRAPH_END, index_words
from extraction.text.word_index import WordIndex

WINDOW = (-2, -1, 0, 1, 2)
FEATURES_BY_DISTANCE = {0: 12, 1: 5, 2: 3}  # how many of a word's features count, by its distance from the one tagged
_BLOCK = 4096  # rows scored at a time, so that they stay in the processor's cache
_WIDTH = 64  # NumPy finds the best of a row far sooner if it has a multiple of this many 32-bit scores
_SHAPES = str.maketrans(ascii_uppercase + ascii_lowercase + digits, "X" * 26 + "x" * 26 + "9" * 10)
_REPEATS = re.compile(r"(.)(?=\1)")
_QUOTES = str.maketrans("’‘“”«»–—‐‑" + LINE_END, '\'\'""""----' + PARAGRAPH_END)


def lower_case(word: str) -> str:
    """As `str.lower`, which would give the Turkish "İ" a second dot."""
    return word.replace("İ", "i").lower()


def word_features(words: Sequence[str], usual_tags: Callable[[Iterable[str]], list[str]]) -> dict[str, Iterable[str]]:
    """By the letter that names a feature, its value for each word.

    `usual_tags` names the tags that each of some lower-case words had in training.
    """
    lowers, shapes, heads = zip(*map(_forms, words), strict=True)
    tags, of_shorter = usual_tags(heads), usual_tags([head[:-1] for head in heads])

    def part(start: int | None, end: int | None = None) -> Iterable[str]:
        return map(itemgetter(slice(start, end)), lowers)

    return {
        "w": lowers,
        "h": shapes,
        "t": tags,
        "2": part(-2),
        "3": part(-3),
        "T": map(" ".join, zip(shapes, tags, strict=True)),
        "1": map(add, shapes, part(-1)),
        "4": part(-4),
        "5": part(-5),
        "p": part(0, 2),
        "P": part(0, 4),
        "r": [f"{before}|{head[-1:]}" for before, head in zip(of_shorter, heads, strict=True)],
    }


def _forms(word: str) -> tuple[str, str, str]:
    """The word in lower case, its shape, and the last of its hyphenated parts."""
    lower = lower_case(word)
    if word.isalpha():
        return lower, "x" if word.islower() else "Xx" if word.istitle() else "X" if word.isupper() else "xX", lower
    if not word.isascii() or LINE_END in word:
        word, lower = word.translate(_QUOTES), lower.translate(_QUOTES)
    return lower, _shortened(word[:20].translate(_SHAPES)), lower.rpartition("-")[2] or lower


@cached_by_text
def _shortened(shape: str) -> str:
    return _REPEATS.sub("", shape)[:6]


class Tagger:
    def __init__(self, path: Path) -> None:
        with np.load(path) as model:
            self.tags = unpack_strings(model["tags"])
            self.function_words = frozenset(unpack_strings(model["function_words"]))
            self._words = WordIndex(unpack_strings(model["words"]))
            self._usual_tags = ["", *map(intern, unpack_strings(model["usual_tags"]))]
            # Features are sorted, and each is a letter and a value. By letter: how many come before, and its values.
            self._features = defaultdict[str, tuple[int, WordIndex]](lambda: (0, WordIndex([])))
            before = 0
            for name, features in groupby(unpack_strings(model["features"]), itemgetter(0)):
                values = [feature[1:] for feature in features]
                self._features[name], before = (before, WordIndex(values)), before + len(values)
            # A row for each feature in each window position, unknown features first, and a column for each tag.
            self._weights = model["weights"].reshape(-1, len(self.tags))
            self._bias = model["bias"]
        self._feature_rows = WordCache(self._find_feature_rows)

    def _find_usual_tags(self, words: Iterable[str]) -> list[str]:
        return [self._usual_tags[number] for number in self._words.numbers(words).tolist()]

    def _find_feature_rows(self, words: Sequence[str]) -> list[bytes]:
        """For each word, the first of the weights' rows for each of its features."""
        rows = np.empty((len(words), FEATURES_BY_DISTANCE[0]), np.int32)
        for column, (name, values) in enumerate(word_features(words, self._find_usual_tags).items()):
            before, index = self._features[name]
            numbers = index.numbers(values)
            rows[:, column] = np.where(numbers, before + numbers, 0) * len(WINDOW)
        records: list[bytes] = rows.view(f"V{rows[0].nbytes}").ravel().tolist()
        return records

    def tag(self, words: Sequence[str], ids: Ints) -> Ints:
        """For each token, given as an index into `words`, an index into `self.tags`. Word 0 is the padding."""
        rows = np.frombuffer(self._feature_rows.records(words), np.int32).reshape(len(words), -1).T
        scores = np.empty((len(WINDOW), len(words), len(self.tags)), dtype=np.int16)
        for start in range(0, len(words), _BLOCK):
            block = slice(start, start + _BLOCK)
            for position, offset in enumerate(WINDOW):
                weights = self._weights.take(rows[: FEATURES_BY_DISTANCE[abs(offset)], block] + position, axis=0)
                weights.sum(axis=0, dtype=np.int16, out=scores[position, block])
        scores[0] += self._bias

        padded = np.concatenate([[0, 0], ids, [0, 0]])
        tags = np.empty(len(ids), dtype=np.uint8)
        wide = np.full((min(len(ids), _BLOCK), ceil(len(self.tags) / _WIDTH) * _WIDTH), -(2**31), dtype=np.int32)
        for start in range(0, len(ids), _BLOCK):
            end = min(start + _BLOCK, len(ids))
            total = scores[0].take(padded[start:end], axis=0)
            for position in range(1, len(WINDOW)):
                total += scores[position].take(padded[start + position : end + position], axis=0)
            wide[: len(total), : len(self.tags)] = total
            tags[start:end] = wide[: len(total)].argmax(axis=1)
        return tags

    def tag_sentences(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        """Tag sentences that are already cut into tokens."""
        tags = iter(self.tag(*index_words([word for words in sentences for word in (*words, PARAGRAPH_END)])).tolist())
        return [[self.tags[next(tags)] for _ in range(len(words) + 1)][:-1] for words in sentences]


class NounTagger:
    """For a language without a trained tagger: every word is a noun, so only stop words break a phrase.

    A segmenter tags its own words, and then `tags` are its tags, of which the first stands for a noun.
    """

    def __init__(self, tags: Sequence[str] = ("NOUN",)) -> None:
        self.tags = list(tags)
        self.function_words: frozenset[str] = frozenset()

    def tag(self, words: Sequence[str], ids: Ints) -> Ints:
        return np.zeros(len(ids), dtype=np.uint8)
