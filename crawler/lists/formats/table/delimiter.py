"""Choosing a table's delimiter. `csv.Sniffer` is misled by titles, and by the commas in addresses."""

from collections import Counter
from collections.abc import Sequence

from crawler.files import Line
from crawler.files.cells import DELIMITERS, Record
from crawler.lists.formats.table.header import header_position
from crawler.lists.formats.table.lines import PLAIN, is_address, table_records


def best_reading(head: Sequence[Line]) -> tuple[str, list[Record]]:
    """The delimiter under which the first lines give the most addresses, and their records."""
    readings = ((each, list(table_records(head, each, lambda *_: None))) for each in (*DELIMITERS, PLAIN, " "))
    return max(readings, key=lambda reading: _fit(*reading))


def _fit(delimiter: str, table: list[Record]) -> tuple[int, bool]:
    """Rows with an address in one same column, then whether the delimiter is really in use."""
    found = Counter(column for _, cells in table for column, cell in enumerate(cells) if is_address(cell))
    addresses = max(found.values(), default=0)
    start = header_position(table)
    has_header = start is not None and len(table[start][1]) > 1
    splits_most_rows = sum(len(cells) > 1 for _, cells in table) > len(table) / 2
    in_use = has_header or splits_most_rows or delimiter == PLAIN
    if delimiter == " ":  # any title passes for a header when it is split at spaces
        return addresses if in_use else 0, in_use
    return addresses + has_header, in_use
