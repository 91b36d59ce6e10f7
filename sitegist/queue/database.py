"""Opening the database that holds the queue, and closing the runs whose sites are all done."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from storage import Store, StoreError
from storage.engines import NEEDS_THE_EXTRA
from storage.locks import try_lock
from storage.queue import Queue, require_postgres

_ENQUEUE_LOCK = "enqueue"
_POLL_SECONDS = 0.2


@contextmanager
def open_queue(db: str) -> Iterator[tuple[Store, Queue]]:
    require_postgres(db)
    try:
        from procrastinate.schema import SchemaManager
    except ImportError:
        raise StoreError(NEEDS_THE_EXTRA) from None
    with Store.open(db) as store:
        queue = Queue(store.database)
        queue.install(SchemaManager.get_schema())
        yield store, queue


def database_error(store: Store, error: BaseException) -> StoreError:
    """Turn an error of procrastinate or its driver into a one-line `StoreError`."""
    return store.database.error(str(error.__cause__ or error))


@contextmanager
def enqueue_lock(store: Store, queue: Queue) -> Iterator[None]:
    """Wait for the lock to add jobs. It also keeps workers from closing a run whose sites are still being added."""
    while True:
        with try_lock(store.database, _ENQUEUE_LOCK) as is_ours:
            if is_ours:
                _finish_runs(store, queue)
                yield
                _finish_runs(store, queue)
                return
        time.sleep(_POLL_SECONDS)


def finish_runs(store: Store, queue: Queue) -> bool:
    """Close the runs whose sites have all ended. Returns False, having done nothing, while jobs are being added."""
    with try_lock(store.database, _ENQUEUE_LOCK) as is_ours:
        if is_ours:
            _finish_runs(store, queue)
        return is_ours


def _finish_runs(store: Store, queue: Queue) -> None:
    for run in queue.done_runs():
        store.runs.finish(run)
