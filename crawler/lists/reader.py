"""From a list to its entries: detect the format, read the rows, select among them and parse each address."""

import itertools
import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from crawler.addresses import AddressError, Seed, parse_seed, without_password
from crawler.lists import curlie, dmoz, table
from crawler.lists.cleaning import clean_row
from crawler.lists.entry import BadLine, Entry, ListError, ListRow
from crawler.lists.selection import Selection
from crawler.lists.workbook import is_workbook, read_workbook
from storage.lists.unreadable import UNREADABLE
from userfiles import STDIN, FileError, Warn, with_home
from userfiles.tar import is_tar
from userfiles.text import SAVE_AS_UTF_8, decode, read_lines
from userfiles.unpacking import read_blocks

logger = logging.getLogger(__name__)

_FILE_ENDING = re.compile(
    r"\.(?:csv|tsv|txt|lst|list|rdf|u8|warc|wacz|xml|html?|tar|gz|tgz|bz2|xz|zip|xls[bmx]?|ods|jsonl?)$", re.I
)
_MHTML = re.compile(r'From: "?<?Saved by ')
_FILE_START = re.compile(r"\.{1,2}[/\\]|~|/(?!/)|[A-Za-z]:[/\\]")
_HOST_AND_PATH = re.compile(r"(?:[^/\\]+[.:][^/\\]+|localhost)/")
_MARKUP = re.compile(r"\s*<(?:[!?]|[a-z][a-z0-9]*(?::[a-z]+)?[\s>])", re.IGNORECASE)
_JSON = re.compile(r'\s*(?:\[\s*)?[\[{]\s*"')


def is_list(target: str) -> bool:
    """Whether a command-line target names a list rather than a site. A missing `sites.csv` is still a list."""
    if "://" in target:
        return False
    # Unlike Path, os.path does not raise for a name that no file could have.
    if target == STDIN or (os.path.exists(target) and not os.path.isdir(target)):  # noqa: PTH110, PTH112
        return True
    return bool(_FILE_START.match(target) or (_FILE_ENDING.search(target) and not _HOST_AND_PATH.match(target)))


def read_list(
    path: str | Path,
    selection: Selection | None = None,
    on_bad_line: Callable[[BadLine], None] | None = None,
    id_column: str = "",
) -> Iterator[Entry]:
    """Stream the chosen entries of a list in any known format; `-` is standard input.

    Bad lines go to `on_bad_line`, or to the log. `ListError` is raised if the list cannot be read or gives no entry.
    `id_column` names the column of ids, if the list calls it something else than `id`.
    """
    file = with_home(path)
    is_stdin = str(file) == STDIN
    name = "stdin" if is_stdin else file.name.encode(errors="replace").decode()
    selection = selection or Selection()

    def warn(line: int, reason: str, is_unread: bool = False, member: str = "") -> None:
        (on_bad_line or logger.warning)(BadLine(f"{name}, {member}" if member else name, line, reason, is_unread))

    warn_unread = partial(warn, is_unread=True)
    try:
        entry = None
        for row in selection.apply(_cleaned(_read_rows(file, id_column, warn, warn_unread), warn)):
            entry = _entry(name, row, warn)
            yield entry
        if entry is None:
            raise ListError("it lists no sites")
    except (FileError, ListError) as error:
        raise ListError(f"{name if is_stdin else without_password(str(path))}: {error}") from error


def address_entry(address: str) -> Entry:
    """The entry for an address in a list that is not a file."""
    return _entry("", ListRow(0, address), lambda *_, **__: None)


def _read_rows(path: Path, id_column: str, warn: Warn, warn_unread: Warn) -> Iterator[ListRow]:
    """Read the rows in the format that the file starts with. `warn_unread` is for lost lines that may name a site."""
    rest = read_blocks(path)
    first = next(rest, b"")
    blocks = itertools.chain([first], rest)
    if is_workbook(first):
        return table.workbook_rows(read_workbook(blocks), id_column, warn, warn_unread)
    if is_tar(first):
        return _without_ids(curlie.tar_rows(blocks, warn_unread), id_column)
    start = next(decode([first]))
    if _JSON.match(start):
        raise FileError("it is JSON; give the addresses as CSV, or one to a line")
    if _MHTML.match(start):
        raise FileError("it is a saved page; to summarise saved pages, name their folder")
    if not _MARKUP.match(start):
        lines = read_lines(decode(blocks), warn_unread)
        if curlie.is_dump(start, path):
            return _without_ids(curlie.rows(lines, path), id_column)
        return table.rows(lines, id_column, warn, warn_unread)
    if "<!ENTITY" in start:
        raise FileError("it declares XML entities, which no list needs and none may use")
    if dmoz.is_dump(start):
        return _without_ids(dmoz.rows(decode(blocks), warn_unread), id_column)
    from crawler.lists import saved_page  # lxml is slow to import, and only this format needs it

    return _without_ids(saved_page.rows(blocks), id_column)


def _without_ids(rows: Iterator[ListRow], id_column: str) -> Iterator[ListRow]:
    if id_column:
        raise FileError(f"it is not a table with a header, so it has no column {id_column!r} to take ids from")
    return rows


def _cleaned(rows: Iterable[ListRow], warn: Callable[..., None]) -> Iterator[ListRow]:
    """Clean each row for storage, and skip those with neither an id nor anything like an address."""
    for row in rows:
        bad_bytes = clean_row(row)
        if not row.id and not _meant_as_address(row.address):
            try:
                parse_seed(row.address)
            except AddressError as error:
                if row.problem and any(map(_meant_as_address, [row.category, *row.columns.values()])):
                    warn(row.line, f"skipped: {row.problem}", is_unread=True, member=row.member)
                else:
                    warn(row.line, f"skipped: {error if row.address else 'it has no address'}", member=row.member)
                continue
        if row.problem:
            warn(row.line, row.problem, member=row.member)
        if bad_bytes:
            warn(row.line, bad_bytes, member=row.member)
        yield row


def _meant_as_address(text: str) -> bool:
    """A broken address still gets a row in the results; a title or a remark does not."""
    return "://" in text or ("." in text and " " not in text)


def _entry(name: str, row: ListRow, warn: Callable[..., None]) -> Entry:
    seed: Seed | None
    try:
        seed = parse_seed(row.address)
        address, problem = seed.address, ""
    except AddressError as error:
        seed, address, problem = None, error.address, f"not a web address: {error.reason}"
        if not row.problem and not row.address_has_bad_bytes:
            warn(row.line, str(error) if row.address else "it has no address", member=row.member)
    if row.address_has_bad_bytes:  # with escapes in it, it could pass for the address of another site
        seed, problem = None, f"{UNREADABLE}: its address is not UTF-8; {SAVE_AS_UTF_8}"
    elif row.problem and not seed:
        problem = f"{UNREADABLE}: {row.problem}"
    is_damaged = row.has_bad_bytes if seed else problem.startswith(UNREADABLE)
    return Entry(name, row.id or address, address, seed, problem, row.category, row.columns, row.line, is_damaged)
