"""Remember what a function makes of a text, since a site's pages repeat most of their texts, names and addresses."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice, repeat
from typing import TypeVar

MAX_ENTRIES = 8192
MAX_WORDS = 1 << 17  # entries, for a function of words
MAX_TEXT_CHARS = 400

T = TypeVar("T")


class TextCache(dict[str, T]):
    """`cache[text]` is `function(text)`, which must depend on nothing else.

    Unlike `lru_cache`, it keeps no long text, so a page cannot make it large, and a hit costs only a look-up.
    """

    def __init__(self, function: Callable[[str], T], size: int = MAX_ENTRIES) -> None:
        self._function, self._size = function, size

    def __missing__(self, text: str) -> T:
        result = self._function(text)
        if len(text) <= MAX_TEXT_CHARS:
            if len(self) >= self._size:
                self.clear()
            self[text] = result
        return result


class WordCache(dict[str, bytes]):
    """For a function that makes a record of each of many words, which is much quicker than one word at a time."""

    def __init__(self, function: Callable[[list[str]], Iterable[bytes]]) -> None:
        self._function = function

    def records(self, words: Sequence[str]) -> bytes:
        """The words' records, joined. The function is given only the words that are new."""
        records = list(map(self.get, words, repeat(b"")))
        if new := [index for index, record in enumerate(records) if not record]:
            new_words = [words[index] for index in new]
            made = list(self._function(new_words))
            for index, record in zip(new, made, strict=True):
                records[index] = record
            if len(self) + len(new) > MAX_WORDS:
                self.clear()
            pairs = islice(zip(new_words, made, strict=True), MAX_WORDS)
            self.update(pair for pair in pairs if len(pair[0]) <= MAX_TEXT_CHARS)
        return b"".join(records)


def cached_by_text(function: Callable[[str], T]) -> Callable[[str], T]:
    """Decorate a function with a `TextCache`."""
    return TextCache(function).__getitem__


def cached_by_word(function: Callable[[str], T]) -> Callable[[str], T]:
    """As `cached_by_text`, with room for the words of many sites."""
    return TextCache(function, MAX_WORDS).__getitem__
