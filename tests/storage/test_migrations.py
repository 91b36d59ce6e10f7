"""The migrations build the schema, and a later release's will work: a trial one stands in for it."""

import multiprocessing
import re
import shutil
from pathlib import Path

import pytest
from sqlalchemy import inspect, select

from storage import Store, StoreError, version
from storage.database import Database
from storage.schema.tables import metadata
from storage.schema.views import views
from storage.search.query import search
from tests.storage.sample import crawl, sql

# On SQLite this copies a table that all the views read. On PostgreSQL it retypes a column that one of them reads.
TRIAL = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9999", "{previous}"

def upgrade():
    with op.batch_alter_table("sites", table_kwargs={{"sqlite_autoincrement": True}}) as sites:
        sites.alter_column("run_id", type_=sa.BigInteger)
        sites.add_column(sa.Column("upgrades", sa.Integer, server_default="0"))
    op.execute("UPDATE sites SET upgrades = upgrades + 1")
    {last_step}
"""


def write_trial(folder, last_step=""):
    migrations = shutil.copytree(version.MIGRATIONS, folder / "migrations")
    (migrations / "versions/9999_trial.py").write_text(TRIAL.format(previous=version.REVISION, last_step=last_step))
    return migrations


def open_as_a_later_release(db, migrations, start=None):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(version, "MIGRATIONS", migrations)
        patch.setattr(version, "REVISION", "9999")
        if start:
            start.wait(60)
        Store.open(db).close()


def contents(store):
    return {view: sorted(sql(store, f"SELECT * FROM {view}")) for view in [*views("sqlite"), "my_view"]}


@pytest.fixture
def used(store):
    """A database with a site, and a view of the user's own."""
    crawl(store, "a.example")
    with store.database.write() as connection:
        connection.exec_driver_sql("CREATE VIEW my_view AS SELECT id, summary FROM site_summaries")
    return store


def schema_of(db):
    """The columns of our tables, and what their SQL says besides."""
    with Store.open(db) as store, store.database.read() as connection:
        inspector = inspect(connection)
        columns = {
            (table, each["name"]): (str(each["type"]), each["nullable"], each["default"])
            for table in inspector.get_table_names()
            for each in inspector.get_columns(table)
        }
        keys = [inspector.get_pk_constraint(table)["constrained_columns"] for table in metadata.tables]
        if store.database.is_sqlite:
            found = sql(store, "SELECT name, sql FROM sqlite_master WHERE sql <> ''")
            rest = {name: re.findall("AUTOINCREMENT|WITHOUT ROWID|.* INDEX .*|USING .*", text) for name, text in found}
        else:
            indexes = "SELECT indexdef FROM pg_indexes WHERE schemaname = 'public' AND tablename <> 'sitegist_version'"
            rest = sorted(sql(store, indexes)), sql(store, "SELECT to_tsvector('sitegist', 'IT courses')")
        return columns, keys, rest


def test_the_migrations_build_the_same_schema_as_a_new_database(db):
    expected = schema_of(db)
    database = Database(db, create=True)
    if database.is_sqlite:
        Path(db).unlink()
    with Store(database), database.write() as connection:
        if not database.is_sqlite:
            connection.exec_driver_sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        version.upgrade(connection)
        assert connection.scalar(select(version.version)) == version.REVISION
    assert schema_of(db) == expected


def test_two_processes_that_open_an_older_database_upgrade_it_once_and_whole(used, db, tmp_path):
    before = contents(used)
    context = multiprocessing.get_context("spawn")
    arguments = db, write_trial(tmp_path), context.Barrier(2)
    openers = [context.Process(target=open_as_a_later_release, args=arguments) for _ in range(2)]
    for opener in openers:
        opener.start()
    for opener in openers:
        opener.join()
    assert [opener.exitcode for opener in openers] == [0, 0]
    assert sql(used, "SELECT upgrades FROM sites") == [(1,)]
    assert contents(used) == before
    crawl(used, "a.example")
    assert len(search(used.database, "rope")) == 1


def test_an_upgrade_that_fails_changes_nothing(used, db, tmp_path):
    before = contents(used), sql(used, "SELECT * FROM sites")
    with pytest.raises(StoreError, match="needs an upgrade; nothing was changed"):
        open_as_a_later_release(db, write_trial(tmp_path, 'op.execute("DELETE FROM no_such_table")'))
    with Store.open(db) as reopened:
        assert (contents(reopened), sql(reopened, "SELECT * FROM sites")) == before


@pytest.mark.parametrize("db", ["postgres"], indirect=True)
def test_an_upgrade_keeps_the_grants_on_the_views(used, db, tmp_path):
    with used.database.write() as connection:
        connection.exec_driver_sql("GRANT SELECT ON site_summaries TO pg_monitor")
    open_as_a_later_release(db, write_trial(tmp_path))
    assert sql(used, "SELECT has_table_privilege('pg_monitor', 'site_summaries', 'SELECT')") == [(True,)]
