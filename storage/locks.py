"""Named locks among the processes that share a database. A lock ends with its process, however that ends."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import Connection, func, select
from sqlalchemy.exc import DBAPIError

from storage.database import Database
from storage.schema.types import text_digest

CHECK_SECONDS = 2
_NO_TIME_LIMIT = "SELECT set_config(name, '0', true) FROM pg_settings WHERE name LIKE '%%transaction%%timeout'"


def try_lock(database: Database, name: str, on_lost: Callable[[], None] = lambda: None) -> AbstractContextManager[bool]:
    """Yield whether the lock was free and is now held. `on_lost` is called from a thread if the server drops it."""
    return _file_lock(database.path, name) if database.path else _advisory_lock(database, name, on_lost)


@contextmanager
def _file_lock(database: Path, name: str) -> Iterator[bool]:
    path, mode = Path(f"{database}-locks", text_digest(name).hex()), database.stat().st_mode & 0o666
    path.parent.mkdir(mode | (mode & 0o444) >> 2 | 0o700, exist_ok=True)  # whoever may read the database may enter
    with suppress(FileExistsError):
        path.touch(mode | 0o600, exist_ok=False)
    lock = FileLock(path)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()


@contextmanager
def _advisory_lock(database: Database, name: str, on_lost: Callable[[], None]) -> Iterator[bool]:
    """Hold a PostgreSQL advisory lock in an open transaction, since a pooler may share a session among clients.

    The transaction writes nothing and keeps no snapshot, so it does not hold up VACUUM.
    """
    with database.connect() as connection:
        # These locks hold for a whole database, whose other schemas may have schedules of the same name.
        table = connection.exec_driver_sql("SELECT 'schedules'::regclass::oid").scalar_one()
        number = int.from_bytes(text_digest(f"{table} {name}")[:8], signed=True)
        if not connection.scalar(select(func.pg_try_advisory_xact_lock(number))):
            yield False
            return
        connection.exec_driver_sql(_NO_TIME_LIMIT)
        released = threading.Event()
        watcher = threading.Thread(target=_watch, args=(connection, released, on_lost), daemon=True)
        watcher.start()
        try:
            yield True
        finally:
            released.set()
            watcher.join()


def _watch(connection: Connection, released: threading.Event, on_lost: Callable[[], None]) -> None:
    try:
        while not released.wait(CHECK_SECONDS):
            connection.exec_driver_sql("SELECT 1")
    except DBAPIError:
        on_lost()
