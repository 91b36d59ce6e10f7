"""`Store`: an open database, with an attribute for each group of queries."""

import os
from typing import Self

from storage.crawls import Crawls
from storage.database import Database
from storage.lists.lookup import Lists
from storage.outcomes import Outcomes
from storage.overview import Overview
from storage.rows import Rows
from storage.runs import Runs
from storage.sites import Sites
from storage.version import prepare

DEFAULT_DB = "sitegist.db"


def chosen_database(db: str | os.PathLike[str] | None) -> str:
    return os.fspath(db or os.environ.get("SITEGIST_DB") or DEFAULT_DB)


class Store:
    """An open database. Threads may share one; each process opens its own."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.runs = Runs(database)
        self.crawls = Crawls(database)
        self.lists = Lists(database)
        self.rows = Rows(database)
        self.sites = Sites(database)
        self.outcomes = Outcomes(database)
        self.overview = Overview(database)

    @classmethod
    def open(cls, db: str | os.PathLike[str] | None = None, *, create: bool = True) -> Self:
        """Open a path or URL; by default `SITEGIST_DB`, else `sitegist.db`. Readers pass `create=False`."""
        store = cls(Database(chosen_database(db), create=create))
        try:
            prepare(store.database)
        except BaseException:
            store.close()
            raise
        return store

    def close(self) -> None:
        self.database.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
