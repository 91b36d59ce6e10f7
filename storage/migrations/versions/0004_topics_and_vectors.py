"""Each site's topics and vector. `sitegist summarize` fills them in for sites that are already stored."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("sites", sa.Column("topics", sa.JSON, server_default="[]", nullable=False))
    op.add_column("sites", sa.Column("vector", sa.LargeBinary))
