"""Making a SQLAlchemy engine from the value of `--db`."""

import logging
import os
import re
import sqlite3
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from sqlalchemy import URL, Engine, NullPool, QueuePool, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from storage import read_only
from storage.errors import StoreError
from storage.schema.types import as_json
from storage.sqlite_version import require_sqlite

LOCK_WAIT_SECONDS = 120
NEEDS_THE_EXTRA = 'PostgreSQL needs an extra. In the folder of sitegist, run: pip install ".[postgres]"'
_PAGE_BYTES = 2048  # most rows are a few kilobytes, and fill larger pages badly
_IDLE_LOG_BYTES = 16 << 20

# With these, a dead peer is noticed within a minute. By default, a dead client's locks would stay for two hours.
_KEEPALIVES = {"keepalives_idle": "30", "keepalives_interval": "10", "keepalives_count": "3"}
_POSTGRES_DEFAULTS = {"connect_timeout": "10", "client_encoding": "utf8", **_KEEPALIVES}

SERVER_PID = "SELECT pg_backend_pid()"

_URL = re.compile(r"[A-Za-z][\w+]+://")
_MISTYPED_URL = re.compile(r"\s*(postgres[\w+]*:|sqlite:|:memory:|(host|dbname|user|password)\s*=)", re.IGNORECASE)
_COMMON: dict[str, Any] = {
    "hide_parameters": True,
    "json_serializer": as_json,
    "json_deserializer": msgspec.json.decode,
}
_UNLIMITED = -1  # each stream of rows that a caller has left open holds a connection

logging.getLogger("psycopg").addHandler(logging.NullHandler())  # it would print a second line for some errors


def display_name(db: str) -> str:
    """The path, or the URL without its login and parameters, either of which may hold a password."""
    if not (scheme := _URL.match(db)):
        return re.sub(r"(?i)(password\s*=).*|:[^:\\]*@", r"\1***", db)
    if scheme.group().startswith("sqlite"):
        return db
    rest = re.sub(r"(?is)[?&]\w*password=.*", "", db[scheme.end() :])
    return scheme.group() + rest.rpartition("@")[2].partition("?")[0]


def make_engine(db: str, *, create: bool) -> Engine:
    name = display_name(db)
    if not _URL.match(db):
        if _MISTYPED_URL.match(db):
            raise StoreError(f"{name} is neither a file nor a URL such as postgresql://host/name.")
        return _sqlite_engine(db, create)
    try:
        url, shown = make_url(db), make_url(name)
    except (ArgumentError, ValueError):
        raise StoreError(f"The database URL {name} is malformed.") from None
    if url.get_backend_name() == "sqlite" and url.database and url.database != ":memory:":
        return _sqlite_engine(url.database, create)
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise StoreError(f"Cannot use {name}: give the path of a SQLite file or a postgresql:// URL.")
    if (url.host, url.database) != (shown.host, shown.database):  # part of the password would be taken for the host
        raise StoreError(f"The database URL {name} is malformed: write an @ in its login as %40.")
    return _postgres_engine(url)


def _postgres_engine(url: URL) -> Engine:
    url = url.set(drivername="postgresql+psycopg", query={**_POSTGRES_DEFAULTS, **url.query})
    try:
        # Our locks rely on this level, whatever the server's default is.
        engine = create_engine(
            url, isolation_level="READ COMMITTED", pool_pre_ping=True, max_overflow=_UNLIMITED, **_COMMON
        )
    except ImportError:
        raise StoreError(NEEDS_THE_EXTRA) from None
    event.listen(engine, "connect", _set_up_session)
    event.listen(engine, "connect", _check_search_path)
    return engine


def adapt_to_pooler(connection: Any, server_pid: int) -> bool:
    """Return whether the connection goes through a pooler such as PgBouncer, and if so stop preparing statements.

    A pooler announces a process id that is not the server's, and may give each transaction another session.
    """
    if connection.info.backend_pid == server_pid:
        return False
    connection.prepare_threshold = None
    return True


def _set_up_session(connection: Any, _: object) -> None:
    if not adapt_to_pooler(connection, connection.execute(SERVER_PID).fetchone()[0]):
        connection.execute(";".join(f"SET tcp_{name} = {value}" for name, value in _KEEPALIVES.items()))
    connection.commit()


def _check_search_path(connection: Any, _: object) -> None:
    """A pooler may drop a connection's options in silence, and we would then use the tables of another schema."""
    if "search_path" not in connection.info.options:
        return
    (source,) = connection.execute("SELECT source FROM pg_settings WHERE name = 'search_path'").fetchone()
    connection.commit()
    if source not in ("client", "session"):
        connection.close()
        raise StoreError(
            "The database's pooler ignores the search_path in the connection's options. Connect to PostgreSQL "
            "directly, or leave that option out and use ALTER ROLE NAME SET search_path = SCHEMA."
        )


def _sqlite_engine(typed: str, create: bool) -> Engine:
    require_sqlite()
    path = Path(os.path.expanduser(typed))  # noqa: PTH111 (Path's raises for an unknown user)
    if path.is_dir():
        raise StoreError(f"The database {path} is a folder; give the path of a file.")
    if not create and not path.exists():
        raise StoreError(f"There is no database at {path}. `sitegist run` makes one; --db names another.")
    if not path.parent.is_dir():
        raise StoreError(f"Cannot create the database {path}: there is no folder {path.parent}.")
    real = path.resolve()
    url = URL.create("sqlite", database=str(real))
    if _may_write(real.parent) and (not real.exists() or _may_write(real)):
        connect = partial(_connect, real, "mode=rwc" if create else "mode=rw")
        return create_engine(url, creator=connect, poolclass=QueuePool, max_overflow=_UNLIMITED, **_COMMON)
    if create:
        raise StoreError(f"Cannot write to the database {path}: the file or its folder is read-only.")
    connect = partial(read_only.connect, real, _uri(real), LOCK_WAIT_SECONDS)
    return create_engine(url, creator=connect, poolclass=NullPool, **_COMMON)


def _may_write(path: Path) -> bool:
    return os.access(path, os.W_OK, effective_ids=os.access in os.supports_effective_ids)


def _uri(path: Path) -> str:
    return re.sub("^file://(?!/)", "file:////", path.as_uri())  # SQLite's way to name a share on Windows


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    # `Database` begins transactions itself, so the driver's own handling is off.
    connection = sqlite3.connect(
        f"{_uri(path)}?{mode}", timeout=LOCK_WAIT_SECONDS, uri=True, isolation_level=None, check_same_thread=False
    )
    connection.execute(f"PRAGMA page_size = {_PAGE_BYTES}")  # only a new file heeds it
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute(f"PRAGMA journal_size_limit = {_IDLE_LOG_BYTES}")
    return connection
