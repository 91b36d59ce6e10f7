from tests.storage.databases import db, postgres_db, postgres_server, sqlite_db, store  # noqa: F401
