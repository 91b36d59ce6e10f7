"""A worker with a user's Scrapy settings and components."""

import json

import pytest

from tests.crawl.running import ROOT
from tests.crawl.web import linked_pages


@pytest.fixture
def work(web, tmp_path, sitegist):
    def work(settings):
        module = f"from tests.crawl.careless_components import *\nDOWNLOAD_DELAY = 0\n{settings}"
        (tmp_path / "theirs.py").write_text(module)
        sitegist.call("enqueue", web.site(linked_pages(9)).url)
        sitegist.env |= {"SCRAPY_SETTINGS_MODULE": "theirs", "PYTHONPATH": f"{tmp_path}:{ROOT}"}
        worker = sitegist.start("worker", "--until-empty")
        worker.communicate(timeout=90)
        return worker.returncode, sitegist.sql("SELECT status FROM site_summaries")

    return work


def test_it_waits_for_its_pipelines_and_feeds(work, tmp_path):
    slow = "class Slow:\n    async def process_item(self, row):\n        await asyncio.sleep(1)\n        return row\n"
    assert work(slow + "ITEM_PIPELINES = {Slow: 100}; FEEDS = {'rows.json': {}}") == (0, [("ok",)])
    assert len(json.loads((tmp_path / "rows.json").read_text())) == 1


@pytest.mark.parametrize(
    "settings", ["CLOSESPIDER_PAGECOUNT = 2", "SPIDER_MIDDLEWARES = {FailingStart: 500}", "EXTENSIONS = {is_chosen: 0}"]
)
def test_a_spider_that_closes_or_cannot_start_stops_the_worker_and_fails_no_site(work, settings):
    assert work(settings) == (1, [("waiting",)])
