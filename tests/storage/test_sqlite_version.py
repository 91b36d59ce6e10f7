"""A SQLite library that cannot run our SQL."""

import sqlite3

import pytest

from storage import sqlite_version

pytestmark = pytest.mark.parametrize("db", ["sqlite"], indirect=True)


@pytest.mark.parametrize("command", [["status"], ["schedule", "add", "job", "osier.test", "--cron", "@daily"]])
def test_an_old_library_is_refused_before_any_file_is_made(sitegist, monkeypatch, command):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 29, 0))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.29.0")
    refusal = sitegist.call(*command, status=1).stderr
    assert "needs SQLite 3.30 or later" in refusal and "has SQLite 3.29.0" in refusal
    assert list(sitegist.folder.iterdir()) == []


def test_a_missing_extension_is_named(sitegist, monkeypatch):
    monkeypatch.setitem(sqlite_version._EXTENSIONS, "FTS5", "CREATE VIRTUAL TABLE trial USING absent(text)")
    monkeypatch.setattr(sqlite_version, "_missing_extensions", sqlite_version._missing_extensions.__wrapped__)
    assert "without FTS5." in sitegist.call("status", status=1).stderr
