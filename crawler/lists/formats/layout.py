"""Working out a table's shape from its first lines: the delimiter, the header and what each column holds."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from crawler.addresses import AddressError, parse_seed
from crawler.lists.entry import ListError
from crawler.lists.formats.cells import PLAIN, Line, Record, records

# Column names, as `_name` spells them, best first.
ADDRESS_NAMES = (
    *("url", "website", "websiteurl", "siteurl", "homepage", "homepageurl", "webaddress", "web"),
    *("domain", "domainname", "site", "origin", "host", "hostname", "link", "uri", "address"),
)
ID_NAMES = ("id", "siteid")
CATEGORY_NAMES = ("category", "categorypath", "topic", "categorie")

MAX_COLUMNS = 1000

_ADDRESS_WORD = re.compile("url|web|site|domain|homepage")
_NUMBER = re.compile(r"\d[\d.,\sE+]*")
_NOT_OF_A_HEADER = re.compile(r"^[\d.,]+$|://")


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
    """The layout under which the first lines give the most addresses."""
    tables = {each: list(records(head, each, lambda *_: None)) for each in ("\t", ",", ";", "|", PLAIN, " ")}
    delimiter = max(tables, key=lambda each: _fit(each, tables[each]))
    table = tables[delimiter]
    start = _header_position(table)
    header_line, header = table[start] if start >= 0 else (0, [])
    if _filled(header) > MAX_COLUMNS:
        raise ListError(f"its header, on line {header_line}, has more than {MAX_COLUMNS:,} columns")
    body = [cells for _, cells in table[start + 1 :]]
    columns = [list(column[1:]) for column in zip_longest(header, *body, fillvalue="")]
    if header:
        address = _address_column(header, columns)
        names = _distinct(header)
        id_column, category = _named(header, ID_NAMES), _named(header, CATEGORY_NAMES)
        return Layout(delimiter, names, address, id_column, category, header, header_line)
    return _without_header(delimiter, columns)


def is_address(cell: str) -> bool:
    """Whether a cell is surely an address, and not a name or a number that might pass for one."""
    if " " in cell or not ("." in cell or ":" in cell):
        return False
    try:
        return "." in parse_seed(cell).host or "//" in cell or cell.startswith(("localhost", "["))
    except AddressError:
        return False


def _name(cell: str) -> str:
    """A column's name without case, spaces, marks or plural."""
    return re.sub(r"[\W_]|(?<!s)s$", "", cell.casefold())


def _named(header: list[str], wanted: Sequence[str]) -> int | None:
    names = [_name(cell) for cell in header]
    return next((names.index(name) for name in wanted if name in names), None)


def _fit(delimiter: str, table: list[Record]) -> tuple[int, bool]:
    """Rows with an address in one same column, then whether the delimiter is really in use: URLs hold commas too."""
    found = Counter(column for _, cells in table for column, cell in enumerate(cells) if is_address(cell))
    count = max(found.values(), default=0)
    start = _header_position(table)
    has_header = start >= 0 and len(table[start][1]) > 1
    in_use = has_header or delimiter == PLAIN or sum(len(cells) > 1 for _, cells in table) > len(table) / 2
    if delimiter == " " and not in_use:
        return 0, False
    return count + (has_header and delimiter != " "), in_use


def _header_position(table: list[Record]) -> int:
    """Where the header is, below any title, or -1."""
    rows = [cells for _, cells in table]
    first = next((at for at, cells in enumerate(rows) if any(map(is_address, cells))), len(rows))
    for at, cells in enumerate(rows):
        named = _named(cells, ADDRESS_NAMES) is not None and not any(map(_NOT_OF_A_HEADER.search, cells))
        if at < first and named:
            return at
        # A title may hold an address too, but it does not fill the table's width.
        if named and not any(map(is_address, cells)) and all(_filled(above) < _filled(cells) for above in rows[:at]):
            return at
    if first < len(rows):
        for at, cells in enumerate(rows[:first]):
            fills_width = _filled(cells) >= max(2, _filled(rows[first]) - 1) and len(cells) >= _filled(rows[first])
            if fills_width and not any(map(_NOT_OF_A_HEADER.search, cells)):
                return at
    return -1


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _address_column(header: list[str], columns: list[list[str]]) -> int:
    """The best named of the columns that hold addresses. A toss-up is for the user to settle."""

    def rank(at: int) -> int:
        name = _name(header[at])
        if name in ADDRESS_NAMES:
            return ADDRESS_NAMES.index(name)
        return len(ADDRESS_NAMES) + (not _ADDRESS_WORD.search(name))

    counts = [sum(map(is_address, column)) for column in columns[: len(header)]]
    candidates = [at for at, count in enumerate(counts) if count or (rank(at) < 2 and not any(columns[at]))]
    if not candidates:
        if (named := _named(header, ADDRESS_NAMES[:2])) is None:
            raise ListError("none of its columns holds web addresses")
        return named
    best = min(candidates, key=lambda at: (rank(at), -counts[at]))
    for at in candidates:
        if rank(at) == rank(best) and counts[at] > counts[best] / 2 and columns[at] != columns[best]:
            both = " and ".join(repr(header[each][:40]) for each in sorted((best, at)))
            raise ListError(f"the columns {both} both hold addresses; call just one of them 'url'")
    return best


def _without_header(delimiter: str, columns: list[list[str]]) -> Layout:
    """Knows `rank,domain`, and `id,url,category` with either end left off."""
    scores = [sum(1 + ("//" in cell) for cell in column if is_address(cell)) for column in columns]
    if not any(scores):
        raise ListError("no web address was found at the start of it")
    address = scores.index(max(scores))
    while len(columns) > address + 1 and not any(columns[-1]):
        columns = columns[:-1]
    rows = [at for at, cell in enumerate(columns[address]) if is_address(cell)]
    first, listed, last = ([columns[column][at] for at in rows] for column in (0, address, -1))
    names = _distinct([""] * len(columns))
    id_column = category = None
    numbered = address == 1 and sum(bool(_NUMBER.fullmatch(cell)) for cell in first) > len(first) / 2
    if numbered and not any("//" in cell for cell in listed):
        names[0] = "rank"
    elif numbered or (address == 1 and len(set(first)) == len(first) and " " not in "".join(first)):
        id_column = 0
    one_label_follows = len(columns) == address + 2 and delimiter != " " and any(map(str.isalpha, "".join(last)))
    labels = [cell for cell in last if cell]
    if one_label_follows and (len(set(labels)) < len(labels) or (numbered and " " not in "".join(labels))):
        category = address + 1
    cells = [cell for column in columns for cell in column]
    is_grid = len(columns[0]) > 1 and all(cells)
    only_addresses = len(columns) > 1 and not is_grid and all(is_address(cell) for cell in cells if cell)
    return Layout(delimiter, names, address, id_column, category, [], 0, only_addresses)


def _distinct(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or f"column {position}"
        while name in names:
            name = f"{name} {position}"
        names[name] = None
    return list(names)
