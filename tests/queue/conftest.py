import pytest

from tests.crawl.conftest import web  # noqa: F401
from tests.queue.commands import sitegist  # noqa: F401
from tests.storage.databases import postgres_db, postgres_server  # noqa: F401


@pytest.fixture
def db(request):
    pytest.importorskip("procrastinate", reason="the queue's tests need the postgres extra")
    return request.getfixturevalue("postgres_db")
