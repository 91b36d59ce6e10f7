"""Remember what a function makes of a text, since a site's pages repeat most of their texts, names and addresses."""

from collections.abc import Callable
from typing import TypeVar

MAX_ENTRIES = 8192
MAX_TEXT_CHARS = 400

T = TypeVar("T")


class TextCache(dict[str, T]):
    """`cache[text]` is `function(text)`, which must depend on nothing else.

    Unlike `lru_cache`, it keeps no long text, so a page cannot make it large, and a hit costs only a look-up.
    """

    def __init__(self, function: Callable[[str], T]) -> None:
        self._function = function

    def __missing__(self, text: str) -> T:
        result = self._function(text)
        if len(text) <= MAX_TEXT_CHARS:
            if len(self) >= MAX_ENTRIES:
                self.clear()
            self[text] = result
        return result


def cached_by_text(function: Callable[[str], T]) -> Callable[[str], T]:
    """Decorate a function with a `TextCache`."""
    return TextCache(function).__getitem__
