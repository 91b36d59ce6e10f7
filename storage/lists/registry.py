"""The table `lists`: each list's path, and a label that no other list has. It works in the caller's transaction."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path, PurePath

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, select, update

from storage.lists.files import fingerprint, printable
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
    """The value of `entries.file` and `lists.file` for a path."""
    return text_digest(printable(resolved_path))


def known_lists(connection: Connection, *which: ColumnElement[bool]) -> list[KnownList]:
    rows = connection.execute(select(lists).where(*which).order_by(lists.c.id))
    return [KnownList(number, file, os.fsdecode(path or b""), *rest) for number, file, path, *rest in rows]


def files_with_rows(connection: Connection) -> set[bytes]:
    """The digests of the lists that have rows. A list has none once all its sites have been removed."""
    return set(connection.scalars(select(entries.c.file).where(entries.c.state != REPLACED).distinct()))


def scheduled_paths(connection: Connection) -> list[str]:
    plans = connection.scalars(select(schedules.c.crawl))
    return [target for plan in plans for target in plan["targets"] if Path(target).is_absolute()]


def register(connection: Connection, names: Mapping[str, str]) -> dict[str, bytes]:
    """Record the lists with these paths and file names. Returns the digest of each path."""
    files = {path: path_digest(path) for path in names}
    known = {each.file: each for each in known_lists(connection, lists.c.file.in_(files.values()))}
    changed = set()
    for path, name in names.items():
        earlier = known.get(files[path])
        if earlier and (earlier.path, earlier.name) == (path, name):
            continue
        statement = update(lists).filter_by(id=earlier.id) if earlier else lists.insert().values(is_new=True)
        values = {"file": files[path], "path": os.fsencode(path), "name": name, "fingerprint": fingerprint(path)}
        connection.execute(statement.values(values))
        changed.add(name)
    for name in changed:
        _label(connection, known_lists(connection, lists.c.name == name))
    return files


def label_all(connection: Connection) -> None:
    """Make each label as short as it can be. A list without rows needs none, and lengthens no other's."""
    by_name = defaultdict(list)
    for each in known_lists(connection):
        by_name[each.name].append(each)
    with_rows = files_with_rows(connection) if any(len(group) > 1 for group in by_name.values()) else None
    for group in by_name.values():
        _label(connection, group, with_rows)


def suffixes(known: KnownList) -> list[str]:
    """`sites.csv`, `acme/sites.csv`, and so on up to the whole path."""
    folders = PurePath(printable(known.path)).parent.parts
    return [PurePath(*folders[start:], known.name).as_posix() for start in range(len(folders), -1, -1)]


def _label(connection: Connection, namesakes: Sequence[KnownList], with_rows: Collection[bytes] | None = None) -> None:
    """Label lists of the same name, each with the shortest unique suffix of its path or else with a number."""
    choices = {each.id: suffixes(each) for each in namesakes if with_rows is None or each.file in with_rows}
    uses = Counter(suffix for own in choices.values() for suffix in own)
    for number, each in enumerate(namesakes, 1):
        label = None
        if each.id in choices:
            label = next((suffix for suffix in choices[each.id] if uses[suffix] == 1), f"{each.name} ({number})")
        if label != each.label:
            connection.execute(update(lists).filter_by(id=each.id).values(label=label))
