"""The rows of a table or a plain list, less its comments, rules and bullets."""

import re
from collections.abc import Iterable, Iterator

from crawler.addresses import AddressError, parse_seed
from crawler.files import Complain, Line
from crawler.files.cells import Record, records

PLAIN = ""  # in place of a delimiter: each line is one cell

_DECORATION = re.compile(
    r"""
    \s*+ (?: \#\ | \#(?!\d)[^,;\t|]*+$  # a comment; but `#,url` and `#N/A,a.org` are rows, and `#12` is an id
           | [-=|:+\s]*+$               # a ruled line
           | ``` )
    """,
    re.VERBOSE,
)
_BULLET_OR_REMARK = re.compile(r"^(?:[-*•]|\d+[.)])\s+|\s#(?:\s.*)?$")


def is_decoration(line: str) -> bool:
    return bool(_DECORATION.match(line))


def table_records(lines: Iterable[Line], delimiter: str, complain: Complain) -> Iterator[Record]:
    if delimiter != PLAIN:
        return records(lines, delimiter, complain, is_decoration)
    bare = (
        (number, _BULLET_OR_REMARK.sub("", line.strip()).strip()) for number, line in lines if not is_decoration(line)
    )
    return ((number, [line]) for number, line in bare if line)


def is_address(cell: str) -> bool:
    """Whether a cell is surely an address, and not a name or a number that might pass for one."""
    if " " in cell or not ("." in cell or ":" in cell):
        return False
    try:
        return "." in parse_seed(cell).host or "//" in cell or cell.startswith(("localhost", "["))
    except AddressError:
        return False
