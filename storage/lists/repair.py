"""Keeping what is stored of a row whose line can no longer be read; inside the caller's transaction."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, FromClause, Row, bindparam, exists, false, select, update

from storage.lists.unreadable import UNREADABLE, could_be, has_escapes, stored_cell
from storage.records import category_key
from storage.schema.tables import CURRENT, ORIGINAL_RUN_ID, REPLACED, entries

BATCH = 500

Entry = Row[*tuple[Any, ...]]

_IS_UNREADABLE = entries.c.problem.startswith(UNREADABLE)
_UPDATE = update(entries).where(entries.c.run_id == bindparam("run"), entries.c.position == bindparam("at"))


def restore_cells(connection: Connection, run: int) -> Iterator[tuple[int, int]]:
    """Give each unreadable cell its stored value, if that fits. Yields the first and last position of each batch."""
    damaged = select(entries).where(entries.c.run_id == run, _IS_UNREADABLE, _has_site(entries))
    damaged, after = damaged.order_by(entries.c.position).limit(BATCH), -1
    while batch := connection.execute(damaged.where(entries.c.position > after)).all():
        earlier = _earlier_rows(connection, run, batch)
        restored, replaced = [], []
        for row in batch:
            if stored := _take_earlier_version(row, earlier[row.site_id, row.file or row.list]):
                restored.append({"run": run, "at": row.position} | _restored(row, stored))
                if stored.id != row.id:
                    replaced.append({"run": stored.run_id, "at": stored.position, "state": REPLACED})
        for changes in filter(None, (restored, replaced)):
            connection.execute(_UPDATE, changes)
        after = batch[-1].position
        yield batch[0].position, after


def keep_stored_rows(connection: Connection, run: int) -> set[bytes]:
    """A line whose address cannot be read has a failed row. Hide that row if the line may have a stored result.

    Returns the files with such lines.
    """
    failed = entries.c.run_id + 0 == run, entries.c.site_id.is_(None), _IS_UNREADABLE
    found = connection.execute(select(entries.c.file, entries.c.list).where(*failed).distinct()).all()
    for file, name in found:
        old = entries.alias("old")
        results = exists().where(_in_list(old, file, name), old.c.run_id != run, old.c.state == CURRENT)
        results = results.where(_has_site(old))
        has_no_readable_id = (entries.c.id == entries.c.url) | entries.c.id.contains("\\x", autoescape=True)
        is_stored = results.where(old.c.id == entries.c.id) | (
            has_no_readable_id if connection.scalar(select(results)) else false()
        )
        connection.execute(
            update(entries).where(*failed, _in_list(entries, file, name), is_stored).values(state=REPLACED)
        )
    return {file for file, _ in found}


def _has_site(table: FromClause) -> ColumnElement[bool]:
    return (table.c.site_id + 0).is_not(None)  # `+ 0` keeps a planner from reading the whole index of sites


def _in_list(table: FromClause, file: bytes | None, name: str) -> ColumnElement[bool]:
    return table.c.file == file if file else table.c.file.is_(None) & (table.c.list == name)


def _earlier_rows(connection: Connection, run: int, batch: Sequence[Entry]) -> dict[tuple[int, object], list[Entry]]:
    """The rows that other runs have for the batch's sites, by site and list, the latest run first."""
    query = select(entries).where(entries.c.site_id.in_({row.site_id for row in batch}), entries.c.run_id != run)
    found = defaultdict(list)
    for row in connection.execute(query.order_by(ORIGINAL_RUN_ID.desc(), entries.c.position)):
        found[row.site_id, row.file or row.list].append(row)
    return found


def _take_earlier_version(row: Entry, earlier: list[Entry]) -> Entry | None:
    """Find the earlier version of this row among those of its site, and remove it from `earlier`."""
    choices = [each for each in earlier if each.id == row.id]
    if not choices and has_escapes(row.id):
        unmatched = [each for each in earlier if each.state != REPLACED and not each.id.isascii()]
        choices = [each for each in unmatched if could_be(row.id, each.id)] or unmatched
    if not choices:
        return None
    earlier.remove(best := next((each for each in choices if could_be(row.category, each.category)), choices[0]))
    return best


def _restored(row: Entry, stored: Entry) -> dict[str, Any]:
    def value(text: str, earlier: str | None) -> str:
        return earlier if earlier and could_be(text, earlier) else text

    category = value(row.category, stored.category)
    columns = {name: value(text, stored_cell(name, stored.other_columns)) for name, text in row.other_columns.items()}
    return {
        "id": value(row.id, stored.id),
        "category": category,
        "category_key": category_key(category),
        "other_columns": columns,
    }
