"""Finding a table's header, and knowing its columns by their names."""

import re
from collections.abc import Sequence

from crawler.files.cells import Record
from crawler.lists.formats.table.lines import is_address

# Column names, as `plain_name` spells them, best first.
SURE_ADDRESS_NAMES = ("url", "website")  # such a column is taken even if its first rows are empty
ADDRESS_NAMES = (
    *SURE_ADDRESS_NAMES,
    *("websiteurl", "siteurl", "homepage", "homepageurl", "webaddress", "web"),
    *("domain", "domainname", "site", "origin", "host", "hostname", "link", "uri", "address"),
)
ID_NAMES = ("id", "siteid")
CATEGORY_NAMES = ("category", "categorypath", "topic", "categorie")

_NOT_OF_A_HEADER = re.compile(r"^[\d.,]+$|://")


def plain_name(cell: str) -> str:
    """A column's name without case, spaces, marks or plural."""
    return re.sub(r"[\W_]|(?<!s)s$", "", cell.casefold())


def column_named(header: list[str], wanted: Sequence[str]) -> int | None:
    names = [plain_name(cell) for cell in header]
    return next((names.index(name) for name in wanted if name in names), None)


def header_position(table: list[Record]) -> int | None:
    """Where the header is, below any title: by a known name, or else by its width."""
    rows = [cells for _, cells in table]
    first_site = next((at for at, cells in enumerate(rows) if any(map(is_address, cells))), len(rows))
    widest = 0
    for at, cells in enumerate(rows):
        if column_named(cells, ADDRESS_NAMES) is not None and _holds_only_names(cells):
            # A title may hold an address too, but it does not fill the table's width.
            is_below_titles = filled(cells) > widest and not any(map(is_address, cells))
            if at < first_site or is_below_titles:
                return at
        widest = max(widest, filled(cells))
    if first_site < len(rows):
        width = filled(rows[first_site])
        for at, cells in enumerate(rows[:first_site]):
            if len(cells) >= width and filled(cells) >= max(2, width - 1) and _holds_only_names(cells):
                return at
    return None


def filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _holds_only_names(cells: list[str]) -> bool:
    return not any(map(_NOT_OF_A_HEADER.search, cells))
