"""Each site's directory entry. `sitegist summarize` fills it in for sites that are already stored."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    for name in ("name", "description", "town", "country", "phone", "email"):
        op.add_column("sites", sa.Column(name, sa.Text))
    op.add_column("sites", sa.Column("social", sa.JSON, server_default="[]", nullable=False))
    op.add_column("sites", sa.Column("sells_online", sa.Boolean))
    op.add_column("sites", sa.Column("sources", sa.JSON, server_default="{}", nullable=False))
