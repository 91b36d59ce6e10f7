"""The tables. They may change with any release; SQL users read the views."""

from typing import Any

from sqlalchemy import JSON, Boolean, Column, Double, Index, Integer, LargeBinary, MetaData, Table, Text, text

from storage.records import WAITING
from storage.schema.types import Moment, Serial, Words

metadata = MetaData()
_UNFINISHED = text("finished_at IS NULL")


def _words(*names: str) -> list[Column[Any]]:
    return [Column(name, Words, nullable=False, server_default="") for name in names]


def _site() -> Column[Any]:
    return Column("site_id", Serial, primary_key=True, autoincrement=False)


sites = Table(
    "sites",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("key", Words, nullable=False, unique=True),
    # The latest attempt.
    Column("status", Text, nullable=False, server_default=WAITING),
    *_words("reason"),
    Column("checked_at", Moment),
    # The latest good crawl or, while there is none, the latest attempt.
    Column("run_id", Integer),
    Column("crawled_at", Moment),
    Column("pages", Integer, nullable=False, server_default=text("0")),
    *_words("language", "final_url", "summary"),
    Column("notes", JSON, nullable=False, server_default="[]"),
    Column("sentences", JSON, nullable=False, server_default="[]"),
    sqlite_autoincrement=True,  # the number of a removed site is never used again
)

runs = Table(
    "runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("key", Words, nullable=False),
    *_words("label"),
    Column("started_at", Moment, nullable=False),
    Column("finished_at", Moment),
    Index("runs_unfinished", "key", unique=True, sqlite_where=_UNFINISHED, postgresql_where=_UNFINISHED),
)

# The rows of the lists. When a later run lists a row again, the earlier one stops being current.
entries = Table(
    "entries",
    metadata,
    Column("run_id", Integer, primary_key=True, autoincrement=False),
    Column("position", Serial, primary_key=True, autoincrement=False),
    Column("site_id", Serial, index=True),  # null if the address is unusable
    Column("is_current", Boolean, nullable=False),
    Column("id", Words, nullable=False),
    *_words("list", "url", "category", "problem"),
    Column("other_columns", JSON, nullable=False),
    Index("entries_by_id", "id", postgresql_using="hash"),  # a B-tree there refuses long values
)

# A run's work, a row for each distinct site.
crawls = Table(
    "crawls",
    metadata,
    _site(),
    Column("run_id", Integer, primary_key=True, autoincrement=False),
    Column("position", Serial, nullable=False),
    Column("status", Text, nullable=False, server_default=WAITING),
    Column("touched_at", Moment),
    Index("crawls_in_order", "run_id", "status", "position"),
    sqlite_with_rowid=False,
)

fetches = Table(
    "fetches",
    metadata,
    _site(),
    Column("run_id", Integer, primary_key=True, autoincrement=False),
    Column("url_digest", LargeBinary, primary_key=True),  # addresses can be too long for an index
    *_words("url", "outcome", "reason", "location", "title", "etag", "last_modified", "encoding", "digest"),
    Column("http_status", Integer, nullable=False),
    Column("depth", Integer, nullable=False),
    Column("analysis", LargeBinary),
)

templates = Table("templates", metadata, _site(), Column("html", LargeBinary, nullable=False))

bodies = Table(
    "bodies",
    metadata,
    _site(),
    Column("digest", Text, primary_key=True),
    Column("html", LargeBinary, nullable=False),
)

# These two hold what `storage.packing.pack_paragraphs` makes.
page_texts = Table(
    "page_texts",
    metadata,
    _site(),
    Column("position", Integer, primary_key=True, autoincrement=False),
    *_words("url"),
    Column("paragraphs", Text, nullable=False),
)

repeated_texts = Table(
    "repeated_texts",
    metadata,
    _site(),
    Column("number", Integer, primary_key=True, autoincrement=False),
    *_words("paragraph"),
    sqlite_with_rowid=False,
)

phrases = Table(
    "phrases",
    metadata,
    _site(),
    Column("method", Text, primary_key=True),
    Column("text", Text, primary_key=True),
    Column("rank", Integer, primary_key=True, autoincrement=False),
    *_words("phrase"),
    Column("score", Double, nullable=False),
    Column("pages", Integer, nullable=False),
    sqlite_with_rowid=False,
)

evidence = Table(
    "evidence",
    metadata,
    _site(),
    Column("method", Text, primary_key=True),
    Column("text", Text, primary_key=True),
    Column("packed", LargeBinary, nullable=False),  # a compressed JSON array, in the order of the ranks
)

# The summary of every good crawl.
history = Table(
    "history",
    metadata,
    _site(),
    Column("run_id", Integer, primary_key=True, autoincrement=False),
    Column("crawled_at", Moment, nullable=False),
    Column("phrases", JSON, nullable=False),
)

schedules = Table(
    "schedules",
    metadata,
    Column("name", Words, primary_key=True),
    *_words("cron", "timezone", "command"),
    Column("crawl", JSON, nullable=False),  # the targets and options, without passwords
    Column("next_at", Moment, nullable=False),
)

schedule_runs = Table(
    "schedule_runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Words, nullable=False, index=True),
    Column("due_at", Moment, nullable=False),
    Column("started_at", Moment, nullable=False),
    Column("finished_at", Moment),
    *_words("outcome", "message"),
    sqlite_autoincrement=True,
)
