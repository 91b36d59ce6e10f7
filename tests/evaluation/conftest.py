import shutil
from contextlib import closing

import pytest

from tests.crawl.running import QUICK, run, write_list
from tests.crawl.web import Web, linked_pages
from tests.documents.conftest import cli  # noqa: F401
from tests.documents.samples import PAGE


@pytest.fixture(scope="session")
def crawled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crawled")
    with closing(Web()) as web:
        urls = {"bells": web.site({"/": PAGE}).url, "baskets": web.site(linked_pages(6)).url}
        run(folder, write_list(folder, urls | {"gone": web.refusing_url()}), *QUICK)
    return folder


@pytest.fixture
def stored(cli, crawled, tmp_path):  # noqa: F811
    """The command line on a database of two sites and a dead one. Their servers are gone."""
    for path in crawled.glob("sitegist.db*"):
        shutil.copy(path, tmp_path)
    return cli
