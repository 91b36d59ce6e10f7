"""CSV, TSV and sheets, with or without a header. Plain lines are a table of one column."""

import itertools
from collections.abc import Iterator

from crawler.files import Complain, FileError, Line
from crawler.files.text import has_undecoded, within_limit
from crawler.lists.cells import not_utf_8
from crawler.lists.entry import Row
from crawler.lists.formats.table.layout import Layout, NoAddresses, find_layout
from crawler.lists.formats.table.lines import is_address, is_decoration, table_records

HEAD_LINES = 500  # the layout is judged from this much of the start
HEAD_CHARACTERS = 200_000


def rows(lines: Iterator[Line], complain: Complain, unread: Complain) -> Iterator[Row]:
    """A row for each record below the header."""
    if not (head := _head(lines)):
        return
    layout = find_layout(head)
    if name := next(filter(has_undecoded, layout.header), None):
        complain(layout.header_line, not_utf_8(name, "the header"))
    bad_quotes: dict[int, str] = {}
    for number, cells in table_records(itertools.chain(head, lines), layout.delimiter, bad_quotes.__setitem__):
        problem = bad_quotes.pop(number, "")
        if number < layout.header_line and any(map(is_address, cells)):
            complain(number, f"skipped: it is above the header on line {layout.header_line}")
        if number <= layout.header_line or cells == layout.header:
            continue
        if layout.only_addresses:
            yield from (Row(number, cell, problem=problem) for cell in cells if cell)
            continue
        if _holds_rows(cells, layout):
            unread(number, "a quoted cell holds what look like further rows; check for a stray quote")
        row = _row(number, cells, layout)
        row.problem = problem or _wrong_width(cells, layout)
        yield row


def workbook_rows(sheets: dict[str, list[Line]], complain: Complain, unread: Complain) -> Iterator[Row]:
    """The rows of the one sheet that lists sites."""
    names = [name for name, lines in sheets.items() if _lists_sites(lines)]
    if not names:
        raise FileError("none of its sheets has a column of web addresses")
    if len(names) > 1:
        raise FileError(f"the sheets {names[0]!r} and {names[1]!r} both hold addresses; hide all but one of them")
    return rows(within_limit(sheets[names[0]], unread), complain, unread)


def _lists_sites(sheet: list[Line]) -> bool:
    try:
        find_layout(_head(within_limit(sheet, lambda *_: None)))
    except NoAddresses:
        return False
    return True


def _head(lines: Iterator[Line]) -> list[Line]:
    head: list[Line] = []
    filled = size = 0
    for number, line in lines:
        is_filled = not is_decoration(line)
        if head or is_filled:
            head.append((number, line))
            filled += is_filled
            size += len(line) + 1
        if filled >= HEAD_LINES or size >= HEAD_CHARACTERS:
            break
    return head


def _wrong_width(cells: list[str], layout: Layout) -> str:
    if layout.header and any(cells[len(layout.header) :]):
        return f"it has more cells than the header; a cell with {layout.delimiter!r} in it needs quotes"
    if layout.delimiter == " " and 1 < len(cells) < len(layout.header):
        return "it has fewer cells than the header, and spaces do not show which are empty"
    return ""


def _holds_rows(cells: list[str], layout: Layout) -> bool:
    """Two stray quotes make one cell of all the lines between them."""
    if "\n" not in (text := layout.delimiter.join(cells)) or len(cells) <= layout.address:
        return False
    inner = (line.split(layout.delimiter) for line in text.split("\n"))
    return sum(len(row) >= len(cells) and is_address(row[layout.address].strip()) for row in inner) > 1


def _remark(cells: list[str], layout: Layout) -> str:
    """The first cell of a line that stands outside the table, as a title or a total does. It is no id."""
    if any(cells[layout.address : layout.address + 1]):
        return ""
    first, *others = filter(None, cells)
    is_title = len(cells) == 1 or not (layout.header or others)
    return first if is_title or first.casefold() == "total" else ""


def _row(number: int, cells: list[str], layout: Layout) -> Row:
    if remark := _remark(cells, layout):
        return Row(number, remark)
    row = Row(number, "")
    for at, (cell, heading) in enumerate(itertools.zip_longest(cells, layout.header, fillvalue="")):
        if at == layout.address:
            row.address = cell
        elif at == layout.id:
            row.id = cell
        elif at == layout.category:
            row.category = cell
        elif cell or heading:
            row.columns[layout.names[at] if at < len(layout.names) else f"column {at + 1}"] = cell
    return row
