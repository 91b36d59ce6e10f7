"""Reading a SQLite file from an account that may not write to it.

SQLite's readers and writers coordinate through side files, which such an account must not make. While a writer has
them open, a reader uses them too. Otherwise it reads the file as `immutable`, with no locks, and so has to check for
itself that no writer has changed the file since.
"""

import os
import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

_Result = TypeVar("_Result")

_SETTLE_SECONDS = 3  # for a writer to finish making or deleting its side files
_CHANGED = "another program wrote to it while this account, which may only read it, was reading; try again"
_NO_SIDE_FILES = "this account cannot use its -wal and -shm files; it needs the right to read both"


def connect(path: Path, uri: str, lock_wait_seconds: float) -> sqlite3.Connection:
    """A connection for one transaction, as an immutable one would never see a later write."""
    began = time.monotonic()
    while True:
        state = _state_of(path)  # taken first: a writer makes a side file before it changes this one
        if not _has_journal(path):
            immutable: _CheckedConnection = _open(f"{uri}?immutable=1", _CheckedConnection)
            immutable.path, immutable.state = path, state
            return immutable
        try:
            return _open_beside_writer(path, uri, lock_wait_seconds)
        except sqlite3.OperationalError as error:
            is_busy = error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
            if time.monotonic() - began > (lock_wait_seconds if is_busy else _SETTLE_SECONDS):
                raise (error if is_busy else sqlite3.OperationalError(_NO_SIDE_FILES)) from None
        time.sleep(0.01)


def _open(uri: str, factory: type[sqlite3.Connection] = sqlite3.Connection) -> Any:
    return sqlite3.connect(uri, timeout=0, uri=True, isolation_level=None, check_same_thread=False, factory=factory)


def _open_beside_writer(path: Path, uri: str, lock_wait_seconds: float) -> sqlite3.Connection:
    """The first read takes a lock that keeps the side files in place. It does not wait, as they may go meanwhile."""
    connection: sqlite3.Connection = _open(f"{uri}?mode=ro&readonly_shm=1")
    try:
        connection.execute("PRAGMA schema_version").fetchall()
    except sqlite3.Error:
        connection.close()
        _delete_own_log(path)
        raise
    connection.execute(f"PRAGMA busy_timeout = {int(1000 * lock_wait_seconds)}")
    return connection


def _delete_own_log(path: Path) -> None:
    """If the log had just gone and the folder is writable, SQLite made a new one. The owner could not write to that."""
    log = Path(f"{path}-wal")
    with suppress(OSError):
        found = log.stat()
        if hasattr(os, "geteuid") and not found.st_size and path.stat().st_uid != found.st_uid == os.geteuid():
            log.unlink()


def _has_journal(path: Path) -> bool:
    return any(Path(f"{path}-{kind}").exists() for kind in ("wal", "journal"))


def _state_of(path: Path) -> tuple[int, ...]:
    try:
        found = path.stat()
    except OSError:
        return ()
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns


class _CheckedConnection(sqlite3.Connection):
    path: Path
    state: tuple[int, ...]  # of the file when it was opened

    def cursor(self, factory: Any = None) -> Any:
        return super().cursor(_CheckedCursor)


class _CheckedCursor(sqlite3.Cursor):
    """Raises an error after any read during which the file changed, since the result may be corrupt."""

    connection: _CheckedConnection

    def execute(self, *arguments: Any) -> Self:
        return self._checked(super().execute, *arguments)

    def fetchone(self) -> Any:
        return self._checked(super().fetchone)

    def fetchmany(self, size: int | None = 1) -> list[Any]:
        return self._checked(super().fetchmany, size)

    def fetchall(self) -> list[Any]:
        return self._checked(super().fetchall)

    def _checked(self, read: Callable[..., _Result], *arguments: Any) -> _Result:
        try:
            return read(*arguments)
        finally:
            if _state_of(self.connection.path) != self.connection.state:
                raise sqlite3.OperationalError(_CHANGED)
