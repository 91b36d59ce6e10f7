"""Each site's history of outcomes, which starts from its last ones; and how far a schedule's digests have come."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

Moment = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "outcomes",
        sa.Column("site_id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True, autoincrement=False),
        sa.Column("happened_at", Moment, primary_key=True),
        sa.Column("event", sa.Text, primary_key=True),
        sa.Column("compared_with", Moment),
        *(sa.Column(name, sa.Text, server_default="", nullable=False) for name in ("status", "reason")),
        *(sa.Column(f"{age}_{name}", sa.Text) for name in ("name", "topic", "url") for age in ("old", "new")),
        *(sa.Column(name, sa.JSON, server_default="[]", nullable=False) for name in ("came", "went")),
    )
    op.create_index("outcomes_by_time", "outcomes", ["happened_at"])
    op.add_column("schedules", sa.Column("reported_at", Moment))
    op.execute(
        """INSERT INTO outcomes (site_id, happened_at, event, status)
        SELECT id, crawled_at, '', 'ok' FROM sites WHERE crawled_at IS NOT NULL"""
    )
    op.execute(
        """INSERT INTO outcomes (site_id, happened_at, event, compared_with, status, reason)
        SELECT id, checked_at, CASE WHEN crawled_at IS NULL THEN '' ELSE 'failed' END, crawled_at, status, reason
        FROM sites WHERE status <> 'ok' AND checked_at IS NOT NULL"""
    )
