"""CSV, TSV and their kin, with or without a header. Plain lines are a table of one column."""

import itertools
from collections.abc import Iterator

from crawler.lists.entry import Complain, Row
from crawler.lists.formats.cells import Line, is_decoration, records
from crawler.lists.formats.layout import Layout, find_layout, is_address

HEAD_LINES = 500  # the layout is judged from this much of the start
HEAD_CHARACTERS = 200_000


def rows(lines: Iterator[Line], complain: Complain) -> Iterator[Row]:
    """A row for each record below the header."""
    if not (head := _head(lines)):
        return
    layout = find_layout(head)
    for number, cells in records(itertools.chain(head, lines), layout.delimiter, complain):
        if number < layout.header_line and any(map(is_address, cells)):
            complain(number, f"skipped: it is above the header on line {layout.header_line}")
        if number <= layout.header_line or cells == layout.header:
            continue
        if layout.only_addresses:
            yield from (Row(number, cell) for cell in cells if cell)
            continue
        if layout.header and any(cells[len(layout.header) :]):
            complain(number, f"it has more cells than the header; a cell with {layout.delimiter!r} in it needs quotes")
        yield _row(number, cells, layout)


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


def _is_remark(cells: list[str], layout: Layout) -> bool:
    """Whether a line's first cell stands outside the table, as a title or a total does, and so is no id."""
    if any(cells[layout.address : layout.address + 1]):
        return False
    return len(cells) == 1 or cells[0].casefold() == "total" or not (layout.header or any(cells[1:]))


def _row(number: int, cells: list[str], layout: Layout) -> Row:
    if _is_remark(cells, layout):
        return Row(number, cells[0])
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
