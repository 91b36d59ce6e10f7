"""Transactions on SQLite and PostgreSQL. The drivers' errors become a one-line `StoreError`."""

import sqlite3
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from sqlalchemy import Connection, Insert, Table, func, select
from sqlalchemy.exc import DBAPIError, OperationalError

from storage import engines
from storage.engines import display_name, make_engine
from storage.errors import OutageError, StoreError

_LOCK_WAIT_SECONDS_PER_GB = 60  # more for a large file, which `remove` takes a while to rewrite
_SQLITE_CAUSES = {
    sqlite3.SQLITE_BUSY: f"another program has kept it locked for {engines.LOCK_WAIT_SECONDS} seconds or more",
    sqlite3.SQLITE_CANTOPEN: "the file cannot be opened",
    sqlite3.SQLITE_CORRUPT: "the file is damaged",
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "reading or writing failed; the disk may be full",
    sqlite3.SQLITE_NOTADB: "the file is not a SQLite database",
    sqlite3.SQLITE_READONLY: "it is read-only for this account",
}
# PostgreSQL's codes for: a lost connection, a deadlock, a full disk, too many connections, a shutdown, a standby.
_OUTAGES = ("08", "40", "53100", "53300", "57P", "25006")


class Database:
    def __init__(self, db: str, *, create: bool) -> None:
        self.name = display_name(db)
        self.may_create = create
        self.engine = make_engine(db, create=create)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        self.path = Path(self.engine.url.database or "") if self.is_sqlite else None
        self._upserts: dict[tuple[str, bool], Insert] = {}
        self._reads = 0
        self._after_reads: Callable[[], None] | None = None
        self._reads_lock = threading.RLock()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A read transaction on one snapshot of the database. It blocks no writer."""
        with self._counted_as_read(), self.connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def write(self, lock: str = "") -> Iterator[Connection]:
        """A write transaction. On SQLite it excludes all other writers; on PostgreSQL, those with the same `lock`."""
        with self.connect() as connection:
            if self.is_sqlite:
                self.execute_when_free(connection, "BEGIN IMMEDIATE")
            elif lock:
                connection.execute(select(func.pg_advisory_xact_lock(zlib.crc32(lock.encode()))))
            yield connection
            connection.commit()

    def enable_wal(self) -> None:
        """Put a SQLite file in WAL mode. A new file is not, and nor is a backup made by VACUUM INTO or from a dump."""
        if self.is_sqlite:
            with self.connect() as connection:
                self.execute_when_free(connection, "PRAGMA journal_mode = WAL")

    def execute_when_free(self, connection: Connection, statement: str) -> None:
        """Run a statement that needs SQLite's write lock. SQLite itself does not wait for it in every case."""
        began = time.monotonic()
        while True:
            try:
                connection.exec_driver_sql(statement).close()
                return
            except DBAPIError as error:
                if _sqlite_code(error) != sqlite3.SQLITE_BUSY:
                    raise
                gigabytes = self.path.stat().st_size / 1e9 if self.path else 0
                if time.monotonic() - began > engines.LOCK_WAIT_SECONDS + gigabytes * _LOCK_WAIT_SECONDS_PER_GB:
                    raise
                time.sleep(0.01)

    def after_reads(self, action: Callable[[], None]) -> None:
        """Call `action` as soon as no read transaction is open. Only the latest pending action is kept."""
        with self._reads_lock:
            if self._reads:
                self._after_reads = action
                return
        action()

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

    @contextmanager
    def _counted_as_read(self) -> Iterator[None]:
        with self._reads_lock:
            self._reads += 1
        try:
            yield
        finally:
            with self._reads_lock:
                self._reads -= 1
                action, self._after_reads = self._after_reads, None
            if action:
                self.after_reads(action)

    def error(self, cause: str, kind: type[StoreError] = StoreError) -> StoreError:
        first_line = cause.strip().partition("\n")[0]
        return kind(f"Cannot use the database {self.name}: {first_line.rstrip('.')}.")


def _sqlite_code(error: DBAPIError) -> int:
    return getattr(error.orig, "sqlite_errorcode", 0) & 0xFF  # the higher bits give details


def _is_outage(error: DBAPIError) -> bool:
    if code := getattr(error.orig, "sqlstate", None):
        return bool(code.startswith(_OUTAGES))
    return isinstance(error, OperationalError)  # the server gave no answer at all
