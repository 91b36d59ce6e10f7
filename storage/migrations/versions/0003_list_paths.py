"""A table of the lists' files. Until now only a digest of each path was kept, and none for an archive."""

import hashlib

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_entries = sa.table("entries", sa.column("file", sa.LargeBinary), sa.column("list", sa.Text))


def upgrade() -> None:
    op.create_table(
        "lists",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("file", sa.LargeBinary, nullable=False),
        sa.Column("path", sa.LargeBinary),
        sa.Column("name", sa.Text, server_default="", nullable=False),
        sa.Column("label", sa.Text),
        sa.Column("fingerprint", sa.JSON, server_default="[]", nullable=False),
        sa.Column("is_new", sa.Boolean, nullable=False),
    )
    op.create_index("lists_by_file", "lists", ["file"], unique=True)
    _give_archives_a_digest()
    op.execute("""
        INSERT INTO lists (file, name, is_new)
        SELECT file, min(list), false FROM entries WHERE file IS NOT NULL
        GROUP BY file ORDER BY min(abs(run_id)), min(position)""")


def _give_archives_a_digest() -> None:
    """One that no path has, so that the next run of an archive finds its rows as it would those of a moved list."""
    connection, name = op.get_bind(), sa.func.lower(_entries.c.list)
    archived = _entries.c.file.is_(None), name.like("%warc%") | name.like("%.gz")
    names = connection.scalars(sa.select(_entries.c.list).where(*archived).distinct()).all()
    if not names:
        return
    op.create_index("entries_by_list", "entries", ["list"])  # a crawl may have thousands of files
    for each in names:
        digest = hashlib.blake2b(f"archive {each}".encode(), digest_size=12).digest()
        connection.execute(_entries.update().where(*archived, _entries.c.list == each).values(file=digest))
    op.drop_index("entries_by_list")
