"""From a list to its entries: read the rows, choose among them, check each address."""

import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from crawler.addresses import AddressError, parse_seed, without_password
from crawler.files import Complain, FileError, with_home
from crawler.files.blocks import STDIN
from crawler.files.text import NOT_UTF_8, has_undecoded, with_bytes_shown
from crawler.lists.entry import BadLine, Entry, ListError, Row
from crawler.lists.formats import read_rows
from crawler.lists.selection import Selection

logger = logging.getLogger(__name__)

_FILE_ENDING = re.compile(
    r"\.(?:csv|tsv|txt|lst|list|rdf|u8|warc|xml|html?|gz|tgz|bz2|xz|zip|xls[bmx]?|ods|jsonl?)$", re.I
)
_FILE_START = re.compile(r"\.{1,2}[/\\]|~|/(?!/)|[A-Za-z]:[/\\]")
_HOST_AND_PATH = re.compile(r"(?:[^/\\]+[.:][^/\\]+|localhost)/")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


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

    def complain(line: int, reason: str) -> None:
        (on_bad_line or logger.warning)(BadLine(name, line, reason))

    try:
        entry = None
        for row in selection.apply(_cleaned(read_rows(file, complain), complain)):
            entry = _entry(name, row, complain)
            yield entry
        if entry is None:
            raise ListError("it lists no sites")
    except (FileError, ListError) as error:
        raise ListError(f"{name if file == STDIN else without_password(str(path))}: {error}") from error


def _cleaned(rows: Iterable[Row], complain: Complain) -> Iterator[Row]:
    """The rows that are meant as sites, with text that is fit to store."""
    for row in rows:
        text = " ".join([row.address, row.id, row.category, *row.columns, *row.columns.values()])
        if "@" in text or not text.isprintable():
            if has_undecoded(text):
                row.problem = NOT_UTF_8
            row.address = with_bytes_shown(row.address)
            row.id, row.category = _storable(row.id), _storable(row.category)
            row.columns = {_storable(name): _storable(value) for name, value in row.columns.items()}
        if not row.id and not _meant_as_address(row.address):
            try:
                parse_seed(row.address)
            except AddressError as error:
                complain(row.line, f"skipped: {error}" if row.address else "skipped: it has no address")
                continue
        yield row


def _meant_as_address(text: str) -> bool:
    """A broken address still gets a row in the results; a title or a remark does not."""
    return "://" in text or ("." in text and " " not in text)


def _storable(text: str) -> str:
    is_prose = " " in text and "//" not in text  # `Contact: ann@example.org` holds no password
    return _CONTROL.sub(" ", with_bytes_shown(text if is_prose else without_password(text))).strip()


def _entry(name: str, row: Row, complain: Complain) -> Entry:
    """A row with a problem gets no seed, so it comes back as failed and nothing damaged passes for a result."""
    try:
        seed = parse_seed(row.address)
    except AddressError as error:
        complain(row.line, row.problem or (str(error) if row.address else "it has no address"))
        return _failed(name, row, error.address, row.problem or f"not a web address: {error.reason}")
    if row.problem:
        complain(row.line, row.problem)
        return _failed(name, row, seed.address, row.problem)
    return Entry(name, row.id or seed.address, seed.address, seed, "", row.category, row.columns, row.line)


def _failed(name: str, row: Row, address: str, problem: str) -> Entry:
    return Entry(name, row.id or address, address, None, problem, row.category, row.columns, row.line)
