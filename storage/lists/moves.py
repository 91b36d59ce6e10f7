"""Recognising a list that was moved or renamed; inside the caller's transaction.

To take two lists for one would mix their rows, so a doubtful pair stays two lists.
"""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Row, Select, delete, func, select, update

from storage.lists.files import are_alike, file_identity, fingerprint, is_gone
from storage.lists.registry import KnownList, known_lists, path_digest, scheduled_paths, suffixes
from storage.lists.unreadable import could_be, stored_cell
from storage.schema.tables import CURRENT, entries, lists

_new, _old = entries.alias("new"), entries.alias("old")


def follow_moves(connection: Connection, run: int, whole_files: Collection[bytes]) -> bool:
    """Give each of the run's new lists the rows of the list that it used to be. Returns whether any had moved."""
    files = set(connection.scalars(select(entries.c.file).filter_by(run_id=run).distinct()))
    for each in known_lists(connection):
        if each.file in files and (content := fingerprint(each.path)) not in ([], each.fingerprint):
            connection.execute(update(lists).filter_by(id=each.id).values(fingerprint=content))
    known = known_lists(connection)
    if not (arrived := [each for each in known if each.file in files and each.is_new]):
        return False
    missing = _missing(connection, [each for each in known if each.file not in files], arrived)
    moved: set[int] = set()
    for new, old in _likely_moves(connection, run, arrived, missing) if missing else ():
        if moved.isdisjoint((new.id, old.id)):
            moved |= {new.id, old.id}
            connection.execute(update(entries).filter_by(file=old.file).values(file=new.file, list=new.name))
            connection.execute(delete(lists).filter_by(id=old.id))
    for each in arrived:
        # A list that was read only in part may yet prove to be a missing one, when more of it is read.
        if not missing or each.id in moved or each.file in whole_files:
            connection.execute(update(lists).filter_by(id=each.id).values(is_new=False))
    return bool(moved)


def _missing(connection: Connection, others: Sequence[KnownList], arrived: Sequence[KnownList]) -> list[KnownList]:
    """The lists whose paths lead nowhere now, or only to the file of a new list."""
    unrecorded = {each.name for each in others if not each.path}
    places = [*scheduled_paths(connection), *_nearby(arrived, unrecorded)] if unrecorded else []
    found = {path_digest(path): path for path in map(os.path.realpath, places)}
    new_files = {file_identity(each.path) for each in arrived}

    def is_missing(path: str) -> bool:
        return not path or is_gone(path) or file_identity(path) in new_files

    return [each for each in others if is_missing(each.path or found.get(each.file, ""))]


def _nearby(arrived: Sequence[KnownList], names: Collection[str]) -> Iterator[str]:
    """Where lists with no recorded path may still lie: beside a new list, one folder up, or in a folder beside it."""
    own = {Path(each.path).parent for each in arrived}
    parents = {folder.parent for folder in own}
    folders = own | parents | {Path()}
    for parent in parents:
        with suppress(OSError):
            folders.update(filter(Path.is_dir, parent.iterdir()))
    for folder in folders:
        yield from filter(os.path.isfile, (str(folder / name) for name in names))


def _likely_moves(
    connection: Connection, run: int, arrived: Sequence[KnownList], missing: Sequence[KnownList]
) -> list[tuple[KnownList, KnownList]]:
    """Pairs of a new list and a missing one, the likeliest first."""
    count = func.count()
    sizes = dict(connection.execute(select(entries.c.file, count).filter_by(state=CURRENT).group_by("file")).all())
    pairs = _same_rows(run).add_columns(_new.c.file, _old.c.file, count).group_by(_new.c.file, _old.c.file)
    shared = {(new, old): rows for new, old, rows in connection.execute(pairs)}
    scores = []
    for new in arrived:
        for old in missing:
            is_unchanged = bool(new.fingerprint) and new.fingerprint == old.fingerprint
            if not is_unchanged and (new.file, old.file) not in shared:
                continue
            # If the files are alike, then one list has fewer rows only because part of it was run.
            fewer, more = sorted(sizes.get(each.file, 0) for each in (new, old))
            half = (fewer if are_alike(new.fingerprint, old.fingerprint) else more) / 2
            agreeing = 0
            if not is_unchanged and shared[new.file, old.file] > half:
                agreeing = min(fewer, _count_agreeing(connection, run, new, old))
            if is_unchanged or agreeing > half:
                scores.append(((is_unchanged, agreeing, _shared_path_parts(new, old)), new, old))
    return [(new, old) for _, new, old in sorted(scores, key=lambda score: score[0], reverse=True)]


def _same_rows(run: int) -> Select[*tuple[Any, ...]]:
    """Each of the run's rows, with the rows of other files that have its id and site."""
    is_same_site = (_old.c.site_id + 0 == _new.c.site_id + 0) | (_old.c.url == _new.c.url)
    return (
        select()
        .select_from(_new.join(_old, _old.c.id == _new.c.id))
        .where(_new.c.run_id == run, _old.c.state == CURRENT, _old.c.file != _new.c.file, is_same_site)
    )


def _count_agreeing(connection: Connection, run: int, new: KnownList, old: KnownList) -> int:
    cells = _new.c.category, _old.c.category, _new.c.other_columns, _old.c.other_columns
    query = _same_rows(run).add_columns(_new.c.position, *cells).where(_new.c.file == new.file, _old.c.file == old.file)
    pairs = connection.execute(query.order_by(_new.c.position), execution_options={"yield_per": 1000})
    return sum(any(map(_agree, versions)) for _, versions in groupby(pairs, lambda pair: pair.position))


def _agree(pair: Row[*tuple[Any, ...]]) -> bool:
    """Whether the cells that both rows have are equal. Rows that each have columns must share one."""
    _, category, old_category, columns, old_columns = pair
    common = [(text, old) for name, text in columns.items() if (old := stored_cell(name, old_columns)) is not None]
    if columns and old_columns and not common:
        return False
    if category and old_category:
        common.append((category, old_category))
    return all(could_be(text, old) or could_be(old, text) for text, old in common)


def _shared_path_parts(new: KnownList, old: KnownList) -> int:
    """How many last parts two paths share. It breaks ties among equal lists whose common folder was renamed."""
    return len(set(suffixes(new)) & set(suffixes(old)))
