import asyncio
from contextlib import ExitStack

from crawler.workers.scheduling import MOST_POSTPONED, SummaryScheduler


class Summaries:
    """Summaries that start when they are given a turn, and go on until they are cancelled."""

    def __init__(self, turns):
        self.turns, self.started, self.tasks = turns, [], {}

    async def add(self, *sizes):
        self.tasks |= {pages: asyncio.create_task(self._run(pages)) for pages in sizes}
        await settle()

    async def _run(self, pages):
        async with self.turns.admitted(pages):
            self.started.append(pages)
            await asyncio.Event().wait()


async def settle():
    for _ in range(5):
        await asyncio.sleep(0)


def test_summaries_wait_for_busy_workers_and_leave_one_for_a_walk():
    async def scenario():
        summaries = Summaries(turns := SummaryScheduler(2))
        with turns.walking():
            with turns.parsing(), turns.parsing():
                await summaries.add(3, 5, 90)
                assert summaries.started == []
            await settle()
            assert summaries.started == [3]
        await settle()
        assert summaries.started == [3, 90]

    asyncio.run(scenario())


def test_a_lone_worker_summarises_during_a_walk():
    async def scenario():
        summaries = Summaries(turns := SummaryScheduler(1))
        with turns.walking():
            await summaries.add(7)
            assert summaries.started == [7]

    asyncio.run(scenario())


def test_the_oldest_summary_goes_ahead_when_too_many_wait():
    async def scenario():
        summaries = Summaries(turns := SummaryScheduler(2))
        with ExitStack() as busy:
            for use in (turns.walking(), turns.parsing(), turns.parsing()):
                busy.enter_context(use)
            await summaries.add(*range(MOST_POSTPONED + 1))
            assert summaries.started == [0]

    asyncio.run(scenario())


def test_a_cancelled_summary_gives_up_its_turn_or_its_place():
    async def scenario():
        summaries = Summaries(SummaryScheduler(1))
        await summaries.add(1, 9, 2)
        summaries.tasks[9].cancel()
        summaries.tasks[1].cancel()
        await settle()
        assert summaries.started == [1, 2]

    asyncio.run(scenario())
