"""Refusing an output file that is a list, an archive or a database."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from w3lib.url import file_uri_to_path

from crawler.lists import ListError, Selection, read_list
from crawler.lists.curlie import category_file
from crawler.options import OptionError
from crawler.overwriting import OutputError, refuse_inputs
from crawler.sources.archives.files import is_archive
from storage import StoreError
from storage.records import Listing
from userfiles import with_home

if TYPE_CHECKING:
    from scrapy.settings import BaseSettings

    from storage import Store

ROWS_COMPARED = 20

_SQLITE_HEADER = b"SQLite format 3"
_SQLITE_SIDE_FILE = re.compile(r"-(?:wal|shm|journal)$")
_OTHER_STORAGE = re.compile(r"\w\w+://|stdout:")
_A_LIST = "a list of sites that sitegist reads"


def check_scrapy_outputs(settings: "BaseSettings", targets: list[Path], db: str) -> None:
    """Raise `OutputError` if the log or a feed would be written over the database or an input."""
    feeds = [str(uri).replace("%(name)s", "site") for uri in [*settings.getdict("FEEDS"), settings["FEED_URI"]] if uri]
    names = [file_uri_to_path(uri) if uri.startswith("file:") else uri for uri in feeds] + [settings["LOG_FILE"]]
    if not (outputs := [Path(name) for name in names if name and not _OTHER_STORAGE.match(str(name))]):
        return
    from storage.store import Store, chosen_database  # most crawls never load SQLAlchemy in this process

    for output in outputs:
        _check_writable(output)
        refuse_inputs(output, [chosen_database(db).removeprefix("sqlite:///")], "the database")
        check_output(output, None, targets)
    if existing := [output for output in outputs if output.is_file()]:
        # A database that is not there yet knows no lists, and the job reports one that cannot be used.
        with suppress(StoreError), Store.open(db, create=False) as store:
            for output in existing:
                check_output(output, store)


def check_output(output: Path, store: "Store | None", targets: Iterable[Path] = ()) -> None:
    """Raise `OutputError` for any database or archive, a target, or a list that the store knows."""
    if _is_database(Path(_SQLITE_SIDE_FILE.sub("", os.path.realpath(output)))):
        raise OutputError(output, "a database")
    if output.is_file() and is_archive(output):
        raise OutputError(output, "an archive")
    lists = [*map(with_home, targets), *map(Path, store.lists.paths() if store else ())]
    refuse_inputs(output, [*lists, *filter(None, map(category_file, lists))], _A_LIST)
    if store and (store.lists.knows(str(output)) or _holds_stored_rows(output, store)):
        raise OutputError(output, _A_LIST)


def _check_writable(output: Path) -> None:
    """Scrapy makes the missing folders of a feed, but only once it has a row to write."""
    nearest = next(path for path in (output, *output.absolute().parents) if path.exists())
    if nearest.is_dir() == (nearest == output) or not os.access(nearest, os.W_OK):
        raise OptionError(f"cannot write to {output}")


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER


def _holds_stored_rows(path: Path, store: "Store") -> bool:
    """Whether the file is a known list under another path. An export has further columns, so it does not match."""
    found = []
    with suppress(ListError):
        for entry in read_list(path, Selection(limit=ROWS_COMPARED), lambda _: None) if path.is_file() else ():
            row = Listing(0, entry.id, entry.url, None, category=entry.category, columns=entry.columns)
            found.append(store.lists.has_row(row))
    return sum(found) > len(found) / 2
