"""Alembic's entry point; `storage.schema.version.upgrade` hands it an open transaction."""

from alembic import context

from storage.schema.version import version

context.configure(connection=context.config.attributes["connection"], version_table=version.name)
context.run_migrations()
