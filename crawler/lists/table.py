"""CSV, TSV and sheets, with or without a header. Plain lines are a table of one column."""

import itertools
from collections.abc import Iterator

from crawler.lists.address_notes import split_note
from crawler.lists.cleaning import not_utf_8_message
from crawler.lists.entry import ListRow
from crawler.lists.table_layout import (
    HEADER_WORDS,
    NamedColumns,
    NoAddressesError,
    TableLayout,
    find_layout,
    is_address,
    is_decoration,
    table_records,
    with_columns,
)
from userfiles import FileError, Line, Warn
from userfiles.text import has_undecoded, skip_long_lines

HEAD_LINES = 500  # the layout is detected from this much of the start
HEAD_CHARACTERS = 200_000
NOTE_COLUMN = "address note"


def rows(lines: Iterator[Line], named: NamedColumns, warn: Warn, warn_unread: Warn) -> Iterator[ListRow]:
    """A row for each record below the header."""
    if not (head := _head(lines)):
        return
    layout = with_columns(find_layout(head), named)
    if name := next(filter(has_undecoded, layout.header), None):
        warn(layout.header_line, not_utf_8_message(name, "the header"))
    bad_quotes: dict[int, str] = {}
    for number, cells in table_records(itertools.chain(head, lines), layout.delimiter, bad_quotes.__setitem__):
        problem = bad_quotes.pop(number, "")
        if number < layout.header_line and any(map(is_address, cells)):
            warn(number, f"skipped: it is above the header on line {layout.header_line}")
        if number <= layout.header_line or cells == layout.header:
            continue
        if layout.only_addresses:
            yield from (ListRow(number, cell, problem=problem) for cell in cells if cell)
            continue
        if _holds_rows(cells, layout):
            warn_unread(number, "a quoted cell holds what look like further rows; check for a stray quote")
        row = _row(number, cells, layout)
        row.problem = problem or _wrong_width(cells, layout)
        yield row


def workbook_rows(
    sheets: dict[str, list[Line]], named: NamedColumns, warn: Warn, warn_unread: Warn
) -> Iterator[ListRow]:
    """The rows of the one sheet that lists sites."""
    names = [name for name, lines in sheets.items() if _lists_sites(lines)]
    if not names:
        raise FileError("none of its sheets has a column of web addresses")
    if len(names) > 1:
        raise FileError(f"the sheets {names[0]!r} and {names[1]!r} both hold addresses; hide all but one of them")
    return rows(skip_long_lines(sheets[names[0]], warn_unread), named, warn, warn_unread)


def _lists_sites(sheet: list[Line]) -> bool:
    try:
        find_layout(_head(skip_long_lines(sheet, lambda *_: None)))
    except NoAddressesError:
        return False
    return True


def _head(lines: Iterator[Line]) -> list[Line]:
    """Take the first lines, from which the layout is detected."""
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


def _wrong_width(cells: list[str], layout: TableLayout) -> str:
    """What is wrong with the number of cells in a row, or an empty string."""
    if 0 < len(layout.header) < len(cells) and any(cells[len(layout.header) :]):
        return f"it has more cells than the header; a cell with {layout.delimiter!r} in it needs quotes"
    if layout.delimiter == " " and 1 < len(cells) < len(layout.header):
        return "it has fewer cells than the header, and spaces do not show which are empty"
    return ""


def _holds_rows(cells: list[str], layout: TableLayout) -> bool:
    """Whether a cell seems to hold further rows, as when two stray quotes enclose the lines between them."""
    if "\n" not in (text := layout.delimiter.join(cells)) or len(cells) <= layout.address:
        return False
    inner = (line.split(layout.delimiter) for line in text.split("\n"))
    return sum(len(row) >= len(cells) and is_address(row[layout.address].strip()) for row in inner) > 1


def _title_or_total(cells: list[str], layout: TableLayout) -> str:
    """The first cell of a title or a total, so that it is not taken for an id. Empty for a real row."""
    if layout.address < len(cells) and cells[layout.address]:
        return ""
    first, *others = filter(None, cells)
    is_title = len(cells) == 1 or not (layout.header or others)
    return first if is_title or first.casefold() in HEADER_WORDS["total"] else ""


def _row(number: int, cells: list[str], layout: TableLayout) -> ListRow:
    if title := _title_or_total(cells, layout):
        return ListRow(number, title)
    row = ListRow(number, "")
    for at, (cell, heading) in enumerate(itertools.zip_longest(cells, layout.header, fillvalue="")):
        if at == layout.address:
            row.address = cell
        elif at == layout.category:
            row.category = cell
        elif at != layout.id and (cell or heading):
            row.columns[layout.names[at] if at < len(layout.names) else f"column {at + 1}"] = cell
    if layout.id is not None and layout.id != layout.address and layout.id < len(cells):
        row.id = cells[layout.id]
    row.address, note = split_note(row.address)
    if note:
        row.columns[NOTE_COLUMN] = f"{row.columns.get(NOTE_COLUMN, '')} {note}".lstrip()
    return row
