"""How a row says that part of its line could not be read. The list reader imports this, so it stays light."""

import re

UNREADABLE = "the line cannot be read"  # starts the `problem` of such a row

_ESCAPE = re.compile(rb"\\x([89a-f][0-9a-f])")  # stands for a byte that is not UTF-8
_LETTERS = (re.compile(rb"[\x80-\xff]"), re.compile(rb"[\x80-\xff].", re.DOTALL))  # of one byte, and of two


def has_escapes(text: str) -> bool:
    return "\\x" in text and bool(_ESCAPE.search(text.encode()))


def could_be(text: str, stored: str) -> bool:
    """Whether the two are equal but for the letters that could not be read, as `Caf\\xe9` and `Café` are."""
    if text == stored or not has_escapes(text):
        return text == stored
    raw = _ESCAPE.sub(lambda escape: bytes.fromhex(escape[1].decode()), text.encode())
    return any(letter.sub(b"?", raw) == stored.encode("ascii", "replace") for letter in _LETTERS)


def stored_cell(name: str, stored: dict[str, str]) -> str | None:
    """The stored value in a column whose name may itself have escapes."""
    if name in stored:
        return stored[name]
    return next((value for other, value in stored.items() if could_be(name, other)), None)
