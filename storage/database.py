"""Transactions, with the drivers' errors turned into plain lines."""

import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from sqlalchemy import Connection, Insert, Table, func, select
from sqlalchemy.exc import DBAPIError, OperationalError

from storage.engines import LOCK_WAIT_SECONDS, display_name, make_engine
from storage.errors import OutageError, StoreError

_SQLITE_CAUSES = {
    sqlite3.SQLITE_BUSY: f"another program has kept it locked for {LOCK_WAIT_SECONDS} seconds",
    sqlite3.SQLITE_CANTOPEN: "the file cannot be opened",
    sqlite3.SQLITE_CORRUPT: "the file is damaged",
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "reading or writing failed; the disk may be full",
    sqlite3.SQLITE_NOTADB: "the file is not a SQLite database",
    sqlite3.SQLITE_READONLY: "it is read-only",
}
# PostgreSQL's codes for: a lost connection, a deadlock, a full disk, too many connections, a shutdown, a standby.
_OUTAGES = ("08", "40", "53100", "53300", "57P", "25006")


class Database:
    def __init__(self, db: str, *, create: bool) -> None:
        self.name = display_name(db)
        self.may_create = create
        self.engine = make_engine(db, create=create)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        self._upserts: dict[tuple[str, bool], Insert] = {}

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One unchanging view of the database. It blocks no writer."""
        with self.connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def write(self, lock: str = "") -> Iterator[Connection]:
        """All or nothing. On SQLite all writers take turns; on PostgreSQL, those that name the same lock."""
        with self.connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            elif lock:
                connection.execute(select(func.pg_advisory_xact_lock(zlib.crc32(lock.encode()))))
            yield connection
            connection.commit()

    def let_readers_in(self) -> None:
        """Put a SQLite file in WAL mode. A new file is not, and nor is a backup made by VACUUM INTO or from a dump."""
        if not self.is_sqlite:
            return
        deadline = time.monotonic() + LOCK_WAIT_SECONDS
        with self.connect() as connection:
            while True:
                try:
                    connection.exec_driver_sql("PRAGMA journal_mode = WAL").all()
                    return
                except DBAPIError as error:  # SQLite does not wait for this lock when two processes ask at once
                    if _sqlite_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                        raise
                    time.sleep(0.01)

    def upsert(self, table: Table, *, replace: bool) -> Insert:
        """An INSERT that replaces a row already there, or else leaves it."""
        if (table.name, replace) not in self._upserts:
            insert = import_module(f"sqlalchemy.dialects.{self.engine.dialect.name}").insert(table)
            others = {column.name: insert.excluded[column.name] for column in table.c if not column.primary_key}
            self._upserts[table.name, replace] = (
                insert.on_conflict_do_update(index_elements=table.primary_key, set_=others)
                if replace
                else insert.on_conflict_do_nothing()
            )
        return self._upserts[table.name, replace]

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            cause = _SQLITE_CAUSES.get(_sqlite_code(error)) or str(error.orig)
            raise self.error(cause, OutageError if not self.is_sqlite and _is_outage(error) else StoreError) from None

    def error(self, cause: str, kind: type[StoreError] = StoreError) -> StoreError:
        first_line = cause.strip().partition("\n")[0]
        return kind(f"Cannot use the database {self.name}: {first_line.rstrip('.')}.")


def _sqlite_code(error: DBAPIError) -> int:
    return getattr(error.orig, "sqlite_errorcode", 0) & 0xFF  # the higher bits give details


def _is_outage(error: DBAPIError) -> bool:
    if code := getattr(error.orig, "sqlstate", None):
        return bool(code.startswith(_OUTAGES))
    return isinstance(error, OperationalError)  # the server gave no answer at all
