"""Commands behind a real PgBouncer, which hands a server session to another client after each transaction."""

import pytest

from benchmarks.postgres import pgbouncer_program, running_pgbouncer
from storage import Store, StoreError
from storage.locks import try_lock
from tests.crawl.running import QUICK, wait_until
from tests.crawl.web import linked_pages
from tests.queue.commands import Gate
from tests.storage.sample import crawl, sql

pytestmark = pytest.mark.skipif(pgbouncer_program() is None, reason="no pgbouncer on PATH or in /usr/sbin")


@pytest.fixture
def db(postgres_db):
    with running_pgbouncer(postgres_db) as url:
        yield url


def test_a_lock_has_one_holder_and_is_then_free(store, db):
    with Store.open(db) as other:
        with try_lock(store.database, "job") as first, try_lock(other.database, "job") as second:
            assert (first, second) == (True, False)
            holder = "SELECT backend_xmin, backend_xid FROM pg_stat_activity JOIN pg_locks USING (pid)"
            assert sql(other, f"{holder} WHERE locktype = 'advisory'") == [(None, None)]  # or VACUUM would wait
        with try_lock(other.database, "job") as third:
            assert third


def test_a_second_scheduler_leaves_a_running_job_alone(sitegist, web):
    server = web.site(linked_pages(3))
    server.routes["/p2"] = gate = Gate(server.routes["/p2"])
    sitegist.call("schedule", "add", "job", server.url, "--cron", "@yearly", "--now", *QUICK, "--timeout", "600")
    first = sitegist.start("schedule", "run", "--once")
    wait_until(lambda: gate.requests)
    assert [run["outcome"] for run in sitegist.json("schedule", "history")] == ["running"]
    assert sitegist.run("schedule", "run", "--once").exit_status == 0
    gate.is_open = True
    assert sitegist.finish(first).exit_status == 0
    assert ([run["outcome"] for run in sitegist.json("schedule", "history")], gate.requests) == (["ok"], 1)


def test_workers_crawl_each_site_once_and_the_results_can_be_read_copied_and_removed(sitegist, web):
    servers = [web.site(linked_pages(3)) for _ in range(12)]
    sitegist.call("enqueue", *(server.url for server in servers), *QUICK)
    workers = [sitegist.start("worker", "--until-empty", "--workers", "1", "--open-sites", "3") for _ in range(2)]
    assert ["again" in sitegist.finish(worker).err for worker in workers] == [False, False]
    assert [server.paths.count("/") for server in servers] == [1] * 12
    assert [row["status"] for row in sitegist.json("export")] == ["ok"] * 12
    assert len(sitegist.json("search", "workshop")) == 12
    sitegist.call("remove", servers[0].url)
    assert "11 sites" in sitegist.call("copy", "copy.db").stderr


def test_a_schema_that_the_pooler_would_ignore_is_refused(postgres_db):
    with Store.open(postgres_db) as store:
        crawl(store, "public.example")
    with (
        running_pgbouncer(postgres_db, ignore_startup_parameters="options") as url,
        pytest.raises(StoreError, match="search_path"),
    ):
        Store.open(f"{url}?options=-csearch_path%3Dother")


def test_statement_mode_is_refused(postgres_db):
    with running_pgbouncer(postgres_db, pool_mode="statement") as url, pytest.raises(StoreError, match="pooling mode"):
        Store.open(url)
