"""Escaping untrusted text, so that it cannot control a terminal or run as a spreadsheet formula."""

import re
from datetime import datetime
from typing import Any

# Control characters, line separators, and the marks that reorder text on screen.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_FORMULA_WITHIN = re.compile(r';(?="*[=+\-@＝＋－＠])')  # in many locales Excel starts a cell at any semicolon
_NUMBER = re.compile(r"-\d+(\.\d+)?")


def plain(text: str) -> str:
    """The text on one line, with spaces for control characters."""
    return _UNSAFE.sub(" ", text)


def as_cell(value: Any) -> str | float:
    """Any stored value as the text or number of one table cell."""
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M:%S}"
    if isinstance(value, list | tuple):
        return "; ".join(str(as_cell(item)) for item in value)
    if isinstance(value, dict):
        return "; ".join(f"{name}: {as_cell(item)}" for name, item in value.items())
    return value if isinstance(value, int | float) else str(value or "")


def escape_formula(cell: str | float) -> str | float:
    """An apostrophe in front keeps a spreadsheet from running text as a formula."""
    if not isinstance(cell, str):
        return cell
    text = _FORMULA_WITHIN.sub("; ", plain(cell))
    return "'" + text if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
