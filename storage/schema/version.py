"""Bringing a database to the current schema when it is opened."""

from pathlib import Path

from sqlalchemy import Column, Connection, MetaData, String, Table, inspect, select

from storage.database import Database
from storage.errors import StoreError
from storage.schema.tables import metadata
from storage.schema.views import create_search_index, create_views, drop_views

REVISION = "0001"  # of the newest migration
MIGRATIONS = Path(__file__).with_name("migrations")

version = Table("sitegist_version", MetaData(), Column("version_num", String(32), primary_key=True))


def prepare(database: Database) -> None:
    """Create or upgrade the schema if need be, and refuse a database that is not ours."""
    with database.read() as connection:
        revision = _revision(connection, database)
    if revision is None and not database.may_create:
        raise StoreError(f"The database {database.name} holds no crawls yet. `sitegist run` fills it.")
    if revision != REVISION:
        with database.write(lock="schema") as connection:
            revision = _revision(connection, database)  # another process may have been quicker
            if revision is None:
                _create(connection)
            elif revision != REVISION:
                upgrade(connection)
    with database.read() as connection:
        _check_columns(connection, database)


def upgrade(connection: Connection) -> None:
    """Run the migrations that are due. Views hold no data, so they are simply made again."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    drop_views(connection)
    command.upgrade(config, "head")
    create_views(connection)


def _create(connection: Connection) -> None:
    """What the migrations would build, without the wait for Alembic's import. A test keeps the two alike."""
    metadata.create_all(connection, checkfirst=False)
    create_search_index(connection)
    create_views(connection)
    version.create(connection)
    connection.execute(version.insert().values(version_num=REVISION))


def _revision(connection: Connection, database: Database) -> str | None:
    tables = set(inspect(connection).get_table_names())
    if version.name not in tables:
        # A PostgreSQL database may be shared with other programs; a file is not.
        if tables if database.is_sqlite else tables & set(metadata.tables):
            raise StoreError(f"{database.name} is another program's database. Name a different one with --db.")
        return None
    revision = connection.scalar(select(version.c.version_num))
    if revision != REVISION and not any(path.name[:4] == revision for path in MIGRATIONS.glob("versions/*.py")):
        raise StoreError(
            f"The database {database.name} has schema {revision}, which this sitegist (schema {REVISION}) does not "
            "know. Upgrade sitegist, or name a different database with --db."
        )
    return str(revision)


def _check_columns(connection: Connection, database: Database) -> None:
    if database.is_sqlite:
        query = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'"
    else:
        query = "SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = current_schema()"
    found = {f"{table}.{column}" for table, column in connection.exec_driver_sql(query)}
    for table in metadata.tables.values():
        for column in table.columns:
            if f"{table.name}.{column.name}" not in found:
                raise StoreError(
                    f"The database {database.name} lacks the column {table.name}.{column.name}, so it was not written "
                    "by this version of sitegist. Name a different one with --db."
                )
