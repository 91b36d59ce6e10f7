from contextlib import closing

import pytest

from tests.crawl.running import QUICK, run, write_list
from tests.crawl.web import Web


@pytest.fixture
def web():
    with closing(Web()) as web:
        yield web


@pytest.fixture(scope="module")
def shared_crawl(request, tmp_path_factory):
    """One run over every case that the module's tests are `serving`, with the module's `OPTIONS`."""
    folder = tmp_path_factory.mktemp("crawl")
    with closing(Web()) as web:
        servers = {
            f"{name}-{number}": case(web) if callable(case) else web.site(case)
            for name, test in vars(request.module).items()
            for number, case in enumerate(getattr(test, "cases", ()))
        }
        seeds = write_list(folder, {name: getattr(server, "seed", server.url) for name, server in servers.items()})
        sites = run(folder, seeds, *QUICK, *getattr(request.module, "OPTIONS", ())).sites
    for name, server in servers.items():
        sites[name].server = server
    return sites


@pytest.fixture
def site(request, shared_crawl):
    return shared_crawl[request.param]
