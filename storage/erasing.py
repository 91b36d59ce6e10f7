"""Erasing what a removed site leaves behind: its address in labels and messages, and its bytes in the files."""

import time
from collections.abc import Callable

from sqlalchemy import Connection, select, update

from storage.database import Database
from storage.engines import LOCK_WAIT_SECONDS
from storage.queue import JOBS, has_queue
from storage.schema.tables import metadata, runs, schedule_runs, sites
from storage.schema.types import text_digest
from storage.search import index

READER_WAIT_SECONDS = 10
_TRY_SECONDS = 0.2  # a checkpoint keeps writers out while it waits for readers


def erase_deleted(database: Database) -> None:
    """Raises `StoreError` if bytes of deleted rows may be left in a SQLite file or its log.

    `PRAGMA secure_delete` would not do: it reaches neither what was deleted without it nor the search index's terms.
    """
    if not database.is_sqlite:
        with database.write() as connection:  # the planner's statistics quote sample values
            tables = [*metadata.tables, "search_index", *([JOBS] if has_queue(connection) else [])]
            connection.exec_driver_sql(f"ANALYZE {', '.join(tables)}")
        return
    with database.write() as connection:
        index.rebuild_fts5(connection)
    with database.connect() as connection:
        _empty_log(connection, 0)  # or the disk must hold the new index and the new file there together
        database.execute_when_free(connection, "VACUUM")
        if not _empty_log(connection, READER_WAIT_SECONDS):
            raise database.error("another program is still reading it as it was before")


def _empty_log(connection: Connection, seconds: float) -> bool:
    """Move the write-ahead log into the file and cut it to nothing. A reader of an earlier state prevents that."""
    deadline = time.monotonic() + seconds
    connection.exec_driver_sql(f"PRAGMA busy_timeout = {int(1000 * _TRY_SECONDS)}")
    try:
        while connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one().busy:
            if time.monotonic() > deadline:
                return False
            time.sleep(_TRY_SECONDS)
        return True
    finally:
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {int(1000 * LOCK_WAIT_SECONDS)}")


def site_with_key(database: Database, key: str) -> int | None:
    with database.read() as connection:
        return connection.execute(select(sites.c.id).filter_by(key_digest=text_digest(key))).scalar()


def rewrite_mentions(database: Database, label: Callable[[str], str], message: Callable[[str], str]) -> None:
    """Pass every run's label and every message of a schedule's history through these functions."""
    changes = []
    with database.read() as connection:
        for column, edit in ((runs.c.label, label), (schedule_runs.c.message, message)):
            for number, old in connection.execute(select(column.table.c.id, column)).all():
                if (new := edit(old)) != old:
                    changes.append(update(column.table).filter_by(id=number).values({column: new}))
    with database.write() as connection:
        for change in changes:
            connection.execute(change)
