"""Checking that Python's SQLite library can run our SQL."""

import sqlite3
from contextlib import closing
from functools import cache

from storage.errors import StoreError

OLDEST = (3, 30, 0)  # the first with FILTER on an aggregate function
_EXTENSIONS = {"FTS5": "CREATE VIRTUAL TABLE trial USING fts5(text)", "JSON1": "SELECT * FROM json_each('[]')"}


def require_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST:
        found = f"has SQLite {sqlite3.sqlite_version}"
    elif missing := _missing_extensions():
        found = f"has SQLite {sqlite3.sqlite_version} without {' and '.join(missing)}"
    else:
        return
    raise StoreError(
        f"sitegist needs SQLite {OLDEST[0]}.{OLDEST[1]} or later with {' and '.join(_EXTENSIONS)}, and this Python "
        f"{found}. Use a Python that has them, such as one from uv or conda."
    )


@cache
def _missing_extensions() -> list[str]:
    missing = []
    with closing(sqlite3.connect(":memory:")) as memory:
        for name, statement in _EXTENSIONS.items():
            try:
                memory.execute(statement)
            except sqlite3.OperationalError:
                missing.append(name)
    return missing
