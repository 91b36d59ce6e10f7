"""Pools of helper processes that the event loop can await."""

import asyncio
import logging
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from queue import SimpleQueue
from typing import TypeVar

from crawler.limits import PAGE_SECONDS
from crawler.outcomes import FetchError, Outcome
from crawler.workers.process import Arguments, Helper, HelperLost, Result
from crawler.workers.scheduling import Scheduler

logger = logging.getLogger(__name__)

Work = TypeVar("Work")

LARGE_SITE = 2000  # pages; Python would keep most of the memory of such a summary until its process ended


class Pool:
    """Starts with one helper, so that a small job pays for no more. A lost helper is replaced."""

    def __init__(self, size: int, *modules: str) -> None:
        self.size = size
        self._modules = modules
        self._helpers: list[Helper] = []
        self._idle: SimpleQueue[Helper] = SimpleQueue()
        self._threads = ThreadPoolExecutor(size)  # each waits on one helper's pipe
        self._closed = False
        self._idle.put(self._start())

    def grow(self) -> None:
        while len(self._helpers) < self.size:
            self._idle.put(self._start())

    def call(
        self, function: Callable[[*Arguments], Result], *arguments: *Arguments, seconds: float = 0, last: bool = False
    ) -> Result:
        """Wait for a helper, and call the function in it. After its `last` call a helper is replaced."""
        helper = self._idle.get()
        try:
            return helper.call(function, *arguments, seconds=seconds)
        except HelperLost:
            last = True
            raise
        finally:
            self._idle.put(self._replace(helper) if last and not self._closed else helper)

    def prepare(self, function: Callable[[], None]) -> None:
        """Have one helper call the function now, while the caller goes on."""
        self._threads.submit(self.call, function)

    async def run(
        self, function: Callable[[*Arguments], Result], *arguments: *Arguments, seconds: float = 0, last: bool = False
    ) -> Result:
        """As `call`, without blocking the event loop."""
        call = partial(self.call, function, *arguments, seconds=seconds, last=last)
        return await asyncio.get_running_loop().run_in_executor(self._threads, call)

    def close(self) -> None:
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for helper in list(self._helpers):
            helper.stop()

    def _start(self) -> Helper:
        self._helpers.append(helper := Helper(*self._modules))
        return helper

    def _replace(self, helper: Helper) -> Helper:
        helper.stop()
        successor = self._start()
        self._helpers.remove(helper)  # only now, or `grow` might start one too
        return successor


class Workers:
    """The processes that analyse pages and sites. Each is a pool of one, so that the scheduler can pick one."""

    def __init__(self, size: int, *modules: str) -> None:
        self.size, self.scheduler = size, Scheduler()
        self._modules, self._pools = modules, [Pool(1, *modules)]

    def grow(self) -> None:
        while len(self._pools) < self.size:
            self._pools.append(Pool(1, *self._modules))
            self.scheduler.add_worker()

    def prepare(self, function: Callable[[], None]) -> None:
        """Have the first worker call the function now, while the caller goes on."""
        self._pools[0].prepare(function)

    async def run(self, function: Callable[[*Arguments], Result], *arguments: *Arguments, seconds: float) -> Result:
        """Call a function on pages or a sitemap."""
        async with self.scheduler.for_pages() as worker:
            return await self._pools[worker].run(function, *arguments, seconds=seconds)

    async def run_later(
        self, pages: int, function: Callable[[*Arguments], Result], *arguments: *Arguments, seconds: float
    ) -> Result:
        """As `run`, once a worker can be spared for the summary of so many pages."""
        async with self.scheduler.for_summary(pages) as worker:
            return await self._pools[worker].run(function, *arguments, seconds=seconds, last=pages >= LARGE_SITE)

    async def map(self, step: Callable[[list[Work]], list[Result]], batch: list[Work]) -> Sequence[Result | FetchError]:
        """Run a step on a batch. If that fails each member is tried alone, so that only the culprit has no result."""
        try:
            return await self.run(step, batch, seconds=PAGE_SECONDS) if batch else []
        except Exception:
            logger.debug("A batch failed; trying its members one by one", exc_info=True)
        results: list[Result | FetchError] = []
        for work in batch:
            try:
                results += await self.run(step, [work], seconds=PAGE_SECONDS)
            except Exception as error:
                results.append(analysis_failure(error))
        return results

    def close(self) -> None:
        for pool in self._pools:
            pool.close()


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def analysis_failure(error: Exception) -> FetchError:
    """Any error as the failure of a page."""
    if isinstance(error, FetchError):
        return error
    cause = str(error) if isinstance(error, HelperLost) else f"{type(error).__name__}: {error}"
    return FetchError(Outcome.ERROR, f"the analysis failed: {cause.splitlines()[0][:200]}")
