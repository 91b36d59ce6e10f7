"""Copying a whole database into an empty one, such as SQLite into PostgreSQL."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, Table, func, select

from storage.database import Database
from storage.errors import StoreError
from storage.permissions import PRIVATE, copy_permissions, create_private, narrow
from storage.schema.tables import metadata, sites
from storage.search import index
from storage.store import Store
from storage.version import prepare

BATCH = 500


@contextmanager
def open_target(db: str, source: Database) -> Iterator[Database]:
    """The database to copy into. A new file is private until it is closed, and then gets the source file's mode."""
    with Store(Database(db, create=True)) as target:
        path = target.database.path
        new_file = path if path and not path.exists() else None
        if new_file:
            create_private(new_file)  # SQLite gives its side files the same mode
        prepare(target.database)
        yield target.database
    if new_file and source.path:
        copy_permissions(source.path, new_file, at_least=PRIVATE)


def copy_database(source: Database, target: Database) -> int:
    """Copy one moment of the source, in one transaction; return the number of sites."""
    with source.read() as reading, target.write(lock="entries") as writing:
        tables = metadata.tables.values()
        if any(writing.execute(select(1).select_from(table).limit(1)).first() for table in tables):
            raise StoreError(f"The database {target.name} is not empty, so nothing was copied.")
        if target.path:
            for suffix in ("", "-wal", "-shm"):
                if (file := Path(f"{target.path}{suffix}")).exists():
                    narrow(file, source.path)
        for table in tables:
            rows = reading.execute(select(table), execution_options={"yield_per": BATCH})
            for batch in rows.mappings().partitions(BATCH):
                writing.execute(table.insert(), [dict(row) for row in batch])
            if not target.is_sqlite and table.autoincrement_column is not None:
                _continue_numbering(writing, table)
        index.add_all(reading, writing)
        if not target.is_sqlite:
            writing.exec_driver_sql(f"ANALYZE {', '.join(metadata.tables)}")
        return writing.execute(select(func.count()).select_from(sites)).scalar_one()


def _continue_numbering(connection: Connection, table: Table) -> None:
    sequence = func.pg_get_serial_sequence(table.name, "id")
    connection.execute(select(func.setval(sequence, func.coalesce(func.max(table.c.id), 0) + 1, False)))
