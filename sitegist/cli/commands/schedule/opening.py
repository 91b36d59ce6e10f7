"""The schedules of a database."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from storage.schedules import Schedules


@contextmanager
def open_schedules(
    db: str, *, create: bool = False, for_queue: bool = False, up_to_date: bool = False
) -> Iterator["Schedules"]:
    """With `up_to_date`, runs that were killed are first marked so."""
    from sitegist.schedules.scheduler import note_kills
    from storage import Store, StoreError
    from storage.queue import require_postgres
    from storage.schedules import Schedules

    if for_queue:
        require_postgres(db)
    with Store.open(db, create=create) as store:
        schedules = Schedules(store.database)
        if up_to_date:
            with suppress(StoreError, OSError):  # a reader may have no right to write
                note_kills(schedules)
        yield schedules
