"""The lists that a database knows; inside the caller's transaction."""

import os
from pathlib import Path

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, select

from storage.lists.files import printable
from storage.schema.tables import REPLACED, entries, lists, schedules
from storage.schema.types import text_digest


class KnownList(Struct, frozen=True):
    """A row of the table `lists`."""

    id: int
    file: bytes
    path: str  # empty if it was not recorded
    name: str
    label: str | None
    fingerprint: list[int]
    is_new: bool


def path_digest(resolved_path: str) -> bytes:
    """What `entries.file` holds."""
    return text_digest(printable(resolved_path))


def known_lists(connection: Connection, *which: ColumnElement[bool]) -> list[KnownList]:
    rows = connection.execute(select(lists).where(*which).order_by(lists.c.id))
    return [KnownList(number, file, os.fsdecode(path or b""), *rest) for number, file, path, *rest in rows]


def files_with_rows(connection: Connection) -> set[bytes]:
    """A list has none once all its sites have been removed."""
    return set(connection.scalars(select(entries.c.file).where(entries.c.state != REPLACED).distinct()))


def scheduled_paths(connection: Connection) -> list[str]:
    plans = connection.scalars(select(schedules.c.crawl))
    return [target for plan in plans for target in plan["targets"] if Path(target).is_absolute()]
