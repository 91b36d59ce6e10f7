"""What each column of a table holds, judged from its first lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from crawler.files import FileError, Line
from crawler.files.text import NOT_UTF_8, has_undecoded
from crawler.lists.formats.table.delimiter import best_reading
from crawler.lists.formats.table.header import (
    ADDRESS_NAMES,
    CATEGORY_NAMES,
    ID_NAMES,
    SURE_ADDRESS_NAMES,
    column_named,
    filled,
    header_position,
    plain_name,
)
from crawler.lists.formats.table.lines import is_address

MAX_COLUMNS = 1000

_ADDRESS_WORD = re.compile("url|web|site|domain|homepage")
_NUMBER = re.compile(r"\d[\d.,\sE+]*")


class NoAddresses(FileError):
    """The text is no list of sites."""


@dataclass(frozen=True, slots=True)
class Layout:
    """How to read a table. Columns count from 0."""

    delimiter: str
    names: list[str]  # distinct, one for each column
    address: int
    id: int | None
    category: int | None
    header: list[str]  # as written; empty if there is none
    header_line: int
    only_addresses: bool = False  # not a table, but addresses side by side: `a.org, b.org`


def find_layout(head: Sequence[Line]) -> Layout:
    try:
        return _layout(head)
    except NoAddresses as error:
        if number := next((number for number, line in head if has_undecoded(line)), None):
            raise NoAddresses(f"{error}; on line {number}, {NOT_UTF_8}") from None
        raise


def _layout(head: Sequence[Line]) -> Layout:
    delimiter, table = best_reading(head)
    if (start := header_position(table)) is None:
        return _without_header(delimiter, [cells for _, cells in table])
    line, header = table[start]
    if filled(header) > MAX_COLUMNS:
        raise FileError(f"its header, on line {line}, has more than {MAX_COLUMNS:,} columns")
    address = _address_column(header, [cells for _, cells in table[start + 1 :]])
    id_column, category = column_named(header, ID_NAMES), column_named(header, CATEGORY_NAMES)
    return Layout(delimiter, _distinct(header), address, id_column, category, header, line)


def _address_column(header: list[str], rows: list[list[str]]) -> int:
    """The best named of the columns that hold addresses. A toss-up is for the user to settle."""

    def rank(at: int) -> int:
        name = plain_name(header[at])
        if name in ADDRESS_NAMES:
            return ADDRESS_NAMES.index(name)
        return len(ADDRESS_NAMES) + (not _ADDRESS_WORD.search(name))

    columns = [column[1:] for column in zip_longest(header, *(row[: len(header)] for row in rows), fillvalue="")]
    counts = [sum(map(is_address, column)) for column in columns]
    candidates = [
        at
        for at, column in enumerate(columns)
        if counts[at] or (plain_name(header[at]) in SURE_ADDRESS_NAMES and not any(column))
    ]
    if not candidates:
        if (named := column_named(header, SURE_ADDRESS_NAMES)) is None:
            raise NoAddresses("none of its columns holds web addresses")
        return named
    best = min(candidates, key=lambda at: (rank(at), -counts[at]))
    for at in candidates:
        if rank(at) == rank(best) and counts[at] > counts[best] / 2 and columns[at] != columns[best]:
            both = " and ".join(repr(header[each][:40]) for each in sorted((best, at)))
            raise FileError(f"the columns {both} both hold addresses; call just one of them 'url'")
    return best


def _without_header(delimiter: str, rows: list[list[str]]) -> Layout:
    """Knows `rank,domain`, and `id,url,category` with either end left off."""
    columns = list(zip_longest(*(row[:MAX_COLUMNS] for row in rows), fillvalue=""))
    # A whole URL counts double: a firm's name may look like a bare domain.
    scores = [sum(1 + ("//" in cell) for cell in column if is_address(cell)) for column in columns]
    if not any(scores):
        raise NoAddresses("no web address was found at the start of it")
    address = scores.index(max(scores))
    used = [at for at, column in enumerate(columns) if any(column)]
    sites = [row for row, cell in enumerate(columns[address]) if is_address(cell)]
    first, listed, last = ([columns[at][row] for row in sites] for at in (used[0], address, used[-1]))

    names = _distinct([""] * len(columns))
    id_column = category = None
    numbered = used[0] == address - 1 and sum(bool(_NUMBER.fullmatch(cell)) for cell in first) > len(first) / 2
    if numbered and not any("//" in cell for cell in listed):
        names[used[0]] = "rank"
    elif numbered or (used[0] == address - 1 and _are_ids(first)):
        id_column = used[0]
    if used[-1] == address + 1 and delimiter != " " and _are_categories(last, numbered):
        category = used[-1]
    is_grid = len(rows) > 1 and all(all(columns[at]) for at in used)
    only_addresses = len(used) > 1 and not is_grid and all(is_address(cell) for row in rows for cell in row if cell)
    return Layout(delimiter, names, address, id_column, category, [], 0, only_addresses)


def _are_ids(cells: list[str]) -> bool:
    return len(set(cells)) == len(cells) and " " not in "".join(cells)


def _are_categories(cells: list[str], numbered: bool) -> bool:
    """Words that repeat or, in numbered rows, single words."""
    labels = [cell for cell in cells if cell]
    text = "".join(labels)
    return any(map(str.isalpha, text)) and (len(set(labels)) < len(labels) or (numbered and " " not in text))


def _distinct(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or f"column {position}"
        while name in names:
            name = f"{name} {position}"
        names[name] = None
    return list(names)
