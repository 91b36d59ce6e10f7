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
from userfiles.text import SAVE_AS_UTF_8, decode, read_lines
from userfiles.unpacking import read_blocks

logger = logging.getLogger(__name__)

_FILE_ENDING = re.compile(
    r"\.(?:csv|tsv|txt|lst|list|rdf|u8|warc|xml|html?|gz|tgz|bz2|xz|zip|xls[bmx]?|ods|jsonl?)$", re.I
)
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
    path: str | Path, selection: Selection | None = None, on_bad_line: Callable[[BadLine], None] | None = None
) -> Iterator[Entry]:
    """Stream the chosen entries of a list in any known format; `-` is standard input.

    Bad lines go to `on_bad_line`, or to the log. `ListError` is raised if the list cannot be read or gives no entry.
    """
    file = with_home(path)
    is_stdin = str(file) == STDIN
    name = "stdin" if is_stdin else file.name.encode(errors="replace").decode()
    selection = selection or Selection()

    def warn(line: int, reason: str, is_unread: bool = False) -> None:
        (on_bad_line or logger.warning)(BadLine(name, line, reason, is_unread))

    warn_unread = partial(warn, is_unread=True)
    try:
        entry = None
        for row in selection.apply(_cleaned(_read_rows(file, warn, warn_unread), warn, warn_unread)):
            entry = _entry(name, row, warn)
            yield entry
        if entry is None:
            raise ListError("it lists no sites")
    except (FileError, ListError) as error:
        raise ListError(f"{name if is_stdin else without_password(str(path))}: {error}") from error


def _read_rows(path: Path, warn: Warn, warn_unread: Warn) -> Iterator[ListRow]:
    """Read the rows in the format that the file starts with. `warn_unread` is for lost lines that may name a site."""
    rest = read_blocks(path)
    first = next(rest, b"")
    blocks = itertools.chain([first], rest)
    if is_workbook(first):
        return table.workbook_rows(read_workbook(blocks), warn, warn_unread)
    start = next(decode([first]))
    if _JSON.match(start):
        raise FileError("it is JSON; give the addresses as CSV, or one to a line")
    if not _MARKUP.match(start):
        lines = read_lines(decode(blocks), warn_unread)
        return curlie.rows(lines, path) if curlie.is_dump(start, path) else table.rows(lines, warn, warn_unread)
    if "<!ENTITY" in start:
        raise FileError("it declares XML entities, which no list needs and none may use")
    if dmoz.is_dump(start):
        return dmoz.rows(decode(blocks), warn_unread)
    from crawler.lists import saved_page  # lxml is slow to import, and only this format needs it

    return saved_page.rows(blocks)


def _cleaned(rows: Iterable[ListRow], warn: Warn, warn_unread: Warn) -> Iterator[ListRow]:
    """Clean each row for storage, and skip those with neither an id nor anything like an address."""
    for row in rows:
        bad_bytes = clean_row(row)
        if not row.id and not _meant_as_address(row.address):
            try:
                parse_seed(row.address)
            except AddressError as error:
                if row.problem and any(map(_meant_as_address, [row.category, *row.columns.values()])):
                    warn_unread(row.line, f"skipped: {row.problem}")
                else:
                    warn(row.line, f"skipped: {error}" if row.address else "skipped: it has no address")
                continue
        if row.problem:
            warn(row.line, row.problem)
        if bad_bytes:
            warn(row.line, bad_bytes)
        yield row


def _meant_as_address(text: str) -> bool:
    """A broken address still gets a row in the results; a title or a remark does not."""
    return "://" in text or ("." in text and " " not in text)


def _entry(name: str, row: ListRow, warn: Warn) -> Entry:
    seed: Seed | None
    try:
        seed = parse_seed(row.address)
        address, problem = seed.address, ""
    except AddressError as error:
        seed, address, problem = None, error.address, f"not a web address: {error.reason}"
        if not row.problem and not row.address_has_bad_bytes:
            warn(row.line, str(error) if row.address else "it has no address")
    if row.address_has_bad_bytes:  # with escapes in it, it could pass for the address of another site
        seed, problem = None, f"{UNREADABLE}: its address is not UTF-8; {SAVE_AS_UTF_8}"
    elif row.problem and not seed:
        problem = f"{UNREADABLE}: {row.problem}"
    is_damaged = row.has_bad_bytes if seed else problem.startswith(UNREADABLE)
    return Entry(name, row.id or address, address, seed, problem, row.category, row.columns, row.line, is_damaged)
