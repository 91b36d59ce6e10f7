import asyncio

from crawler.workers.scheduling import LARGE_RUN, MOST_POSTPONED, Scheduler


class Jobs:
    """Jobs that hold a worker until they are ended. A number names a summary of so many pages, and a word a batch."""

    def __init__(self, workers):
        self.scheduler, self.running, self._tasks = Scheduler(), {}, {}
        for _ in range(workers - 1):
            self.scheduler.add_worker()

    async def add(self, *names):
        self._tasks |= {name: asyncio.create_task(self._run(name)) for name in names}
        await settle()

    async def end(self, *names):
        for name in names:
            self._tasks[name].cancel()
        await settle()

    async def _run(self, name):
        turn = self.scheduler.for_summary(name) if isinstance(name, int) else self.scheduler.for_pages()
        async with turn as worker:
            assert worker not in self.running
            self.running[worker] = name
            try:
                await asyncio.Event().wait()
            finally:
                del self.running[worker]


async def settle():
    for _ in range(5):
        await asyncio.sleep(0)


def test_in_a_small_run_only_the_first_worker_summarises():
    async def scenario():
        jobs = Jobs(2)
        await jobs.add("a", "b", "c", 3, 90, 5)
        assert jobs.running == {1: "a", 0: "b"}
        await jobs.end("a", "b")
        assert jobs.running == {1: "c", 0: 90}
        await jobs.end("c")
        assert jobs.running == {0: 90}

    asyncio.run(scenario())


def test_in_a_large_run_every_worker_summarises_but_one_is_left_for_a_walk():
    async def scenario():
        jobs = Jobs(3)
        with jobs.scheduler.walking():
            await jobs.add(LARGE_RUN, 3, 5, 90)
            assert jobs.running == {0: LARGE_RUN, 2: 3}
        await settle()
        assert jobs.running == {0: LARGE_RUN, 2: 3, 1: 90}

    asyncio.run(scenario())


def test_a_lone_worker_takes_pages_first_unless_too_many_summaries_wait():
    async def scenario():
        jobs = Jobs(1)
        with jobs.scheduler.walking():
            await jobs.add("a", *range(MOST_POSTPONED + 1), "b")
            for ended, following in (("a", 0), (0, "b"), ("b", 1)):
                await jobs.end(ended)
                assert jobs.running == {0: following}

    asyncio.run(scenario())


def test_a_cancelled_job_gives_up_its_worker_or_its_place():
    async def scenario():
        jobs = Jobs(1)
        await jobs.add(1, 9, 2, "a")
        await jobs.end(9, "a", 1)
        assert jobs.running == {0: 2}

    asyncio.run(scenario())
