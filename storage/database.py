"""Transactions, with the drivers' errors turned into plain lines."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from sqlalchemy import Connection, Insert, Table, func, select
from sqlalchemy.exc import DBAPIError

from storage.engines import LOCK_WAIT_SECONDS, display_name, make_engine
from storage.errors import StoreError

_SQLITE_CAUSES = {
    sqlite3.SQLITE_BUSY: f"another program has kept it locked for {LOCK_WAIT_SECONDS} seconds",
    sqlite3.SQLITE_CANTOPEN: "the file cannot be opened",
    sqlite3.SQLITE_CORRUPT: "the file is damaged",
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "reading or writing failed; the disk may be full",
    sqlite3.SQLITE_NOTADB: "the file is not a SQLite database",
    sqlite3.SQLITE_READONLY: "it is read-only",
}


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

    def insert(self, table: Table) -> Any:
        """An INSERT with the `on_conflict_` methods, which the two databases spell alike."""
        return import_module(f"sqlalchemy.dialects.{self.engine.dialect.name}").insert(table)

    def upsert(self, table: Table, *, replace: bool) -> Insert:
        """An INSERT that replaces a row already there, or else leaves it."""
        if (table.name, replace) not in self._upserts:
            insert = self.insert(table)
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
            code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
            cause = _SQLITE_CAUSES.get(code) or str(error.orig).partition("\n")[0].rstrip(".")
            raise StoreError(f"Cannot use the database {self.name}: {cause}.") from None
