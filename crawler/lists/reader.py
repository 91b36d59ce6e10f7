"""From a list to its entries: read the rows, choose among them, check each address."""

import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from crawler.addresses import AddressError, Seed, parse_seed, without_password
from crawler.files import Complain, FileError, with_home
from crawler.files.blocks import STDIN
from crawler.files.text import SAVE_AS_UTF_8
from crawler.lists.cells import make_storable
from crawler.lists.entry import ADDRESS, BadLine, Entry, ListError, Row
from crawler.lists.formats import read_rows
from crawler.lists.selection import Selection
from storage.lists.unreadable import UNREADABLE

logger = logging.getLogger(__name__)

_FILE_ENDING = re.compile(
    r"\.(?:csv|tsv|txt|lst|list|rdf|u8|warc|xml|html?|gz|tgz|bz2|xz|zip|xls[bmx]?|ods|jsonl?)$", re.I
)
_FILE_START = re.compile(r"\.{1,2}[/\\]|~|/(?!/)|[A-Za-z]:[/\\]")
_HOST_AND_PATH = re.compile(r"(?:[^/\\]+[.:][^/\\]+|localhost)/")


def is_list(target: str) -> bool:
    """Whether a command-line target names a list rather than a site. A missing `sites.csv` is still a list."""
    if "://" in target:
        return False
    # Unlike Path, os.path does not raise for a name that no file could have.
    if target == "-" or (os.path.exists(target) and not os.path.isdir(target)):  # noqa: PTH110, PTH112
        return True
    return bool(_FILE_START.match(target) or (_FILE_ENDING.search(target) and not _HOST_AND_PATH.match(target)))


def read_list(
    path: str | Path, selection: Selection | None = None, on_bad_line: Callable[[BadLine], None] | None = None
) -> Iterator[Entry]:
    """Stream the chosen entries of a list in any known format; `-` is standard input.

    Bad lines go to `on_bad_line`, or to the log. `ListError` is raised if the list cannot be read or gives no entry.
    """
    file = with_home(path)
    name = "stdin" if file == STDIN else file.name.encode(errors="replace").decode()
    selection = selection or Selection()

    def complain(line: int, reason: str, is_unread: bool = False) -> None:
        (on_bad_line or logger.warning)(BadLine(name, line, reason, is_unread))

    unread = partial(complain, is_unread=True)
    try:
        entry = None
        for row in selection.apply(_cleaned(read_rows(file, complain, unread), complain, unread)):
            entry = _entry(name, row, complain)
            yield entry
        if entry is None:
            raise ListError("it lists no sites")
    except (FileError, ListError) as error:
        raise ListError(f"{name if file == STDIN else without_password(str(path))}: {error}") from error


def _cleaned(rows: Iterable[Row], complain: Complain, unread: Complain) -> Iterator[Row]:
    """The rows that are meant as sites, with text that is fit to store."""
    for row in rows:
        damage = make_storable(row)
        if not row.id and not _meant_as_address(row.address):
            try:
                parse_seed(row.address)
            except AddressError as error:
                if row.problem and any(map(_meant_as_address, [row.category, *row.columns.values()])):
                    unread(row.line, f"skipped: {row.problem}")
                else:
                    complain(row.line, f"skipped: {error}" if row.address else "skipped: it has no address")
                continue
        for problem in filter(None, (row.problem, damage)):
            complain(row.line, problem)
        yield row


def _meant_as_address(text: str) -> bool:
    """A broken address still gets a row in the results; a title or a remark does not."""
    return "://" in text or ("." in text and " " not in text)


def _entry(name: str, row: Row, complain: Complain) -> Entry:
    seed: Seed | None
    try:
        seed = parse_seed(row.address)
        address, problem = seed.address, ""
    except AddressError as error:
        seed, address, problem = None, error.address, f"not a web address: {error.reason}"
        if not row.problem and row.undecoded != ADDRESS:
            complain(row.line, str(error) if row.address else "it has no address")
    if row.undecoded == ADDRESS:  # with escapes in it, it could pass for the address of another site
        seed, problem = None, f"{UNREADABLE}: its address is not UTF-8; {SAVE_AS_UTF_8}"
    elif row.problem and not seed:
        problem = f"{UNREADABLE}: {row.problem}"
    is_damaged = bool(row.undecoded) if seed else problem.startswith(UNREADABLE)
    return Entry(name, row.id or address, address, seed, problem, row.category, row.columns, row.line, is_damaged)
