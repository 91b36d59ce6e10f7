"""The database: its schema, what a crawl writes, and what users ask of it.

`storage.records` and `storage.packing` are light enough for any process; only `Store` brings in SQLAlchemy.
"""

from typing import TYPE_CHECKING, Any

from storage.errors import StoreError

if TYPE_CHECKING:
    from storage.store import Store

__all__ = ["Store", "StoreError"]


def __getattr__(name: str) -> Any:
    if name != "Store":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from storage.store import Store

    return Store
