"""A linear part-of-speech tagger over a window of five words.

No feature depends on an earlier tag, so scores are summed once for each distinct word and window position,
and tagging a token is five look-ups and an argmax.
"""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase, digits
from struct import Struct

import numpy as np

from extraction.arrays import Ints, unpack_strings
from extraction.text.tokens import LINE_END, PARAGRAPH_END, index_words

WINDOW = (-2, -1, 0, 1, 2)
FEATURES_PER_WORD = 12
_BLOCK = 4096  # rows scored at a time, so that they stay in the processor's cache
_ROWS = Struct(f"{FEATURES_PER_WORD}i")
_SHAPES = str.maketrans(ascii_uppercase + ascii_lowercase + digits, "X" * 26 + "x" * 26 + "9" * 10)
_REPEATS = re.compile(r"(.)(?=\1)")
_QUOTES = str.maketrans("’‘“”«»–—‐‑" + LINE_END, '\'\'""""----' + PARAGRAPH_END)


def lower_case(word: str) -> str:
    """As `str.lower`, which would give the Turkish "İ" a second dot."""
    return word.replace("İ", "i").lower()


def word_features(word: str, usual_tags: Mapping[str, str]) -> tuple[str, ...]:
    """A word's features. `usual_tags` names the tags that each lower-case training word had."""
    lower = lower_case(word)
    if word.isalpha():
        shape = "x" if word.islower() else "Xx" if word.istitle() else "X" if word.isupper() else "xX"
        head = lower
    else:
        lower = lower.translate(_QUOTES)
        shape = _REPEATS.sub("", word[:20].translate(_QUOTES).translate(_SHAPES))[:6]
        head = lower.rpartition("-")[2] or lower
    tags = usual_tags.get(head, "")
    return (
        "w" + lower,
        "h" + shape,
        "t" + tags,
        "2" + lower[-2:],
        "3" + lower[-3:],
        # The rest are used only for the word being tagged, not for its neighbours.
        f"T{shape} {tags}",
        "1" + shape + lower[-1:],
        "4" + lower[-4:],
        "5" + lower[-5:],
        "p" + lower[:2],
        "P" + lower[:4],
        "r" + usual_tags.get(head[:-1], "") + "|" + head[-1:],
    )


class Tagger:
    def __init__(self, path: Path) -> None:
        with np.load(path) as model:
            self.tags = unpack_strings(model["tags"])
            self.function_words = frozenset(unpack_strings(model["function_words"]))
            self.usual_tags = dict(
                zip(unpack_strings(model["words"]), unpack_strings(model["usual_tags"]), strict=True)
            )
            # Row 0 is for unknown features; the columns are window positions by tags.
            self._rows = {feature: row for row, feature in enumerate(unpack_strings(model["features"]), 1)}
            self._weights = model["weights"]
            self._bias = model["bias"]
        self._feature_rows = lru_cache(maxsize=1 << 17)(self._find_feature_rows)

    def _find_feature_rows(self, word: str) -> bytes:
        return _ROWS.pack(*map(self._rows.get, word_features(word, self.usual_tags), repeat(0)))

    def tag(self, words: Sequence[str], ids: Ints) -> Ints:
        """For each token, given as an index into `words`, an index into `self.tags`. Word 0 is the padding."""
        rows = np.frombuffer(b"".join(map(self._feature_rows, words)), np.intc).reshape(-1, FEATURES_PER_WORD)
        scores = np.empty((len(WINDOW), len(words), len(self.tags)), dtype=np.int16)
        for start in range(0, len(words), _BLOCK):
            block = self._weights.take(rows[start : start + _BLOCK].T, axis=0).sum(axis=0, dtype=np.int16)
            scores[:, start : start + _BLOCK] = block.reshape(len(block), len(WINDOW), -1).swapaxes(0, 1)
        scores[0] += self._bias

        padded = np.concatenate([[0, 0], ids, [0, 0]])
        tags = np.empty(len(ids), dtype=np.uint8)
        for start in range(0, len(ids), _BLOCK):
            end = min(start + _BLOCK, len(ids))
            total = scores[0].take(padded[start:end], axis=0)
            for position in range(1, len(WINDOW)):
                total += scores[position].take(padded[start + position : end + position], axis=0)
            tags[start:end] = total.argmax(axis=1)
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
