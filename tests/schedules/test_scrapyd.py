"""Scrapyd runs the spider with no more than the manual's two lines of scrapy.cfg."""

import json
import socket
import subprocess
import sys
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.crawl.running import query
from tests.crawl.web import linked_pages
from tests.queries.test_docs import blocks
from tests.queue.commands import eventually


@pytest.fixture
def scrapyd(tmp_path):
    """Calls the API of a server in an empty folder."""
    pytest.importorskip("scrapyd")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (project,) = [block for block in blocks("scrapy.md", "ini") if "[settings]" in block]
    (tmp_path / "scrapy.cfg").write_text(project)
    (tmp_path / "scrapyd.conf").write_text(f"[scrapyd]\nhttp_port = {port}\npoll_interval = 0.1\nitems_dir = items\n")
    server = subprocess.Popen([sys.executable, "-m", "scrapyd"], cwd=tmp_path, stdout=subprocess.PIPE, text=True)

    def call(name, **fields):
        address, form = f"http://127.0.0.1:{port}/{name}.json", urlencode(fields).encode() or None
        with build_opener(ProxyHandler({})).open(address, form) as answer:
            return json.load(answer)

    assert any(f"starting on {port}" in line for line in server.stdout)
    yield call
    server.terminate()
    server.communicate()


def test_a_job_crawls_a_site_into_the_database_and_the_feed(scrapyd, web, tmp_path):
    site = web.site(linked_pages(3))
    arguments = {"url": site.url, "max_pages": 2, "delay": 0, "db": "sitegist.db"}
    assert scrapyd("schedule", project="sitegist", spider="site", **arguments)["status"] == "ok"
    eventually(lambda: scrapyd("daemonstatus")["finished"])
    assert query(tmp_path, "SELECT status, pages FROM site_summaries") == [("ok", 2)]
    (feed,) = tmp_path.glob("items/sitegist/site/*.jl")
    assert json.loads(feed.read_text("utf-8"))["phrases"]
