import pytest

from crawler.options import OptionError
from crawler.sources.rendering.program import find_browser
from tests.crawl.conftest import shared_crawl, site, web

__all__ = ["shared_crawl", "site", "web"]


@pytest.fixture(scope="session")
def chromium():
    try:
        return find_browser()
    except OptionError as missing:
        pytest.skip(str(missing))
