"""From what the user gave as `--db` to a configured engine."""

import os
import re
import sqlite3
import time
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from sqlalchemy import Engine, QueuePool, create_engine, make_url
from sqlalchemy.exc import ArgumentError

from storage.errors import StoreError

LOCK_WAIT_SECONDS = 120
_URL = re.compile(r"[A-Za-z][\w+]+://")
_MISTYPED_URL = re.compile(r"\s*postgres[\w+]*:|\s*(host|dbname|user|password)\s*=", re.IGNORECASE)
_JSON: dict[str, Any] = {
    "json_serializer": lambda value: msgspec.json.encode(value).decode(),
    "json_deserializer": msgspec.json.decode,
}


def display_name(db: str) -> str:
    """The path, or the URL without its login and parameters, either of which may hold a password."""
    if not (scheme := _URL.match(db)):
        return re.sub(r"(?i)(password\s*=).*|:[^:\\]*@", r"\1***", db)
    rest = re.sub(r"(?is)[?&]\w*password=.*", "", db[scheme.end() :])
    return scheme.group() + rest.rpartition("@")[2].partition("?")[0]


def make_engine(db: str, *, create: bool) -> Engine:
    if not _URL.match(db):
        if _MISTYPED_URL.match(db):
            raise StoreError(f"{display_name(db)} is neither a file nor a URL such as postgresql://host/name.")
        return _sqlite_engine(Path(db).expanduser(), create)
    try:
        url = make_url(db)
    except (ArgumentError, ValueError):
        raise StoreError(f"The database URL {display_name(db)} is malformed.") from None
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return _sqlite_engine(Path(str(url.database)), create)
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise StoreError(f"Cannot use {display_name(db)}: give the path of a SQLite file or a postgresql:// URL.")
    if "@" in f"{url.host}{url.database}":
        raise StoreError(f"The database URL {display_name(db)} is malformed: write an @ in its password as %40.")
    try:
        url = url.set(
            drivername="postgresql+psycopg", query={"connect_timeout": "10", "client_encoding": "utf8", **url.query}
        )
        return create_engine(url, pool_pre_ping=True, hide_parameters=True, **_JSON)
    except ImportError:
        raise StoreError("PostgreSQL needs an extra: pip install 'sitegist[postgres]'") from None


def _sqlite_engine(path: Path, create: bool) -> Engine:
    if path.is_dir():
        raise StoreError(f"The database {path} is a folder; give the path of a file.")
    if not create and not path.exists():
        raise StoreError(f"There is no database at {path}. `sitegist run` makes one; --db names another.")
    if not path.parent.is_dir():
        raise StoreError(f"Cannot create the database {path}: there is no folder {path.parent}.")
    real = path.resolve()
    writable = _may_write(real.parent) and (not real.exists() or _may_write(real))
    if create and not writable:
        raise StoreError(f"Cannot write to the database {path}: the file or its folder is read-only.")
    if writable:
        mode = "mode=rwc" if create else "mode=rw"
    else:
        # Reading in WAL mode needs side files. If no writer has made them, we cannot either, and need not.
        mode = "mode=ro" if Path(f"{real}-wal").exists() else "immutable=1"
    connect = partial(_connect, f"{real.as_uri()}?{mode}", create)
    return create_engine("sqlite://", creator=connect, poolclass=QueuePool, hide_parameters=True, **_JSON)


def _may_write(path: Path) -> bool:
    return os.access(path, os.W_OK, effective_ids=os.access in os.supports_effective_ids)


def _connect(uri: str, create: bool) -> sqlite3.Connection:
    # `Database` begins transactions itself, so the driver's own handling is off.
    connection = sqlite3.connect(uri, LOCK_WAIT_SECONDS, uri=True, isolation_level=None, check_same_thread=False)
    if create and not connection.execute("SELECT 1 FROM sqlite_master").fetchall():
        connection.execute("PRAGMA page_size = 2048")  # most rows are a few kilobytes, and fill larger pages badly
        _switch_to_wal(connection)
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute(f"PRAGMA journal_size_limit = {16 << 20}")
    return connection


def _switch_to_wal(connection: sqlite3.Connection) -> None:
    """SQLite does not wait for this lock by itself when two processes ask at once."""
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL").fetchall()
            return
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
