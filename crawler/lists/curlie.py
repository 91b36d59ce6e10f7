"""Curlie dumps: sites in `NAME-c.tsv` and their categories in `NAME-s.tsv`, with no header and no quoting."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import lru_cache
from pathlib import Path

from crawler.lists.entry import ListRow
from userfiles import FileError, Line
from userfiles.text import decode, read_lines
from userfiles.unpacking import read_blocks

_LINES_CHECKED = 50
_SITE = re.compile(r"\w+://[^\t]+\t[^\t]*\t[^\t]*\t\d+\s*")
_SITE_FILE = re.compile(r"(.*)-c\.tsv(\.\w+)?")


def is_dump(start: str, path: Path) -> bool:
    """Whether a file that starts with this text is a Curlie file of sites."""
    lines = [line for line in start.split("\n")[:_LINES_CHECKED] if line.strip()]
    sites = [bool(_SITE.fullmatch(line)) for line in lines]
    return bool(lines) and (sites[0] or bool(_SITE_FILE.fullmatch(path.name))) and sum(sites) > len(lines) / 2


def rows(lines: Iterable[Line], path: Path) -> Iterator[ListRow]:
    """A row for each site, with its category's path if the category file is in the same folder."""
    # A database with no name lives in a temporary file, so a million categories take no memory.
    with closing(sqlite3.connect("", check_same_thread=False)) as index:
        index.execute("CREATE TABLE categories (id BLOB PRIMARY KEY, path BLOB) WITHOUT ROWID")
        index.executemany("INSERT OR REPLACE INTO categories VALUES (?, ?)", _categories(path))

        @lru_cache(maxsize=1024)
        def category(category_id: str) -> str:
            found = index.execute("SELECT path FROM categories WHERE id = ?", [_as_bytes(category_id)]).fetchone()
            return str(found[0], errors="surrogateescape") if found else ""

        for number, line in lines:
            if not line.strip():
                continue
            cells = [cell.strip() for cell in line.rstrip().split("\t")]
            if len(cells) != 4:
                yield ListRow(
                    number, cells[0], problem=f"expected 4 cells and found {len(cells)}; only the address is taken"
                )
                continue
            address, title, description, category_id = cells
            columns = {"title": title, "description": description, "category_id": category_id}
            yield ListRow(number, address, category=category(category_id), columns=columns)


def category_file(sites: Path) -> Path | None:
    """The category file that belongs to a file of sites, if there is one."""
    if not (name := _SITE_FILE.fullmatch(sites.name)):
        return None
    candidates = (sites.with_name(f"{name[1]}-s.tsv{ending}") for ending in (name[2] or "", "", ".gz"))
    return next(filter(Path.is_file, candidates), None)


def _categories(sites: Path) -> Iterator[tuple[bytes, bytes]]:
    if not (path := category_file(sites)):
        return
    try:
        for _, line in read_lines(decode(read_blocks(path)), lambda line, reason: None):
            cells = line.split("\t", 2)
            if len(cells) > 1:
                yield _as_bytes(cells[0]), _as_bytes(cells[1])
    except FileError as error:
        raise FileError(f"its category file {path.name}: {error}") from error


def _as_bytes(cell: str) -> bytes:
    """Cells are stored as bytes, because SQLite refuses text with undecoded bytes in it."""
    return cell.strip().encode(errors="surrogateescape")
