"""Opening the database that holds the queue."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from storage import Store, StoreError
from storage.engines import NEEDS_THE_EXTRA
from storage.locks import try_lock
from storage.queue import Queue, require_postgres

_FILLING = "enqueue"
_LOOK_SECONDS = 0.2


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
    """An error of procrastinate or its driver, in the store's words."""
    return store.database.error(str(error.__cause__ or error))


@contextmanager
def filling(store: Store, queue: Queue) -> Iterator[None]:
    """Wait for the turn to add jobs. A run that is being filled may have no site waiting, and yet not be done."""
    while True:
        with try_lock(store.database, _FILLING) as is_ours:
            if is_ours:
                _finish_runs(store, queue)
                yield
                _finish_runs(store, queue)
                return
        time.sleep(_LOOK_SECONDS)


def finish_runs(store: Store, queue: Queue) -> bool:
    """Close the runs whose sites have all ended. False if that must wait, as the queue is being filled."""
    with try_lock(store.database, _FILLING) as is_ours:
        if is_ours:
            _finish_runs(store, queue)
        return is_ours


def _finish_runs(store: Store, queue: Queue) -> None:
    for run in queue.done_runs():
        store.runs.finish(run)
