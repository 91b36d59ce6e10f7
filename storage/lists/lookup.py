"""Finding the list that a user means by a name or path."""

import os
from pathlib import PurePath

from sqlalchemy import ColumnElement, Connection, select

from storage.database import Database
from storage.errors import StoreError
from storage.lists.files import fingerprint, is_gone, is_same_file, printable
from storage.lists.registry import KnownList, files_with_rows, known_lists, path_digest, scheduled_paths, suffixes
from storage.records import Listing
from storage.schema.tables import entries
from storage.schema.types import storable

CHOICES_SHOWN = 5


class AmbiguousListError(StoreError, LookupError):
    """A name or path could mean more than one list."""


class Lists:
    def __init__(self, database: Database) -> None:
        self._database = database

    def rows_of(self, given: str) -> ColumnElement[bool]:
        """The condition on `entries` for the list with this path, name or end of a path."""
        given = os.fspath(given)  # Python callers may give a Path
        with self._database.read() as connection:
            found = _find(connection, given.replace("\0", ""))
        return entries.c.file == found.file if found else entries.c.file.is_(None) & (entries.c.list == given)

    def paths(self) -> list[str]:
        """The paths of the lists and archives that have been run, or that schedules name."""
        with self._database.read() as connection:
            return [each.path for each in known_lists(connection) if each.path] + scheduled_paths(connection)

    def knows(self, path: str) -> bool:
        """Whether a list has been run from this path, even if only the path's digest was recorded."""
        with self._database.read() as connection:
            return _at_path(known_lists(connection), path) is not None

    def has_row(self, row: Listing) -> bool:
        """Whether some list has a row with just this id, address, category and columns."""
        query = select(entries.c.other_columns).filter_by(id=row.id, url=row.url, category=row.category)
        with self._database.read() as connection:
            return row.columns in connection.scalars(query)


def _find(connection: Connection, given: str) -> KnownList | None:
    known, path = known_lists(connection), os.path.expanduser(given)  # noqa: PTH111 (Path's raises for an unknown user)
    if found := _at_path(known, path):
        return found
    if os.path.isfile(path):  # noqa: PTH113 (Path's raises for a name that is too long)
        content = fingerprint(path)
        matches = [each for each in known if each.path and content == each.fingerprint and is_gone(each.path)]
        # 0.1.0 knew an archive by its name alone, and the upgrade made a digest of that.
        matches += [each for each in known if each.file == path_digest(f"archive {given}")]
    else:
        name = storable(given).replace(os.sep, "/")
        matches = [each for each in known if name == each.label or name in suffixes(each)]
    if len(matches) == 1:
        return matches[0]
    namesakes = matches or [each for each in known if each.name == PurePath(given).name]
    with_rows = files_with_rows(connection) if namesakes else set()
    if not (choices := [each for each in namesakes if each.file in with_rows]):
        return None
    if matches and len(choices) == 1:
        return choices[0]
    named = ", ".join(map(_description, choices[:CHOICES_SHOWN])) + (", …" if choices[CHOICES_SHOWN:] else "")
    if matches:
        raise AmbiguousListError(f"{len(choices)} lists fit {given}. Give the path of one: {named}")
    raise AmbiguousListError(
        f"No list has been run from {printable(os.path.realpath(path))}. If it was moved there, run it again. "
        f"Otherwise give the path of a stored list: {named}"
    )


def _at_path(known: list[KnownList], path: str) -> KnownList | None:
    file = path_digest(os.path.realpath(path))
    found = [each for each in known if each.file == file]
    return next(iter(found or [each for each in known if each.path and is_same_file(each.path, path)]), None)


def _description(known: KnownList) -> str:
    return printable(known.path) or f"{known.label or known.name} (its path was not recorded)"
