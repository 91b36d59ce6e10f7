"""The tables. They may change with any release; SQL users read the views."""

from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Connection,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    func,
    text,
)

from storage.records import WAITING
from storage.schema.types import BigId, SafeInteger, SafeText, UtcDateTime

# With `UNLISTED`, the states of a list's row. A replaced one is kept only while its own run may need it.
CURRENT, REPLACED = "current", "replaced"

TOKENIZER = "porter unicode61 remove_diacritics 2"
TEXT_SEARCH = "sitegist"  # PostgreSQL's English without its stop words, among which are IT and CAN

metadata = MetaData()
_UNFINISHED = text("finished_at IS NULL")


def _text_columns(*names: str) -> list[Column[Any]]:
    return [Column(name, SafeText, nullable=False, server_default="") for name in names]


def _site_id() -> Column[Any]:
    return Column("site_id", BigId, primary_key=True, autoincrement=False)


sites = Table(
    "sites",
    metadata,
    Column("id", BigId, primary_key=True),
    Column("key", SafeText, nullable=False),
    Column("key_digest", LargeBinary, nullable=False),
    # The latest attempt.
    Column("status", Text, nullable=False, server_default=WAITING),
    *_text_columns("reason"),
    Column("checked_at", UtcDateTime),
    # The latest good crawl or, while there is none, the latest attempt.
    Column("run_id", Integer),
    Column("crawled_at", UtcDateTime),
    Column("pages", Integer, nullable=False, server_default=text("0")),
    *_text_columns("language", "final_url", "summary"),
    Column("notes", JSON, nullable=False, server_default="[]"),
    Column("sentences", JSON, nullable=False, server_default="[]"),
    Column("captured_at", UtcDateTime),  # when its pages were fetched; null for an archive that gives no date
    Column("shrunk_at", UtcDateTime),  # when a crawl first found that the site had shrunk; see `Shrinkage`
    Column("shrunk_words", Integer),  # how many different words it found then
    *_text_columns("coverage"),  # as JSON; empty if it was not recorded
    Column("topics", JSON, nullable=False, server_default="[]"),
    Column("vector", LargeBinary),  # null if the summary was made by 0.1.0
    *(Column(name, SafeText) for name in ("name", "description", "town", "country", "phone", "email")),
    Column("social", JSON, nullable=False, server_default="[]"),
    Column("sells_online", Boolean),
    Column("sources", JSON, nullable=False, server_default="{}"),
    Index("sites_by_key", "key_digest", unique=True),
    sqlite_autoincrement=True,  # the number of a removed site is never used again
)

runs = Table(
    "runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("key", SafeText, nullable=False),
    *_text_columns("label"),
    Column("started_at", UtcDateTime, nullable=False),
    Column("finished_at", UtcDateTime),
    Index("runs_unfinished", "key", unique=True, sqlite_where=_UNFINISHED, postgresql_where=_UNFINISHED),
)

# The files that rows came from, archives among them.
lists = Table(
    "lists",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("file", LargeBinary, nullable=False),  # the digest of its resolved path
    Column("path", LargeBinary),  # as the file system spells it; null if it was last run by 0.1.0
    *_text_columns("name"),  # of the file, or of the link by which it was given
    Column("label", SafeText),  # the name that users see, which no other list has; if null, that of its rows
    Column("fingerprint", JSON, nullable=False, server_default="[]"),
    Column("is_new", Boolean, nullable=False),  # true until we know that it is not a known list that was moved
    Index("lists_by_file", "file", unique=True),
)

# The rows of the lists, as each run read them. See also `backup_run_id`.
entries = Table(
    "entries",
    metadata,
    Column("run_id", Integer, primary_key=True, autoincrement=False),
    Column("position", BigId, primary_key=True, autoincrement=False),
    Column("site_id", BigId),  # null if the address is unusable
    Column("state", Text, nullable=False),  # current, replaced or unlisted
    Column("id", SafeText, nullable=False),
    Column("file", LargeBinary),  # as in `lists`; null for a pipe or a typed address
    *_text_columns("list", "url", "category", "category_key", "problem"),
    Column("other_columns", JSON, nullable=False),
    Index("entries_by_site", "site_id"),
    Index("entries_by_id", "id", postgresql_using="hash"),  # a B-tree there refuses long values
)


def backup_run_id(run: int) -> int:
    """The `entries.run_id` of the rows that a run had before it was resumed. It is negative, so that no run has it."""
    return -run


ORIGINAL_RUN_ID = func.abs(entries.c.run_id)  # the run that read a row, whether or not the row is a backup

# The sites that each run has to crawl, and how far it is.
crawls = Table(
    "crawls",
    metadata,
    _site_id(),
    Column("run_id", Integer, primary_key=True, autoincrement=False),
    Column("position", BigId, nullable=False),
    Column("status", Text, nullable=False, server_default=WAITING),
    Column("touched_at", UtcDateTime),
    Index("crawls_in_order", "run_id", "status", "position"),
    sqlite_with_rowid=False,
)

fetches = Table(
    "fetches",
    metadata,
    _site_id(),
    Column("run_id", Integer, primary_key=True, autoincrement=False),
    Column("url_digest", LargeBinary, primary_key=True),
    *_text_columns("url", "outcome", "reason", "location", "title", "etag", "last_modified", "encoding", "digest"),
    Column("http_status", SafeInteger, nullable=False),
    Column("depth", Integer, nullable=False),
    Column("analysis", LargeBinary),
    *_text_columns("refresh"),
)

templates = Table("templates", metadata, _site_id(), Column("html", LargeBinary, nullable=False))

bodies = Table(
    "bodies",
    metadata,
    _site_id(),
    Column("digest", Text, primary_key=True),
    Column("html", LargeBinary, nullable=False),
)

# These two hold what `storage.packing.pack_paragraphs` makes, uncompressed so that a view can read it.
page_texts = Table(
    "page_texts",
    metadata,
    _site_id(),
    Column("position", Integer, primary_key=True, autoincrement=False),
    *_text_columns("url"),
    Column("paragraphs", Text, nullable=False),
)

repeated_texts = Table(
    "repeated_texts",
    metadata,
    _site_id(),
    Column("number", Integer, primary_key=True, autoincrement=False),
    *_text_columns("paragraph"),
    sqlite_with_rowid=False,
)

phrases = Table(
    "phrases",
    metadata,
    _site_id(),
    Column("method", Text, primary_key=True),
    Column("text", Text, primary_key=True),
    Column("rank", Integer, primary_key=True, autoincrement=False),
    *_text_columns("phrase"),
    Column("score", Double, nullable=False),
    Column("pages", Integer, nullable=False),
    sqlite_with_rowid=False,
)

evidence = Table(
    "evidence",
    metadata,
    _site_id(),
    Column("method", Text, primary_key=True),
    Column("text", Text, primary_key=True),
    Column("packed", LargeBinary, nullable=False),  # a compressed JSON array, in the order of the ranks
)

# The last two summaries for each coverage.
history = Table(
    "history",
    metadata,
    _site_id(),
    Column("run_id", Integer, primary_key=True, autoincrement=False),
    Column("crawled_at", UtcDateTime, nullable=False),
    Column("phrases", JSON, nullable=False),
    *_text_columns("coverage"),
)

# A site's first crawl, and each later one that found something new. See `storage.records.SiteOutcome`.
outcomes = Table(
    "outcomes",
    metadata,
    _site_id(),
    Column("happened_at", UtcDateTime, primary_key=True),
    Column("event", Text, primary_key=True),
    Column("compared_with", UtcDateTime),
    *_text_columns("status", "reason"),
    *(Column(f"{age}_{name}", SafeText) for name in ("name", "topic", "url") for age in ("old", "new")),
    *(Column(name, JSON, nullable=False, server_default="[]") for name in ("came", "went")),
    Index("outcomes_by_time", "happened_at"),
)

schedules = Table(
    "schedules",
    metadata,
    Column("name", SafeText, primary_key=True),
    *_text_columns("cron", "timezone", "command"),
    Column("crawl", JSON, nullable=False),  # the targets and options, without passwords
    Column("next_at", UtcDateTime, nullable=False),
    Column("reported_at", UtcDateTime),  # where its next digest starts; null until it has run
)

schedule_runs = Table(
    "schedule_runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", SafeText, nullable=False),
    Column("due_at", UtcDateTime, nullable=False),
    Column("started_at", UtcDateTime, nullable=False),
    Column("finished_at", UtcDateTime),
    *_text_columns("outcome", "message"),
    Index("schedule_runs_by_name", "name"),
    sqlite_autoincrement=True,
)

_SEARCH_INDEX = {
    "sqlite": [f"CREATE VIRTUAL TABLE search_index USING fts5(phrases, prose, content='', tokenize='{TOKENIZER}')"],
    "postgresql": [
        f"CREATE TEXT SEARCH DICTIONARY {TEXT_SEARCH} (TEMPLATE = snowball, language = english)",
        f"CREATE TEXT SEARCH CONFIGURATION {TEXT_SEARCH} (COPY = pg_catalog.english)",
        f"ALTER TEXT SEARCH CONFIGURATION {TEXT_SEARCH} ALTER MAPPING REPLACE english_stem WITH {TEXT_SEARCH}",
        "CREATE TABLE search_index (site_id bigint, part integer, words tsvector, PRIMARY KEY (site_id, part))",
        "CREATE INDEX search_index_words ON search_index USING gin (words)",
    ],
}


def create_tables(connection: Connection) -> None:
    metadata.create_all(connection, checkfirst=False)
    for statement in _SEARCH_INDEX[connection.dialect.name]:
        connection.exec_driver_sql(statement)
