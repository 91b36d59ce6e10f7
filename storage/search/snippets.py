"""The passage of a site that best shows why it matched. SQLite finds it, in memory, whatever the database."""

import re
import sqlite3
from collections.abc import Iterable
from contextlib import closing

from storage.schema.tables import TOKENIZER
from storage.search.terms import fts5_query, readable, searchable
from storage.sqlite_version import require_sqlite

WORDS = 28
_START, _END = "\x02", "\x03"
_BEST = f"""SELECT snippet(passages, 0, '{_START}', '{_END}', '…', {WORDS})
            FROM passages WHERE passages MATCH ? ORDER BY rank, rowid LIMIT 1"""


def snippet(passages: Iterable[str], terms: list[str]) -> tuple[str, list[str]]:
    """The passage, shortened, and the words in it that matched."""
    with closing(sqlite3.connect(":memory:")) as memory:
        try:
            memory.execute(f"CREATE VIRTUAL TABLE passages USING fts5(text, tokenize='{TOKENIZER}')")
        except sqlite3.OperationalError:
            require_sqlite()  # with PostgreSQL, nothing has checked it yet
            raise
        memory.executemany("INSERT INTO passages VALUES (?)", ((searchable(text),) for text in passages))
        for operator in ("AND", "OR"):
            if best := memory.execute(_BEST, [fts5_query(terms, operator)]).fetchone():
                marked = readable(best[0])
                matches = re.findall(f"{_START}(.*?){_END}", marked)
                return marked.replace(_START, "").replace(_END, ""), list(dict.fromkeys(matches))
    return "", []
