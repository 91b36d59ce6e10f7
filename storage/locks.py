"""Named locks among the processes that share a database. A lock ends with its process, however that ends."""

import hashlib
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import Connection, func, select
from sqlalchemy.exc import DBAPIError

from storage.database import Database

CHECK_SECONDS = 2


def try_lock(database: Database, name: str, on_lost: Callable[[], None] = lambda: None) -> AbstractContextManager[bool]:
    """Gives whether the lock was free and is now held. `on_lost` is called from a thread if the server drops it."""
    digest = hashlib.blake2b(name.encode(errors="replace"), digest_size=7).hexdigest()
    return _file_lock(database, digest) if database.is_sqlite else _session_lock(database, int(digest, 16), on_lost)


@contextmanager
def _file_lock(database: Database, digest: str) -> Iterator[bool]:
    with database.read() as connection:
        path = connection.exec_driver_sql("PRAGMA database_list").all()[0].file
    lock = FileLock(Path(f"{path}-locks", digest))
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
def _session_lock(database: Database, number: int, on_lost: Callable[[], None]) -> Iterator[bool]:
    with database.connect() as connection:
        connection.execution_options(isolation_level="AUTOCOMMIT")
        if not connection.scalar(select(func.pg_try_advisory_lock(number))):
            yield False
            return
        connection.exec_driver_sql("SET tcp_keepalives_idle = 60")  # so that a dead machine's lock ends too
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
