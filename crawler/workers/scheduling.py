"""Which worker does what, and when.

A worker needs about a second and 200 MB to load the models of a summary and to fill their caches. So the first worker
makes the summaries and the others read pages, until a run has proved large enough to repay that cost again.
"""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager

MOST_POSTPONED = 24  # each summary keeps its site open; past this number they go ahead of pages
SITE_COST = 20  # a summary costs as much as its pages and this many more
LARGE_RUN = 10_000  # the cost, in pages, of about ten seconds of summaries
LINGER_SECONDS = 0.003
LONGEST_LINGER_SECONDS = 0.05

_Turn = asyncio.Future[int]  # its result is the number of a worker


class Scheduler:
    def __init__(self) -> None:
        self._workers, self._idle, self._summarizing = 1, {0}, set[int]()
        self._walks = self._cost = 0
        self._pages: deque[_Turn] = deque()
        self._summaries: dict[_Turn, int] = {}  # with their pages, oldest first

    def add_worker(self) -> None:
        self._idle.add(self._workers)
        self._workers += 1
        self._assign()

    @contextmanager
    def walking(self) -> Iterator[None]:
        """Keep one worker free of summaries while this block runs, so that the walk's pages are parsed at once."""
        self._walks += 1
        try:
            yield
        finally:
            self._walks -= 1
            self._assign()

    def linger(self) -> float:
        """How long a small batch waits for more work. The more sites are being walked, the less the wait holds up."""
        return min(LINGER_SECONDS * self._walks, LONGEST_LINGER_SECONDS)

    def for_pages(self) -> AbstractAsyncContextManager[int]:
        """Wait for a worker, and hold it. The block gets its number."""
        self._pages.append(turn := _Turn())
        return self._holding(turn)

    def for_summary(self, pages: int) -> AbstractAsyncContextManager[int]:
        """As `for_pages`, for the summary of so many pages."""
        self._summaries[turn := _Turn()] = pages
        self._cost += pages + SITE_COST
        return self._holding(turn)

    @asynccontextmanager
    async def _holding(self, turn: _Turn) -> AsyncIterator[int]:
        try:
            self._assign()
            yield await turn
        finally:
            if turn.done() and not turn.cancelled():
                self._idle.add(turn.result())
                self._summarizing.discard(turn.result())
                self._assign()

    def _assign(self) -> None:
        if self._summaries and 0 in self._idle and self._workers > 1:
            self._give(0)
        for worker in sorted(self._idle, reverse=True):
            self._give(worker)

    def _give(self, worker: int) -> None:
        """Give an idle worker its next job, if there is one."""
        while True:
            if is_summary := self._summarizes_next(worker):
                # Once no walk is left, the run ends soonest if the largest goes first.
                waiting = self._summaries
                del waiting[turn := next(iter(waiting)) if self._walks else max(waiting, key=waiting.__getitem__)]
            elif self._pages:
                turn = self._pages.popleft()
            else:
                return
            if not turn.cancelled():
                break
        self._idle.remove(worker)
        if is_summary:
            self._summarizing.add(worker)
        turn.set_result(worker)

    def _summarizes_next(self, worker: int) -> bool:
        if not self._summaries or (worker and self._cost < LARGE_RUN):
            return False
        if len(self._summaries) > MOST_POSTPONED or (worker == 0 and self._workers > 1):
            return True
        # A walk cannot go on until its pages are parsed, whereas nothing waits for a summary.
        is_kept_for_walks = self._walks and worker and len(self._summarizing - {0}) == self._workers - 2
        return not (self._pages or is_kept_for_walks)
