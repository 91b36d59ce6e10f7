"""Named locks among the processes that share a database. A lock ends with its process, however that ends."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import Connection, func, select
from sqlalchemy.exc import DBAPIError

from storage.database import Database
from storage.schema.types import text_digest

CHECK_SECONDS = 2


def try_lock(database: Database, name: str, on_lost: Callable[[], None] = lambda: None) -> AbstractContextManager[bool]:
    """Gives whether the lock was free and is now held. `on_lost` is called from a thread if the server drops it."""
    return _file_lock(database, name) if database.is_sqlite else _session_lock(database, name, on_lost)


@contextmanager
def _file_lock(database: Database, name: str) -> Iterator[bool]:
    with database.read() as connection:
        path = connection.exec_driver_sql("PRAGMA database_list").all()[0].file
    lock = FileLock(Path(f"{path}-locks", text_digest(name).hex()))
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
def _session_lock(database: Database, name: str, on_lost: Callable[[], None]) -> Iterator[bool]:
    with database.connect() as connection:
        connection.execution_options(isolation_level="AUTOCOMMIT")
        # These locks hold for a whole database, whose other schemas may have schedules of the same name.
        table = connection.exec_driver_sql("SELECT 'schedules'::regclass::oid").scalar_one()
        number = int.from_bytes(text_digest(f"{table} {name}")[:8], signed=True)
        if not connection.scalar(select(func.pg_try_advisory_lock(number))):
            yield False
            return
        released = threading.Event()
        watcher = threading.Thread(target=_watch, args=(connection, released, on_lost), daemon=True)
        watcher.start()
        try:
            yield True
        finally:
            released.set()
            watcher.join()
            if not connection.invalidated:
                connection.execute(select(func.pg_advisory_unlock(number)))


def _watch(connection: Connection, released: threading.Event, on_lost: Callable[[], None]) -> None:
    try:
        while not released.wait(CHECK_SECONDS):
            connection.execute(select(1))
    except DBAPIError:
        on_lost()
