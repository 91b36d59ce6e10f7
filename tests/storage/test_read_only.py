"""An account that may read a SQLite file, and may write neither to it nor to its folder."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from storage import Store, StoreError, engines, rows
from tests.storage.sample import crawl

HOSTS = [f"s{number}.example" for number in range(6)]
RELEASED = Path(__file__).parents[1] / "install/databases/0.1.0.db"


@pytest.fixture
def reader(sqlite_db, monkeypatch):
    with Store.open(sqlite_db) as store:
        for host in HOSTS:
            crawl(store, host)
    monkeypatch.setattr(rows, "BATCH", 2)
    with monkeypatch.context() as patch:
        patch.setattr(engines, "_may_write", lambda path: False)
        return Store.open(sqlite_db, create=False)


@pytest.fixture
def as_reader(tmp_path):
    """Runs a command with no right to write to the test's folder."""
    powerless = []
    if os.name != "posix":
        pytest.skip("needs POSIX permissions")
    if os.geteuid() == 0:
        if not shutil.which("setpriv"):
            pytest.skip("root may write anywhere without setpriv")
        powerless = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"]

    def run(*arguments):
        for path in tmp_path.iterdir():
            path.chmod(path.stat().st_mode & 0o444)
        tmp_path.chmod(0o555)
        command = [*powerless, sys.executable, "-m", "sitegist", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True)

    yield run
    tmp_path.chmod(0o700)


def test_a_read_that_a_writer_overtakes_is_refused_and_can_be_repeated(reader, sqlite_db):
    stream = reader.rows.all()
    assert next(stream).id == HOSTS[0]
    with Store.open(sqlite_db) as writer:
        writer.sites.remove(5)
    seen = []
    with pytest.raises(StoreError, match=r"another program wrote to it.*try again"):
        seen.extend(stream)
    assert [row.id for row in seen] == HOSTS[1:2]
    assert len(list(reader.rows.all())) == 5


def test_a_read_that_began_during_a_crawl_outlasts_it(reader, sqlite_db):
    with Store.open(sqlite_db) as writer:
        crawl(writer, "new.example")
        stream = reader.rows.all()
        first = next(stream)
        writer.sites.remove(5)
    assert [(row.id, len(row.phrases)) for row in (first, *stream)] == [(host, 2) for host in [*HOSTS, "new.example"]]


def test_a_file_that_is_half_written_outside_wal_mode_is_not_read(reader, sqlite_db, monkeypatch):
    monkeypatch.setattr(engines, "LOCK_WAIT_SECONDS", 0.05)
    monkeypatch.setattr(engines, "_may_write", lambda path: False)
    with closing(sqlite3.connect(sqlite_db, isolation_level=None)) as writer:
        writer.executescript("PRAGMA journal_mode = DELETE; PRAGMA cache_size = 1; BEGIN")
        writer.execute("UPDATE entries SET category = hex(zeroblob(50000))")
        with pytest.raises(StoreError, match="locked"):
            Store.open(sqlite_db, create=False)


def test_commands_read_beside_a_writer(as_reader, sqlite_db):
    with Store.open(sqlite_db) as writer:
        crawl(writer, "a.example")
        assert "rope ladders" in as_reader("export", "--db", sqlite_db).stdout


def test_side_files_that_cannot_be_read_are_named(as_reader, sqlite_db):
    with Store.open(sqlite_db) as writer:
        crawl(writer, "a.example")
        Path(f"{sqlite_db}-shm").chmod(0)
        assert "-wal and -shm" in as_reader("export", "--db", sqlite_db).stderr


def test_an_older_database_is_refused_until_it_is_upgraded(as_reader, sqlite_db):
    shutil.copy(RELEASED, sqlite_db)
    refusal = as_reader("export", "--db", sqlite_db)
    assert (refusal.returncode, refusal.stdout, refusal.stderr.count("\n")) == (1, "", 1)
    assert "read-only for this account" in refusal.stderr and "needs an upgrade" in refusal.stderr
    assert Path(sqlite_db).read_bytes() == RELEASED.read_bytes()
