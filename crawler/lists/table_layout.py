"""Detecting a table's layout from its first lines: the delimiter, the header and what each column holds."""

import re
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

from crawler.addresses import AddressError, parse_seed
from userfiles import FileError, Line, Warn
from userfiles.delimited import DELIMITERS, Record, read_records
from userfiles.text import NOT_UTF_8, has_undecoded

NO_DELIMITER = ""  # each line is one cell
HEADER_WORDS: dict[str, list[str]] = tomllib.loads(Path(__file__).with_name("headers.toml").read_text("utf-8"))
MAX_COLUMNS = 1000
NAMES_SHOWN = 20

_ADDRESS_NAMES = HEADER_WORDS["certain_address"] + HEADER_WORDS["likely_address"]
_NUMBER_OR_URL = re.compile(r"^[\d.,]+$|://")
_DECORATION = re.compile(
    r"""
    \s*+ (?: \#\ | \#(?!\d)[^,;\t|]*+$  # a comment; but `#,url` and `#N/A,a.org` are rows, and `#12` is an id
           | [-=|:+\s]*+$               # a ruled line
           | ``` )
    """,
    re.VERBOSE,
)
_BULLET_OR_REMARK = re.compile(r"^(?:[-*•]|\d+[.)])\s+|\s#(?:\s.*)?$")
_NUMBER = re.compile(r"\d[\d.,\sE+]*")


class NoAddressesError(FileError):
    """The table has no column of web addresses."""


@dataclass(frozen=True, slots=True)
class TableLayout:
    """How to read a table. Columns count from 0."""

    delimiter: str
    names: list[str]  # distinct, one for each column
    address: int
    id: int | None
    category: int | None
    header: list[str]  # as written; empty if there is none
    header_line: int  # 0 if there is no header
    only_addresses: bool = False  # not a table, but addresses side by side: `a.org, b.org`


@dataclass(frozen=True, slots=True)
class NamedColumns:
    """The columns of ids and categories, where the user has named them."""

    id: str = ""
    category: str = ""


def is_decoration(line: str) -> bool:
    """Whether a line is blank, a comment, a ruled line or a Markdown fence."""
    return bool(_DECORATION.match(line))


def table_records(lines: Iterable[Line], delimiter: str, warn: Warn) -> Iterator[Record]:
    """Split lines into cells, skipping decoration. With no delimiter, bullets and trailing comments go too."""
    if delimiter != NO_DELIMITER:
        return read_records(lines, delimiter, warn, is_decoration)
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


def find_layout(head: Sequence[Line]) -> TableLayout:
    """The layout of the table that starts with these lines."""
    try:
        return _layout(head)
    except NoAddressesError as error:
        if number := next((number for number, line in head if has_undecoded(line)), None):
            raise NoAddressesError(f"{error}; on line {number}, {NOT_UTF_8}") from None
        raise


def with_columns(layout: TableLayout, named: NamedColumns) -> TableLayout:
    """The layout with its ids and categories in the named columns."""
    return replace(
        layout,
        id=_position(layout, named.id, "ids") if named.id else layout.id,
        category=_position(layout, named.category, "categories") if named.category else layout.category,
    )


def _position(layout: TableLayout, name: str, contents: str) -> int:
    """Case, spaces and punctuation count only where names differ so."""
    spellings: tuple[Callable[[str], str], ...] = (str.strip, _folded, _normal_name)
    for spelling in spellings:
        if (wanted := spelling(name)) and wanted in (names := list(map(spelling, layout.names))):
            return names.index(wanted)
    shown = ", ".join(repr(each[:40]) for each in layout.names[:NAMES_SHOWN])
    raise FileError(f"it has no column {name!r} to take {contents} from; its columns are {shown}")


def _layout(head: Sequence[Line]) -> TableLayout:
    delimiter, table = _best_delimiter(head)
    if (start := _header_position(table)) is None:
        return _without_header(delimiter, [cells for _, cells in table])
    line, header = table[start]
    if _count_filled(header) > MAX_COLUMNS:
        raise FileError(f"its header, on line {line}, has more than {MAX_COLUMNS:,} columns")
    address = _address_column(header, [cells for _, cells in table[start + 1 :]])
    id_column, category = _column_named(header, HEADER_WORDS["id"]), _column_named(header, HEADER_WORDS["category"])
    return TableLayout(delimiter, _distinct_names(header), address, id_column, category, header, line)


def _best_delimiter(head: Sequence[Line]) -> tuple[str, list[Record]]:
    """The delimiter that gives the most addresses, and the records that it gives.

    `csv.Sniffer` is misled by titles, and by the commas in addresses.
    """
    parsed = ((each, list(table_records(head, each, lambda *_: None))) for each in (*DELIMITERS, NO_DELIMITER, " "))
    return max(parsed, key=lambda pair: _delimiter_score(*pair))


def _delimiter_score(delimiter: str, table: list[Record]) -> tuple[int, bool]:
    """The most addresses in any one column and, to break ties, whether the delimiter is really in use."""
    found = Counter(column for _, cells in table for column, cell in enumerate(cells) if is_address(cell))
    addresses = max(found.values(), default=0)
    start = _header_position(table)
    has_header = start is not None and len(table[start][1]) > 1
    splits_most_rows = sum(len(cells) > 1 for _, cells in table) > len(table) / 2
    in_use = has_header or splits_most_rows or delimiter == NO_DELIMITER
    if delimiter == " ":  # any title passes for a header when it is split at spaces
        return addresses if in_use else 0, in_use
    return addresses + has_header, in_use


def _header_position(table: list[Record]) -> int | None:
    """Which record is the header, below any title. It is found by a known column name, or else by its width."""
    rows = [cells for _, cells in table]
    first_site = next((at for at, cells in enumerate(rows) if any(map(is_address, cells))), len(rows))
    widest = 0
    for at, cells in enumerate(rows):
        if _column_named(cells, _ADDRESS_NAMES) is not None and _holds_only_names(cells):
            # A title may hold an address too, but it does not fill the table's width.
            is_below_titles = _count_filled(cells) > widest and not any(map(is_address, cells))
            if at < first_site or is_below_titles:
                return at
        widest = max(widest, _count_filled(cells))
    if first_site < len(rows):
        width = _count_filled(rows[first_site])
        for at, cells in enumerate(rows[:first_site]):
            if len(cells) >= width and _count_filled(cells) >= max(2, width - 1) and _holds_only_names(cells):
                return at
    return None


def _count_filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _holds_only_names(cells: list[str]) -> bool:
    return not any(map(_NUMBER_OR_URL.search, cells))


def _folded(cell: str) -> str:
    return unicodedata.normalize("NFC", " ".join(cell.casefold().split()))


def _normal_name(cell: str) -> str:
    """A column's name without case, spaces, punctuation or plural s."""
    return re.sub(r"[\W_]|(?<!s)s$", "", cell.casefold())


def _column_named(header: list[str], wanted: Sequence[str]) -> int | None:
    names = [_normal_name(cell) for cell in header]
    return next((names.index(name) for name in wanted if name in names), None)


def _address_column(header: list[str], rows: list[list[str]]) -> int:
    """Of the columns that hold addresses, the one with the best name. A tie is an error."""

    def rank(at: int) -> int:
        name = _normal_name(header[at])
        if name in _ADDRESS_NAMES:
            return _ADDRESS_NAMES.index(name)
        return len(_ADDRESS_NAMES) + (not any(word in name for word in HEADER_WORDS["part_of_address"]))

    columns = [column[1:] for column in zip_longest(header, *(row[: len(header)] for row in rows), fillvalue="")]
    counts = [sum(map(is_address, column)) for column in columns]
    candidates = [
        at
        for at, column in enumerate(columns)
        if counts[at] or (_normal_name(header[at]) in HEADER_WORDS["certain_address"] and not any(column))
    ]
    if not candidates:
        if (named := _column_named(header, HEADER_WORDS["certain_address"])) is None:
            raise NoAddressesError("none of its columns holds web addresses")
        return named
    best = min(candidates, key=lambda at: (rank(at), -counts[at]))
    for at in candidates:
        if rank(at) == rank(best) and counts[at] > counts[best] / 2 and columns[at] != columns[best]:
            both = " and ".join(repr(header[each][:40]) for each in sorted((best, at)))
            raise FileError(f"the columns {both} both hold addresses; call just one of them 'url'")
    return best


def _without_header(delimiter: str, rows: list[list[str]]) -> TableLayout:
    """Recognise `rank,domain`, `id,url,category`, `id,url` and `url,category`."""
    columns = list(zip_longest(*(row[:MAX_COLUMNS] for row in rows), fillvalue=""))
    # A whole URL counts double: a firm's name may look like a bare domain.
    scores = [sum(1 + ("//" in cell) for cell in column if is_address(cell)) for column in columns]
    if not any(scores):
        raise NoAddressesError("no web address was found at the start of it")
    address = scores.index(max(scores))
    used = [at for at, column in enumerate(columns) if any(column)]
    sites = [row for row, cell in enumerate(columns[address]) if is_address(cell)]
    first, listed, last = ([columns[at][row] for row in sites] for at in (used[0], address, used[-1]))

    names = _distinct_names([""] * len(columns))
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
    return TableLayout(delimiter, names, address, id_column, category, [], 0, only_addresses)


def _are_ids(cells: list[str]) -> bool:
    return len(set(cells)) == len(cells) and " " not in "".join(cells)


def _are_categories(cells: list[str], numbered: bool) -> bool:
    """Whether cells look like categories: text that repeats or, in numbered rows, single words."""
    labels = [cell for cell in cells if cell]
    text = "".join(labels)
    return any(map(str.isalpha, text)) and (len(set(labels)) < len(labels) or (numbered and " " not in text))


def _distinct_names(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or f"column {position}"
        while name in names:
            name = f"{name} {position}"
        names[name] = None
    return list(names)
