"""When a site's summary gets a worker.

A walk cannot go on until its pages are parsed, whereas nothing waits for a summary. So parsing has priority, and
summaries run when a worker is free.
"""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

MOST_POSTPONED = 24  # each keeps its site open; past this number the oldest goes ahead


class SummaryScheduler:
    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._calls = self._walks = 0
        self._postponed: dict[asyncio.Event, int] = {}  # with their pages, oldest first
        self._admitted: set[asyncio.Event] = set()

    @contextmanager
    def parsing(self) -> Iterator[None]:
        """Count a worker as busy with pages while this block runs."""
        self._calls += 1
        try:
            yield
        finally:
            self._calls -= 1
            self._admit()

    @contextmanager
    def walking(self) -> Iterator[None]:
        """Keep one worker free of summaries while this block runs, so that the walk's pages are parsed at once."""
        self._walks += 1
        try:
            yield
        finally:
            self._walks -= 1
            self._admit()

    @asynccontextmanager
    async def admitted(self, pages: int) -> AsyncIterator[None]:
        """Wait until a worker can be spared for the summary of so many pages."""
        self._postponed[turn := asyncio.Event()] = pages
        try:
            self._admit()
            await turn.wait()
            yield
        finally:
            self._postponed.pop(turn, None)
            self._admitted.discard(turn)
            self._admit()

    def _admit(self) -> None:
        while self._postponed and len(self._admitted) < self._room():
            oldest = next(iter(self._postponed))
            turn = oldest if self._walks else max(self._postponed, key=self._postponed.__getitem__)
            del self._postponed[turn]
            self._admitted.add(turn)
            turn.set()

    def _room(self) -> int:
        if len(self._postponed) > MOST_POSTPONED:
            return self._workers
        is_one_kept = self._walks > 0 and self._workers > 1
        return self._workers - max(self._calls, is_one_kept)
