"""Alembic's entry point; `storage.version.upgrade` hands it an open transaction."""

from alembic import context

from storage.version import version

context.configure(connection=context.config.attributes["connection"], version_table=version.name)
context.run_migrations()
