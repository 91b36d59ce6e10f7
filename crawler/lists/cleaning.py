"""Cleaning a row's cells for storage: passwords and control characters go, and undecoded bytes are escaped."""

import re

from crawler.addresses import without_password
from crawler.lists.entry import ListRow
from userfiles.text import SAVE_AS_UTF_8, has_undecoded, with_bytes_shown

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SHOWN_LENGTH = 80  # of a cell in a message


def clean_row(row: ListRow) -> str:
    """Clean the row in place. Return a message about its first cell that is not UTF-8, or else an empty one."""
    text = " ".join([row.address, row.id, row.category, *row.columns, *row.columns.values()])
    if "@" not in text and text.isprintable():
        return ""
    message = ""
    if has_undecoded(text):
        row.has_bad_bytes, row.address_has_bad_bytes = True, has_undecoded(row.address)
        cells = {"the address": row.address, "the id": row.id, "the category": row.category}
        cells |= {f"the column {_shown(name)}": cell for name, cell in row.columns.items() if has_undecoded(cell)}
        message = next((not_utf_8_message(cell, place) for place, cell in cells.items() if has_undecoded(cell)), "")
    row.address = with_bytes_shown(row.address)
    row.id, row.category = _cleaned(row.id), _cleaned(row.category)
    row.columns = {_cleaned(name): _cleaned(value) for name, value in row.columns.items()}
    return message


def not_utf_8_message(cell: str, place: str) -> str:
    return f"{_shown(cell)} in {place} is not UTF-8; {SAVE_AS_UTF_8}"


def _shown(cell: str) -> str:
    text = " ".join(_cleaned(without_password(cell)).split())
    return f"'{text}'" if len(text) <= _SHOWN_LENGTH else f"'{text[:_SHOWN_LENGTH]}…'"


def _cleaned(text: str) -> str:
    is_prose = " " in text and "//" not in text  # `Contact: ann@example.org` holds no password
    return _CONTROL.sub(" ", with_bytes_shown(text if is_prose else without_password(text))).strip()
