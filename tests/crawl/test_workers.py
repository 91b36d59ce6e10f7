import asyncio
from contextlib import closing

import pytest

from crawler.workers import pool
from crawler.workers.batcher import Batcher
from tests.crawl.mishaps import shout


@pytest.mark.parametrize("mishap", ["crash", "hang", "raise"])
def test_what_breaks_a_worker_costs_only_itself(mishap, monkeypatch):
    monkeypatch.setattr(pool, "PAGE_SECONDS", 1)
    with closing(pool.Pool(1)) as workers:
        before, culprit, after = asyncio.run(workers.map(shout, ["osier", mishap, "rush"]))
    assert (before, culprit.outcome, after) == ("OSIER", "error", "RUSH")


def test_work_is_batched_and_each_caller_gets_its_own_result():
    sizes = []

    async def double(numbers):
        sizes.append(len(numbers))
        await asyncio.sleep(0)
        return [2 * number for number in numbers]

    async def submit_all():
        batcher = Batcher(double, size=4, lanes=2, linger=0)
        return await asyncio.gather(*map(batcher.submit, range(10)))

    assert asyncio.run(submit_all()) == list(range(0, 20, 2))
    assert sizes == [4, 4, 2]
