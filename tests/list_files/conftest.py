from tests.crawl.conftest import web  # noqa: F401
from tests.queue.commands import sitegist  # noqa: F401
from tests.storage.databases import db, postgres_db, postgres_server, sqlite_db  # noqa: F401
