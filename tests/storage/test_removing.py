"""What `remove` leaves in the database's files."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import event

from sitegist import Library
from storage import Store, erasing
from storage.records import Listing
from tests.crawl.running import QUICK
from tests.crawl.web import linked_pages, page
from tests.queue.commands import Gate, eventually
from tests.storage.sample import begin, crawl, good_result, listing
from tests.storage.sample import page as fetched

on_sqlite = pytest.mark.parametrize("db", ["sqlite"], indirect=True)
HOST = "quagga.example"
TRACES = ["quagga", "xylograph", "zugzwang", "jorvik", "kvetch"]


def traces(db, words=TRACES):
    """Call this with no connection open in this process, as closing a file drops the process's locks on it."""
    files = [path for path in Path(db).parent.glob(f"{Path(db).name}*") if path.is_file()]
    return [word for word in words if any(word.encode() in path.read_bytes().lower() for path in files)]


@pytest.fixture
def filled(sitegist):
    """A site that was crawled twice, by a SQLite that leaves deleted bytes where they are, and one that stays."""
    with Store.open(sitegist.db) as store:
        event.listen(store.database.engine, "checkout", lambda driver, *_: driver.execute("PRAGMA secure_delete = 0"))
        store.runs.finish(begin(store, Listing(0, "q", "http://[", None, "a.csv", columns={"owner": "Jorvik"}))[0])
        for word, times in (("xylograph", 3000), ("zugzwang", 1)):
            result = good_result(HOST, [f"kvetch {word}"], [f"A {word} is for sale. " * times])
            crawl(store, HOST, result, id="q", list="a.csv", columns={"owner": "Jorvik"})
            crawl(store, "stays.example")
    assert traces(sitegist.db) == TRACES
    return sitegist


@on_sqlite
def test_no_byte_of_the_site_is_left_and_the_others_are_whole(filled):
    before = filled.json("search", "rope")
    filled.call("remove", HOST)
    assert traces(filled.db) == []
    assert filled.json("search", "rope") == before != []


@on_sqlite
def test_nothing_is_left_while_a_crawl_is_open_and_the_crawl_goes_on(filled, web):
    server = web.site(linked_pages(3))
    server.routes["/p2"] = gate = Gate(server.routes["/p2"])
    crawling = filled.start("run", server.url, *QUICK, "--timeout", "600")
    eventually(lambda: gate.requests)
    filled.call("remove", HOST)
    assert Path(f"{filled.db}-wal").exists() and traces(filled.db) == []
    gate.is_open = True
    assert filled.finish(crawling).exit_status == 0
    assert filled.json("show", server.url)["pages"] == 3


@on_sqlite
def test_what_a_reader_keeps_in_the_file_is_reported_and_can_be_erased_later(filled, monkeypatch):
    monkeypatch.setattr(erasing, "READER_WAIT_SECONDS", 0)
    with closing(sqlite3.connect(f"file:{filled.db}?mode=ro", uri=True)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM sites").fetchall()
        said = filled.call("remove", HOST, status=3).stderr
    assert "Removed" in said and "still reading" in said and "--leftovers" in said
    assert traces(filled.db)
    filled.call("remove", "--leftovers")
    assert traces(filled.db) == []


@on_sqlite
def test_sites_may_be_removed_while_they_are_listed(filled):
    left = []
    with Library(filled.db) as library:
        for row in library.sites():
            if row.id == "q":
                library.remove(row.id, on_left=left.append)
    assert left == traces(filled.db) == []


def test_the_records_of_runs_lose_the_address_and_a_schedule_that_has_it_is_named(sitegist, web):
    port = web.site({"/": page("home")}).port
    gone, stays = f"quagga.test:{web.site().port}", f"http://stays.test:{port}/"
    sitegist.call("schedule", "add", "job", f"http://{gone}/", stays, "--cron", "@yearly", "--now", *QUICK)
    sitegist.run("run", f"http://WWW.{gone.upper()}/index.html", stays, *QUICK)
    sitegist.sql(
        "INSERT INTO schedule_runs (name, due_at, started_at, outcome, message) VALUES "
        f"('job', '2001-01-01 00:00:00', '2001-01-01 00:00:00', 'partial', '1 of 2; http://{gone}/: moved to quaggas')"
    )
    assert "schedule job still holds" in sitegist.call("remove", gone, status=3).stderr
    assert sitegist.json("schedule", "history")[0]["message"] == "1 of 2; (removed)"
    assert sitegist.json("status")["runs"][0]["targets"] == f"(removed) {stays}"


def test_a_site_on_the_same_host_keeps_its_label(sitegist, store):
    for name in ("host.example/ann", "host.example/bob"):
        crawl(store, name)
    store.runs.begin("key", "host.example/ann/ https://host.example/bob/ host.example.warc.gz")
    sitegist.call("remove", "host.example/ann")
    assert sitegist.json("status")["runs"][0]["targets"] == "(removed) https://host.example/bob/ (removed)"


@on_sqlite
def test_a_site_that_left_its_list_during_a_stopped_run_can_be_removed(sitegist):
    with Store.open(sitegist.db) as store:
        run, [site] = begin(store, listing(0, HOST), key="key")
        store.crawls.save(run, [(site, [fetched(f"https://{HOST}/")])])
        begin(store, listing(0, "stays.example"), key="key")
    sitegist.call("remove", HOST)
    assert traces(sitegist.db) == []


@pytest.mark.parametrize("db", ["postgres"], indirect=True)
def test_postgres_keeps_the_address_in_neither_the_queue_nor_its_statistics(sitegist):
    sitegist.call("enqueue", "quagga.test", "stays.test", "too.test")
    sitegist.sql("ANALYZE")
    kept = "SELECT 1 FROM {} t WHERE CAST(t AS text) LIKE '%quagga%'"
    places = ["pg_stats", "procrastinate_jobs", "runs"]
    assert all(sitegist.sql(kept.format(place)) for place in places)
    assert "VACUUM FULL" in sitegist.call("remove", "quagga.test").stderr
    assert [place for place in places if sitegist.sql(kept.format(place))] == []
    assert sitegist.json("status")["queue"]["waiting"] == 2


@on_sqlite
@pytest.mark.parametrize("arguments", [[], ["--leftovers", HOST]])
def test_either_sites_or_leftovers_are_named(sitegist, arguments):
    sitegist.call("remove", *arguments, status=2)
