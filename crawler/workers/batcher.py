"""Gathering single pieces of work into batches, which are much cheaper to hand to another process."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

Work = TypeVar("Work")
Result = TypeVar("Result")


class Batcher(Generic[Work, Result]):
    """Batches grow by themselves while `handle` is busy, and stay small and prompt while it is not.

    Up to `concurrency` batches run at once. One with fewer than `size` members waits `linger()` seconds for more.
    """

    def __init__(
        self,
        handle: Callable[[list[Work]], Awaitable[Sequence[Result]]],
        *,
        size: int,
        concurrency: int,
        linger: Callable[[], float],
    ) -> None:
        self._handle, self._size, self._concurrency, self._linger = handle, size, concurrency, linger
        self._waiting: list[tuple[Work, asyncio.Future[Result]]] = []
        self._running: set[asyncio.Task[None]] = set()
        self._active = 0

    def submit(self, work: Work) -> asyncio.Future[Result]:
        future: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting.append((work, future))
        if self._active < self._concurrency and (len(self._waiting) - 1) % self._size == 0:
            self._active += 1
            self._running.add(task := asyncio.create_task(self._drain()))
            task.add_done_callback(self._running.discard)
        return future

    def cancel(self) -> None:
        for task in self._running:
            task.cancel()

    async def _drain(self) -> None:
        try:
            while self._waiting:
                if len(self._waiting) < self._size:
                    await asyncio.sleep(self._linger())
                batch, self._waiting = self._waiting[: self._size], self._waiting[self._size :]
                if batch:
                    await self._handle_batch(batch)
        finally:
            self._active -= 1

    async def _handle_batch(self, batch: list[tuple[Work, asyncio.Future[Result]]]) -> None:
        try:
            results = await self._handle([work for work, _ in batch])
        except Exception as error:
            for _, future in batch:
                if not future.done():
                    future.set_exception(error)
        else:
            for (_, future), result in zip(batch, results, strict=True):
                if not future.done():
                    future.set_result(result)
