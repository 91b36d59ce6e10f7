"""One reader for each format of list, and the choice among them, made from the content."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from crawler.files import Complain, FileError
from crawler.files.blocks import read_blocks
from crawler.files.text import decode, read_lines
from crawler.files.workbook import is_workbook, read_workbook
from crawler.lists.entry import Row
from crawler.lists.formats import curlie, dmoz, table

_MARKUP = re.compile(r"\s*<(?:[!?]|[a-z][a-z0-9]*(?::[a-z]+)?[\s>])", re.IGNORECASE)
_JSON = re.compile(r'\s*(?:\[\s*)?[\[{]\s*"')


def read_rows(path: Path, complain: Complain, unread: Complain) -> Iterator[Row]:
    """The rows of a list in any known format. A line that may list a site, and gives no row, goes to `unread`."""
    rest = read_blocks(path)
    first = next(rest, b"")
    blocks = itertools.chain([first], rest)
    if is_workbook(first):
        return table.workbook_rows(read_workbook(blocks), complain, unread)
    start = next(decode([first]))
    if _JSON.match(start):
        raise FileError("it is JSON; give the addresses as CSV, or one to a line")
    if not _MARKUP.match(start):
        lines = read_lines(decode(blocks), unread)
        return curlie.rows(lines, path) if curlie.recognises(start, path) else table.rows(lines, complain, unread)
    if "<!ENTITY" in start:
        raise FileError("it declares XML entities, which no list needs and none may use")
    if dmoz.recognises(start):
        return dmoz.rows(decode(blocks), unread)
    from crawler.lists.formats import page  # only this format needs lxml

    return page.rows(blocks)
