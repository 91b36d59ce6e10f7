"""Copying a whole database into an empty one, such as SQLite into PostgreSQL."""

from sqlalchemy import Connection, Table, func, select

from storage import paragraphs
from storage.database import Database
from storage.errors import StoreError
from storage.schema.tables import metadata, sites
from storage.search import index

BATCH = 500


def copy_database(source: Database, target: Database) -> int:
    """Copy one moment of the source, in one transaction; return the number of sites."""
    with source.read() as reading, target.write(lock="entries") as writing:
        tables = metadata.tables.values()
        if any(writing.execute(select(1).select_from(table).limit(1)).first() for table in tables):
            raise StoreError(f"The database {target.name} is not empty, so nothing was copied.")
        for table in tables:
            rows = reading.execute(select(table), execution_options={"yield_per": BATCH})
            for batch in rows.mappings().partitions(BATCH):
                writing.execute(table.insert(), [dict(row) for row in batch])
            if not target.is_sqlite and table.autoincrement_column is not None:
                _continue_numbering(writing, table)
        summarised = select(sites.c.id, sites.c.summary).where(sites.c.crawled_at.is_not(None))
        for site, summary in reading.execute(summarised, execution_options={"yield_per": BATCH}):
            index.add(writing, site, summary, paragraphs.read(reading, site))
        if not target.is_sqlite:
            writing.exec_driver_sql(f"ANALYZE {', '.join(metadata.tables)}")
        return writing.execute(select(func.count()).select_from(sites)).scalar_one()


def _continue_numbering(connection: Connection, table: Table) -> None:
    sequence = func.pg_get_serial_sequence(table.name, "id")
    connection.execute(select(func.setval(sequence, func.coalesce(func.max(table.c.id), 0) + 1, False)))
