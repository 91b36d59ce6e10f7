"""From a list file to its entries."""

import csv
import logging
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from crawler.addresses import AddressError, parse_seed
from crawler.lists.entry import BadLine, Entry, ListError, Row
from crawler.lists.selection import Selection

logger = logging.getLogger(__name__)

_FILE_ENDING = re.compile(r"\.(?:csv|tsv|tab|txt|lst|list|rdf|u8|xml|html?|gz|tgz|bz2|xz|zip|xlsx?|ods|jsonl?)$", re.I)
_FILE_START = re.compile(r"\.{1,2}[/\\]|~|/(?!/)|[A-Za-z]:[/\\]")
_HOST_AND_PATH = re.compile(r"(?:[^/\\]+[.:][^/\\]+|localhost)/")


def is_list(target: str) -> bool:
    """Whether a command-line target names a list rather than a site; a mistyped `sites.cvs` cannot be told."""
    if "://" in target:
        return False
    if target == "-" or (os.path.exists(target) and not os.path.isdir(target)):  # noqa: PTH110, PTH112
        return True
    return bool(_FILE_START.match(target) or (_FILE_ENDING.search(target) and not _HOST_AND_PATH.match(target)))


def read_list(
    path: str | Path, selection: Selection | None = None, on_bad_line: Callable[[BadLine], None] | None = None
) -> Iterator[Entry]:
    name = Path(path).name
    for row in (selection or Selection()).apply(_rows(Path(path))):
        try:
            seed = parse_seed(row.address)
            yield Entry(name, row.id or seed.address, seed.address, seed, line=row.line)
        except AddressError as error:
            (on_bad_line or logger.warning)(BadLine(name, row.line, str(error)))
            yield Entry(name, row.id or error.address, error.address, None, error.reason, line=row.line)


def _rows(path: Path) -> Iterator[Row]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            for line, cells in enumerate(csv.reader(file), 1):
                if cells and cells[-1] != "url":
                    yield Row(line, cells[-1], cells[0] if len(cells) > 1 else "")
    except OSError as error:
        raise ListError(f"cannot read {path}: {error.strerror}") from error
