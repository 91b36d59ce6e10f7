"""Curlie dumps: sites in `NAME-c.tsv` and their categories in `NAME-s.tsv`, with no header and no quoting."""

import re
import sqlite3
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import lru_cache, partial
from pathlib import Path

from crawler.lists.entry import ListRow
from userfiles import FileError, Line
from userfiles.tar import tar_files
from userfiles.text import decode, read_lines, with_bytes_shown
from userfiles.unpacking import BLOCK_BYTES, read_blocks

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
    with closing(_Categories()) as categories:
        if file := category_file(path):
            categories.add(file.name, read_blocks(file))
        yield from _rows(lines, categories)


def tar_rows(blocks: Iterable[bytes], warn_unread: Callable[..., None]) -> Iterator[ListRow]:
    """The rows of the whole dump. Its sites wait in a temporary file, since their categories may come after them."""
    with closing(_Categories()) as categories, tempfile.TemporaryFile() as spool:
        sizes = []
        for path, content in tar_files(blocks):
            name = with_bytes_shown(path.rpartition("/")[2])
            if name.endswith("-s.tsv") and not name.startswith("."):
                categories.add(name, content)
            elif name.endswith("-c.tsv") and not name.startswith("."):
                sizes.append((name, sum(map(spool.write, content))))
        if not sizes:
            raise FileError(
                "it is a tar archive with no Curlie file (NAME-c.tsv); unpack it and name its lists or folder"
            )
        spool.seek(0)
        for name, size in sizes:
            content = (spool.read(min(BLOCK_BYTES, left)) for left in range(size, 0, -BLOCK_BYTES))
            try:
                yield from _rows(read_lines(decode(content), partial(warn_unread, member=name)), categories, name)
            except FileError as error:
                raise FileError(f"its file {name}: {error}") from error


def category_file(sites: Path) -> Path | None:
    """The category file that belongs to a file of sites, if there is one."""
    if not (name := _SITE_FILE.fullmatch(sites.name)):
        return None
    candidates = (sites.with_name(f"{name[1]}-s.tsv{ending}") for ending in (name[2] or "", "", ".gz"))
    return next(filter(Path.is_file, candidates), None)


class _Categories:
    """The path of each category. A database with no name lives in a temporary file, so a million take no memory."""

    def __init__(self) -> None:
        self._index = sqlite3.connect("", check_same_thread=False)
        self._index.execute("CREATE TABLE categories (id BLOB PRIMARY KEY, path BLOB) WITHOUT ROWID")
        self.path_of = lru_cache(maxsize=1024)(self._path_of)

    def add(self, name: str, blocks: Iterable[bytes]) -> None:
        lines = (line.split("\t", 2) for _, line in read_lines(decode(blocks), lambda line, reason: None))
        pairs = ((_as_bytes(cells[0]), _as_bytes(cells[1])) for cells in lines if len(cells) > 1)
        try:
            self._index.executemany("INSERT OR REPLACE INTO categories VALUES (?, ?)", pairs)
        except FileError as error:
            raise FileError(f"its category file {name}: {error}") from error

    def close(self) -> None:
        self._index.close()

    def _path_of(self, category_id: str) -> str:
        found = self._index.execute("SELECT path FROM categories WHERE id = ?", [_as_bytes(category_id)]).fetchone()
        return str(found[0], errors="surrogateescape") if found else ""


def _rows(lines: Iterable[Line], categories: _Categories, member: str = "") -> Iterator[ListRow]:
    for number, line in lines:
        if not line.strip():
            continue
        cells = [cell.strip() for cell in line.rstrip().split("\t")]
        if len(cells) != 4:
            problem = f"expected 4 cells and found {len(cells)}; only the address is taken"
            yield ListRow(number, cells[0], problem=problem, member=member)
            continue
        address, title, description, category_id = cells
        columns = {"title": title, "description": description, "category_id": category_id}
        yield ListRow(number, address, category=categories.path_of(category_id), columns=columns, member=member)


def _as_bytes(cell: str) -> bytes:
    """Cells are stored as bytes, because SQLite refuses text with undecoded bytes in it."""
    return cell.strip().encode(errors="surrogateescape")
