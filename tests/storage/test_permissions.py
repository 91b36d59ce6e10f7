"""A file that copies or replaces another is never open to more accounts than that one."""

import os
from pathlib import Path

import pytest

from sitegist.atomic import atomic_write
from storage.search import index
from tests.storage.sample import crawl

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
on_sqlite = pytest.mark.parametrize("db", ["sqlite"], indirect=True)


def mode_of(path):
    return path.stat().st_mode & 0o777


@pytest.fixture(autouse=True)
def open_umask():
    before = os.umask(0)
    yield
    os.umask(before)


@pytest.fixture
def copy(sitegist, store, monkeypatch):
    """Copies a database of one site, and returns the modes of the target's files during the copy and after it."""
    crawl(store, "a.example")

    def copy():
        during, add_all = {}, index.add_all

        def look(*connections):
            during.update({path.name: mode_of(path) for path in sitegist.folder.glob("copy.db*")})
            add_all(*connections)

        monkeypatch.setattr(index, "add_all", look)
        sitegist.call("copy", "copy.db")
        assert len(during) == 3
        return set(during.values()), mode_of(sitegist.folder / "copy.db")

    return copy


@on_sqlite
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o664])
def test_a_copy_has_the_mode_of_its_source(copy, db, mode):
    Path(db).chmod(mode)
    assert copy() == ({0o600}, mode)


@pytest.mark.parametrize("db", ["postgres"], indirect=True)
def test_a_copy_of_postgres_is_private(copy):
    assert copy() == ({0o600}, 0o600)


@on_sqlite
def test_an_empty_target_is_narrowed_before_it_is_filled(copy, db, tmp_path):
    Path(db).chmod(0o600)
    (tmp_path / "copy.db").touch(0o666)
    assert copy() == ({0o600}, 0o600)


@on_sqlite
def test_a_copy_that_cannot_have_its_sources_group_gives_another_group_nothing(copy, db, monkeypatch):
    def refuse(*_):
        raise PermissionError

    if os.geteuid():
        pytest.skip("only root may give a file to any group")
    os.chown(db, -1, 4321)
    Path(db).chmod(0o640)
    monkeypatch.setattr(os, "chown", refuse)
    assert copy() == ({0o600}, 0o600)


@on_sqlite
def test_the_locks_of_a_private_database_are_private(sitegist, web):
    sitegist.call("schedule", "add", "job", web.refusing_url(), "--cron", "@yearly", "--now")
    Path(sitegist.db).chmod(0o600)
    sitegist.run("schedule", "run", "--once")
    folder = Path(f"{sitegist.db}-locks")
    assert [mode_of(path) for path in (folder, *folder.iterdir())] == [0o700, 0o600]


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o444])
def test_a_file_that_is_replaced_keeps_its_mode_and_its_draft_is_private(tmp_path, mode):
    (path := tmp_path / "index.html").touch(mode)
    with atomic_write(path) as draft:
        draft.write_text("new")
        assert mode_of(draft) == 0o600
    assert (path.read_text(), mode_of(path)) == ("new", mode)
