"""A note that someone has typed after the address in a cell, as in `example.org (old site)`."""

import re

from crawler.lists.table_layout import is_address

# A path may have a space in it, so a note must be set apart by more than that.
_ADDRESS_AND_NOTE = re.compile(
    r"""
    (\S++) (?: \s++ (?P<bracketed> \(.*\) | \[.*\] )
             | (?: \s++[-–—]\s | [^\S\n]*+\n | (?<=[/,;])\s ) (?P<plain> .+ ) )
    """,
    re.VERBOSE | re.DOTALL,
)


def split_note(cell: str) -> tuple[str, str]:
    """The cell's address and its note. A cell with no note, or with several addresses side by side, stays whole."""
    parts = _ADDRESS_AND_NOTE.fullmatch(cell)
    if not (parts and is_address(parts[1])) or any(map(is_address, (parts["plain"] or "").split())):
        return cell, ""
    return parts[1], (parts["bracketed"] or parts["plain"]).strip()
