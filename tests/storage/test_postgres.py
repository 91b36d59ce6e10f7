"""Servers and databases that are set up differently."""

from uuid import uuid4

import pytest
from sqlalchemy import event

from storage import Store, StoreError
from storage.errors import OutageError
from storage.locks import try_lock
from storage.search.query import search
from tests.storage.sample import begin, crawl, listing, sql


def administer(db, statement):
    import psycopg

    with psycopg.connect(db, autocommit=True) as admin:
        admin.execute(statement)


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_a_database_that_is_not_in_utf_8_is_refused_before_any_work(postgres_server, encoding):
    name = f"test_{uuid4().hex}"
    administer(f"{postgres_server}/postgres", f"CREATE DATABASE {name} ENCODING '{encoding}' TEMPLATE template0")
    with pytest.raises(StoreError, match=f"is in {encoding}.*createdb"):
        Store.open(f"{postgres_server}/{name}")


def test_the_tables_are_found_anywhere_on_the_search_path(postgres_db):
    with Store.open(postgres_db) as store:
        crawl(store, "a.example")
    administer(postgres_db, "CREATE SCHEMA AUTHORIZATION current_user")  # it comes before public
    with Store.open(postgres_db) as store:
        assert len(search(store.database, "rope")) == 1


def test_two_schemas_share_neither_sites_nor_locks(postgres_db):
    administer(postgres_db, "CREATE SCHEMA one; CREATE SCHEMA two")
    one, two = (Store.open(f"{postgres_db}?options=-csearch_path%3D{schema}") for schema in ("one", "two"))
    with one, two, try_lock(one.database, "weekly") as first, try_lock(two.database, "weekly") as second:
        crawl(one, "a.example")
        assert (first, second) == (True, True)
        assert [len(search(store.database, "rope")) for store in (one, two)] == [1, 0]


def test_the_server_is_asked_to_notice_a_dead_machine_whose_locks_would_hold_up_others(postgres_db):
    with Store.open(postgres_db) as store:
        assert sql(store, "SHOW tcp_keepalives_idle") == [("30",)]


def test_a_long_list_is_run_again_in_time_that_does_not_grow_with_its_square(postgres_db):
    """With little memory, a plan that keeps a subquery's rows goes through them all for each row."""
    plans = []

    def explain(connection, cursor, statement, values, context, many):
        if statement.lstrip().startswith(("DELETE", "UPDATE")) and not many:
            plans.extend(line for (line,) in cursor.execute(f"EXPLAIN {statement}", values).fetchall())

    with Store.open(f"{postgres_db}?options=-cwork_mem%3D64kB") as store:
        run, _ = begin(store, *(listing(n, f"s{n}.example", file="/sites.csv") for n in range(5000)))
        administer(postgres_db, "ANALYZE")
        event.listen(store.database.engine, "before_cursor_execute", explain)
        store.runs.trim(run, 5000, ["/sites.csv"])
        store.runs.finish(run)
    assert plans
    assert [line for line in plans if "Materialize" in line and "rows=5000" in line] == []


def test_a_writer_sees_what_it_waited_for_whatever_the_servers_default(postgres_db):
    strict = f"{postgres_db}?options=-cdefault_transaction_isolation%3Dserializable"
    with Store.open(strict) as store, store.database.write() as connection:
        assert connection.exec_driver_sql("SHOW transaction_isolation").scalar() == "read committed"


@pytest.mark.parametrize(
    ("statement", "is_outage"),
    [
        ("SELECT pg_terminate_backend(pg_backend_pid())", True),
        ("DO $$ BEGIN RAISE disk_full; END $$", True),
        ("SELECT 1 / 0", False),
    ],
)
def test_an_outage_is_told_from_a_refusal_and_the_store_works_after_both(postgres_db, statement, is_outage):
    with Store.open(postgres_db) as store:
        with pytest.raises(StoreError) as failure:
            sql(store, statement)
        assert isinstance(failure.value, OutageError) == is_outage
        assert crawl(store, "a.example") == 1
