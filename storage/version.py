"""Bringing a database to the current schema when it is opened."""

from pathlib import Path

from sqlalchemy import Column, Connection, MetaData, String, Table, inspect, select

from storage.database import Database
from storage.errors import StoreError
from storage.schema.tables import create_tables, metadata
from storage.schema.views import define_views, detach_views

MIGRATIONS = Path(__file__).with_name("migrations")
REVISION = max(path.name[:4] for path in MIGRATIONS.glob("versions/[0-9]*.py"))  # that of the newest migration

version = Table("sitegist_version", MetaData(), Column("version_num", String(32), primary_key=True))

_COLUMNS = {
    "sqlite": "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.name IN {tables}",
    "postgresql": """SELECT relname, attname FROM pg_class t JOIN pg_attribute ON attrelid = t.oid
                     WHERE relname IN {tables} AND pg_table_is_visible(t.oid)""",
}


def prepare(database: Database) -> None:
    """Create or upgrade the schema if need be, and refuse a database that is not ours."""
    with database.read() as connection:
        revision = _revision(connection, database)
    if database.may_create:
        database.enable_wal()
    elif revision is None:
        raise StoreError(f"The database {database.name} holds no crawls yet. `sitegist run` fills it.")
    if revision != REVISION:
        try:
            _bring_up_to_date(database)
        except StoreError as error:
            if revision is None:
                raise
            raise StoreError(
                f"{error} It is from an earlier sitegist and needs an upgrade; nothing was changed. "
                "Any command run by an account that may write upgrades it."
            ) from None
    with database.read() as connection:
        _check_columns(connection, database)


def upgrade(connection: Connection) -> None:
    """Run the migrations that are due."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    detach_views(connection)
    command.upgrade(config, "head")
    define_views(connection)


def _bring_up_to_date(database: Database) -> None:
    with database.write(lock="schema") as connection:
        revision = _revision(connection, database)  # another process may have been quicker
        if revision is None:
            _create(connection, database)
        elif revision != REVISION:
            upgrade(connection)


def _create(connection: Connection, database: Database) -> None:
    """Build the schema directly, as Alembic is slow to import. A test checks that the migrations give the same."""
    if not database.is_sqlite and (encoding := connection.exec_driver_sql("SHOW server_encoding").scalar()) != "UTF8":
        raise StoreError(
            f"The database {database.name} is in {encoding}, which does not suit the text of all sites. "
            "Make one in UTF-8: createdb --encoding UTF8 --locale C --template template0 NAME"
        )
    create_tables(connection)
    define_views(connection)
    version.create(connection)
    connection.execute(version.insert().values(version_num=REVISION))


def _revision(connection: Connection, database: Database) -> str | None:
    tables = set(inspect(connection).get_table_names())
    if version.name not in tables:
        # A PostgreSQL database may be shared with other programs; a file is not.
        in_the_way = tables if database.is_sqlite else tables & set(metadata.tables)
        if in_the_way:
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
    query = _COLUMNS[connection.dialect.name].format(tables=tuple(metadata.tables))
    found = {f"{table}.{column}" for table, column in connection.exec_driver_sql(query)}
    for table in metadata.tables.values():
        for column in table.columns:
            if f"{table.name}.{column.name}" not in found:
                raise StoreError(
                    f"The database {database.name} lacks the column {table.name}.{column.name}, so it was not written "
                    "by this version of sitegist. Name a different one with --db."
                )
