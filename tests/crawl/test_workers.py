import asyncio
import os
import sys
from contextlib import closing

import pytest

from crawler.workers import pool
from crawler.workers.batcher import Batcher
from tests.crawl.mishaps import shout
from tests.crawl.running import QUICK, run
from tests.crawl.web import linked_pages, page

SABOTAGE = """
import os
from extraction import summary
from extraction.pages import parse

def crashing_on(word, function):
    return lambda first, *rest: os._exit(9) if word in repr(first) else function(first, *rest)

parse.parse_page = crashing_on("unparsable", parse.parse_page)
summary.summarize_pages = crashing_on("unrankable", summary.summarize_pages)
"""


@pytest.mark.parametrize("mishap", ["crash", "hang", "raise"])
def test_what_breaks_a_worker_costs_only_itself(mishap, monkeypatch):
    monkeypatch.setattr(pool, "PAGE_SECONDS", 1)
    with closing(pool.Workers(1)) as workers:
        before, culprit, after = asyncio.run(workers.map(shout, ["osier", mishap, "rush"]))
    assert (before, culprit.outcome, after) == ("OSIER", "error", "RUSH")


def test_a_worker_is_replaced_after_a_large_summary_only():
    async def processes(workers):
        sizes = (pool.LARGE_SITE - 1, pool.LARGE_SITE, 1)
        return [await workers.run_later(pages, os.getpid, seconds=60) for pages in sizes]

    with closing(pool.Workers(1)) as workers:
        small, large, next_one = asyncio.run(processes(workers))
    assert small == large != next_one


def test_a_page_that_crashes_the_analysis_does_not_cost_its_site(web, tmp_path):
    (tmp_path / "on_start.py").write_text(SABOTAGE)
    servers = [
        web.site(linked_pages(12) | {"/p9": page("odd", body=f"<p>{word}")}) for word in ("unparsable", "unrankable")
    ]
    path = os.pathsep.join([str(tmp_path), *sys.path])
    unparsable, unrankable = run(
        tmp_path, *(each.url for each in servers), *QUICK, env={"PYTHONPATH": path}
    ).sites.values()
    assert (unparsable.status, unparsable.pages) == ("ok", 11)
    assert ("/p9", "error") in unparsable.outcomes
    assert (unrankable.status, unrankable.pages) == ("ok", 3)
    assert "only the first 3" in unrankable.reason


def test_work_is_batched_and_each_caller_gets_its_own_result():
    sizes = []

    async def double(numbers):
        sizes.append(len(numbers))
        await asyncio.sleep(0)
        return [2 * number for number in numbers]

    async def submit_all():
        batcher = Batcher(double, size=4, concurrency=2, linger=lambda: 0)
        return await asyncio.gather(*map(batcher.submit, range(10)))

    assert asyncio.run(submit_all()) == list(range(0, 20, 2))
    assert sizes == [4, 4, 2]
