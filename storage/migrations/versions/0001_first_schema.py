"""The first schema. A migration imports nothing of ours, so that it does the same in every later release."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

Serial = sa.BigInteger().with_variant(sa.Integer, "sqlite")

_SEARCH_INDEX = {
    "sqlite": [
        "CREATE VIRTUAL TABLE search_index USING fts5(phrases, prose, content='',"
        " tokenize='porter unicode61 remove_diacritics 2')"
    ],
    "postgresql": [
        "CREATE TEXT SEARCH DICTIONARY sitegist (TEMPLATE = snowball, language = english)",
        "CREATE TEXT SEARCH CONFIGURATION sitegist (COPY = pg_catalog.english)",
        "ALTER TEXT SEARCH CONFIGURATION sitegist ALTER MAPPING REPLACE english_stem WITH sitegist",
        "CREATE TABLE search_index (site_id bigint, part integer, words tsvector, PRIMARY KEY (site_id, part))",
        "CREATE INDEX search_index_words ON search_index USING gin (words)",
    ],
}


def upgrade() -> None:
    op.create_table(
        "bodies",
        _required("site_id", Serial),
        _required("digest", sa.Text),
        _required("html", sa.LargeBinary),
        sa.PrimaryKeyConstraint("site_id", "digest"),
    )
    op.create_table(
        "crawls",
        _required("site_id", Serial),
        _required("run_id", sa.Integer),
        _required("position", Serial),
        sa.Column("status", sa.Text, server_default="waiting", nullable=False),
        sa.Column("touched_at", sa.DateTime(timezone=True)),
        sa.PrimaryKeyConstraint("site_id", "run_id"),
        sqlite_with_rowid=False,
    )
    op.create_index("crawls_in_order", "crawls", ["run_id", "status", "position"])
    op.create_table(
        "entries",
        _required("run_id", sa.Integer),
        _required("position", Serial),
        sa.Column("site_id", Serial),
        _required("state", sa.Text),
        _required("id", sa.Text),
        sa.Column("file", sa.LargeBinary),
        _text("list"),
        _text("url"),
        _text("category"),
        _text("category_key"),
        _text("problem"),
        _required("other_columns", sa.JSON),
        sa.PrimaryKeyConstraint("run_id", "position"),
    )
    op.create_index("entries_by_id", "entries", ["id"], postgresql_using="hash")
    op.create_index("entries_by_site", "entries", ["site_id"])
    op.create_table(
        "evidence",
        _required("site_id", Serial),
        _required("method", sa.Text),
        _required("text", sa.Text),
        _required("packed", sa.LargeBinary),
        sa.PrimaryKeyConstraint("site_id", "method", "text"),
    )
    op.create_table(
        "fetches",
        _required("site_id", Serial),
        _required("run_id", sa.Integer),
        _required("url_digest", sa.LargeBinary),
        _text("url"),
        _text("outcome"),
        _text("reason"),
        _text("location"),
        _text("title"),
        _text("etag"),
        _text("last_modified"),
        _text("encoding"),
        _text("digest"),
        _required("http_status", sa.Integer),
        _required("depth", sa.Integer),
        sa.Column("analysis", sa.LargeBinary),
        sa.PrimaryKeyConstraint("site_id", "run_id", "url_digest"),
    )
    op.create_table(
        "history",
        _required("site_id", Serial),
        _required("run_id", sa.Integer),
        sa.Column("crawled_at", sa.DateTime(timezone=True), nullable=False),
        _required("phrases", sa.JSON),
        sa.PrimaryKeyConstraint("site_id", "run_id"),
    )
    op.create_table(
        "page_texts",
        _required("site_id", Serial),
        _required("position", sa.Integer),
        _text("url"),
        _required("paragraphs", sa.Text),
        sa.PrimaryKeyConstraint("site_id", "position"),
    )
    op.create_table(
        "phrases",
        _required("site_id", Serial),
        _required("method", sa.Text),
        _required("text", sa.Text),
        _required("rank", sa.Integer),
        _text("phrase"),
        _required("score", sa.Double),
        _required("pages", sa.Integer),
        sa.PrimaryKeyConstraint("site_id", "method", "text", "rank"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "repeated_texts",
        _required("site_id", Serial),
        _required("number", sa.Integer),
        _text("paragraph"),
        sa.PrimaryKeyConstraint("site_id", "number"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "runs",
        _required("id", sa.Integer),
        _required("key", sa.Text),
        _text("label"),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("finished_at", sa.DateTime(timezone=True)),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(
        "runs_unfinished",
        "runs",
        ["key"],
        unique=True,
        sqlite_where=sa.text("finished_at IS NULL"),
        postgresql_where=sa.text("finished_at IS NULL"),
    )
    op.create_table(
        "schedule_runs",
        _required("id", sa.Integer),
        _required("name", sa.Text),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("finished_at", sa.DateTime(timezone=True)),
        _text("outcome"),
        _text("message"),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("schedule_runs_by_name", "schedule_runs", ["name"])
    op.create_table(
        "schedules",
        _required("name", sa.Text),
        _text("cron"),
        _text("timezone"),
        _text("command"),
        _required("crawl", sa.JSON),
        sa.Column("next_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "sites",
        _required("id", Serial),
        _required("key", sa.Text),
        _required("key_digest", sa.LargeBinary),
        sa.Column("status", sa.Text, server_default="waiting", nullable=False),
        _text("reason"),
        sa.Column("checked_at", sa.DateTime(timezone=True)),
        sa.Column("run_id", sa.Integer),
        sa.Column("crawled_at", sa.DateTime(timezone=True)),
        sa.Column("pages", sa.Integer, server_default=sa.text("0"), nullable=False),
        _text("language"),
        _text("final_url"),
        _text("summary"),
        sa.Column("notes", sa.JSON, server_default="[]", nullable=False),
        sa.Column("sentences", sa.JSON, server_default="[]", nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("sites_by_key", "sites", ["key_digest"], unique=True)
    op.create_table(
        "templates",
        sa.Column("site_id", Serial, primary_key=True, autoincrement=False),
        _required("html", sa.LargeBinary),
    )
    for statement in _SEARCH_INDEX[op.get_bind().dialect.name]:
        op.execute(statement)


def _text(name: str) -> sa.Column[str]:
    return sa.Column(name, sa.Text, server_default="", nullable=False)


def _required(name: str, kind: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)
