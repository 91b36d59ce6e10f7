import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import event

from benchmarks.postgres import LOGIN
from storage import Store, StoreError, engines
from storage.database import Database
from storage.engines import display_name
from storage.records import Fetch
from tests.storage.sample import begin, crawl, listing, sql


def alter(db, statement):
    database = Database(db, create=True)
    with database.write() as connection:
        connection.exec_driver_sql(statement)
    database.engine.dispose()


def test_opening_imports_no_more_than_it_needs(sqlite_db):
    script = (
        "import sys, storage.records, storage.packing; assert 'sqlalchemy' not in sys.modules;"
        "[storage.Store.open(sys.argv[1]).close() for _ in 'ab']; assert 'alembic' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, sqlite_db], check=True)
    with closing(sqlite3.connect(sqlite_db)) as plain:
        assert plain.execute("PRAGMA journal_mode").fetchone() == ("wal",)


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("UPDATE sitegist_version SET version_num = '0950'", "schema 0950.*Upgrade sitegist"),
        ("ALTER TABLE fetches DROP COLUMN etag", "lacks the column fetches.etag"),
    ],
)
def test_a_schema_of_another_version_is_refused_before_any_work(store, db, statement, message):
    alter(db, statement)
    with pytest.raises(StoreError, match=message):
        Store.open(db)


def test_another_programs_file_is_refused_and_left_as_it_is(sqlite_db):
    with closing(sqlite3.connect(sqlite_db)) as other:
        other.execute("CREATE TABLE invoices (total)")
    before = Path(sqlite_db).read_bytes()
    with pytest.raises(StoreError, match="another program's"):
        Store.open(sqlite_db)
    assert Path(sqlite_db).read_bytes() == before


@pytest.mark.parametrize("content", [b"id,url\n1,a.example\n" * 20, b"a.example\n"])
def test_a_file_that_is_no_database_is_refused_and_left_as_it_is(sqlite_db, content):
    Path(sqlite_db).write_bytes(content)
    with pytest.raises(StoreError, match="not a SQLite database"):
        Store.open(sqlite_db)
    assert Path(sqlite_db).read_bytes() == content


def test_a_restored_backup_can_be_read_during_a_crawl(sqlite_db, tmp_path):
    Store.open(sqlite_db).close()
    with closing(sqlite3.connect(sqlite_db)) as original:
        original.execute("VACUUM INTO ?", [str(tmp_path / "backup.db")])
    with Store.open(tmp_path / "backup.db") as restored:
        assert sql(restored, "PRAGMA journal_mode") == [("wal",)]


def test_a_reader_with_no_right_to_write_sees_later_crawls(sqlite_db, monkeypatch):
    Store.open(sqlite_db).close()
    with monkeypatch.context() as patch:
        patch.setattr(engines, "_may_write", lambda path: False)
        reader = Store.open(sqlite_db, create=False)
    assert list(reader.rows.all()) == []
    with Store.open(sqlite_db) as writer:
        crawl(writer, "a.example")
    assert [row.id for row in reader.rows.all()] == ["a.example"]


def test_any_number_of_streams_may_be_left_open(store):
    crawl(store, "a.example")
    streams = [store.rows.all() for _ in range(20)]
    assert [next(stream).id for stream in streams] == ["a.example"] * 20


def test_a_damaged_file_is_named_as_such(sqlite_db):
    Store.open(sqlite_db).close()
    os.truncate(sqlite_db, 9000)
    with pytest.raises(StoreError, match="damaged"):
        Store.open(sqlite_db)


def test_a_full_disk_is_one_line_and_loses_nothing(sqlite_db):
    with Store.open(sqlite_db) as store:
        crawl(store, "a.example")
        run, [site] = begin(store, listing(0, "b.example"))
        event.listen(store.database.engine, "checkout", lambda driver, *_: driver.execute("PRAGMA max_page_count = 1"))
        with pytest.raises(StoreError, match=r"^Cannot use the database .*: the disk is full\.$"):
            store.crawls.save(run, [(site, [Fetch("https://b.example/", "ok", analysis=bytes(100_000))])])
        assert [row.status for row in store.rows.all()] == ["ok", "waiting"]


def test_a_lock_held_too_long_is_one_line(sqlite_db, monkeypatch):
    monkeypatch.setattr(engines, "LOCK_WAIT_SECONDS", 0.05)
    with Store.open(sqlite_db) as store, store.database.write(), pytest.raises(StoreError, match="locked"):
        store.runs.begin("key")


def test_reading_creates_nothing(tmp_path):
    with pytest.raises(StoreError, match="There is no database"):
        Store.open(tmp_path / "typo.db", create=False)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("name", "message"), [(".", "is a folder"), ("missing/sites.db", "there is no folder")])
def test_a_path_that_cannot_be_a_database_says_why(tmp_path, name, message):
    with pytest.raises(StoreError, match=message):
        Store.open(tmp_path / name)


@pytest.mark.parametrize("name", ["what? 100% #1.db", "Łódź.db", "a:b@c.db"])
def test_any_file_name_will_do(tmp_path, name):
    Store.open(tmp_path / name).close()
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_a_read_only_database_is_read_but_not_written():
    script = """
import os, sys, tempfile
from benchmarks.postgres import LOGIN
from storage import Store, StoreError
from tests.storage.sample import crawl
with tempfile.TemporaryDirectory() as folder:
    with Store.open(db := folder + "/sites.db") as store:
        crawl(store, "a.example")
    os.chmod(db, 0o444), os.chmod(folder, 0o555)
    user = os.geteuid()
    os.seteuid(user or 65534)  # root may write anywhere
    print(len(Store.open(db, create=False).rows.find("a.example").phrases))
    for write in (lambda: Store.open(db), lambda: Store.open(db, create=False).sites.remove(1)):
        try:
            write()
        except StoreError as error:
            print("read-only" in str(error))
    os.seteuid(user)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.stdout.split() == ["2", "True", "True"], done.stderr


@pytest.mark.parametrize(
    "db",
    [
        "mysql://ann:s3cret@127.0.0.1/db",
        "postgresql://ann:p@s3cret@127.0.0.1/db",
        "postgresql://ann:p@127.0.0.1?s3cret@127.0.0.1/db",
        "postgresql://ann:s3cret@127.0.0.1:port/db",
        "sqlite:sites.db",
        ":memory:",
        "postgresql:/ann:s3cret@127.0.0.1/db",
        "host=127.0.0.1 password=s3cret",
    ],
)
def test_an_unusable_url_is_refused_without_its_password(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(StoreError) as refusal:
        Store.open(db)
    assert "s3cret" not in str(refusal.value)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("url", ["ann:a/b?c#d@db.example/sites", "db.example/sites?user=ann&password=a@b"])
def test_a_databases_name_has_no_login(url):
    assert display_name(f"postgresql://{url}") == "postgresql://db.example/sites"


def test_a_refused_login_is_one_line_without_the_password(postgres_db):
    with pytest.raises(StoreError, match="authentication failed") as refusal:
        Store.open(postgres_db.replace(LOGIN, "keeper:mistyped"))
    assert "mistyped" not in str(refusal.value)
    assert "\n" not in str(refusal.value)
