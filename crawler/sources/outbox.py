"""How the requests and pages of a site's walk get to Scrapy.

A walk is a coroutine that awaits its pages, while Scrapy takes output only from the spider's methods. So the walk puts
its output in the site's `Outbox`, and the next callback of that site yields it. If no callback is to come, as for the
site's first request, the spider's `start` yields it.
"""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from scrapy import Request
from scrapy.exceptions import CloseSpider
from scrapy.http import Response

from crawler.fetching.failures import check_complete, component_failure
from crawler.fetching.session import SiteSession
from crawler.items import PageItem, PendingPage
from crawler.outcomes import FetchError, Outcome

Result = TypeVar("Result")
Output = Request | PageItem

_FILTERED = FetchError(Outcome.DROPPED, "a spider middleware dropped it")


@dataclass
class _Callback:
    """One call of a callback: the request that it answers, and what it has yielded."""

    answered: "PendingRequest[Any] | None" = None
    yielded: list[Output] = field(default_factory=list)


_callback: ContextVar[_Callback] = ContextVar("callback")  # the one that this task runs


@dataclass(eq=False)
class PendingRequest(Generic[Result]):
    """A request that the walk waits for. It is in `meta["pending"]`, and so survives redirects and retries."""

    outbox: "Outbox"
    read: Callable[[Response], Awaitable[Result]]
    result: asyncio.Future[Result]
    has_left_spider: bool = False

    async def complete(self, response: Response) -> None:
        try:
            check_complete(response)
            async with self.outbox.site.until_closed():
                result = await self.read(response)
        except Exception as error:
            self.fail(error)
        else:
            if not self.result.done():
                self.result.set_result(result)

    def fail(self, error: Exception) -> None:
        if not self.result.done():
            self.result.set_exception(error)

    def drop(self, reason: str, outcome: Outcome = Outcome.DROPPED) -> None:
        self.fail(FetchError(outcome, reason))
        self.outbox.forget(self)


class Outbox:
    """The requests and pages of one site that the spider has yet to yield."""

    def __init__(self, site: SiteSession, spider: Any, start_output: "asyncio.Queue[Any]") -> None:
        self.site, self._spider, self._start_output = site, spider, start_output
        self._waiting: deque[Output] = deque()
        self._sent: set[PendingRequest[Any]] = set()  # those whose callbacks are still to come
        self._yielding: set[PendingRequest[Any]] = set()  # those whose callbacks are running
        self._changed = asyncio.Event()
        self._is_closed = False

    async def fetch(self, request: Request, read: Callable[[Response], Awaitable[Result]]) -> Result:
        """Have the spider yield the request, and its callback `read` the response. Raises `FetchError`."""
        result: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        request.meta["pending"] = PendingRequest(self, read, result)
        request.callback, request.errback = self._spider.parse, self._spider.on_failure
        self.put(request)
        return await result

    def put(self, output: Output) -> None:
        self._waiting.append(output)
        self._changed.set()
        self._use_start_if_needed()

    async def output_after(self, answered: PendingRequest[Any]) -> AsyncIterator[Output]:
        """What a callback yields. The last of a site's callbacks waits until the walk asks for more, or ends."""
        self._sent.discard(answered)
        self._yielding.add(answered)
        callback = _callback.get(_Callback())
        callback.answered = answered
        try:
            while True:
                while self._waiting:
                    callback.yielded.append(output := self._take())
                    yield output
                if self._sent or len(self._yielding) > 1 or self._is_closed:
                    return
                self._changed.clear()
                await self._changed.wait()
        finally:
            self.forget(answered)

    def forget(self, request: PendingRequest[Any]) -> None:
        """No callback of this request will yield anything more."""
        self._sent.discard(request)
        self._yielding.discard(request)
        self._use_start_if_needed()

    def close(self) -> None:
        """When the walk has ended. Its pages are still stored, and its requests are not sent."""
        self._is_closed = True
        self._waiting = deque(output for output in self._waiting if isinstance(output, PageItem))
        self._changed.set()
        self._use_start_if_needed()

    def _use_start_if_needed(self) -> None:
        while self._waiting and not self._yielding and (self._is_closed or not self._sent):
            self._start_output.put_nowait(self._take())

    def _take(self) -> Output:
        output = self._waiting.popleft()
        if isinstance(output, Request):
            self._sent.add(output.meta["pending"])
        return output


class DroppedOutputMiddleware:
    """The outermost spider middleware. It tells the walk what the others have filtered out, or it would wait."""

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for output in start:
            yield _passed(output)

    async def process_spider_output(self, response: Response | None, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        _callback.set(callback := _Callback(response.meta.get("pending") if response else None))
        failure = _FILTERED
        try:
            async for output in result:
                if (answered := callback.answered) and pending_of(output) is answered and not answered.result.done():
                    callback.answered = None  # the response was not used, and this request asks for it again
                    yield output
                else:
                    yield _passed(output)
        except CloseSpider:
            callback = _Callback()  # the run stops, and nothing counts as dropped
            raise
        except Exception as error:
            failure = component_failure("the spider or its middleware", error)
            raise
        finally:
            for output in callback.yielded:
                drop_unless_passed(output, failure)
            if callback.answered:  # this changes nothing for a walk that has its result
                unread = "its response did not reach SiteSpider.parse" if failure is _FILTERED else failure.reason
                callback.answered.drop(unread, failure.outcome)


def pending_of(output: object) -> PendingRequest[Any] | PendingPage | None:
    if isinstance(output, Request):
        return output.meta.get("pending")
    return output.page if isinstance(output, PageItem) else None


def drop_unless_passed(output: object, failure: FetchError = _FILTERED) -> None:
    if (pending := pending_of(output)) and not pending.has_left_spider:
        pending.drop(failure.reason, failure.outcome)


def _passed(output: object) -> object:
    if pending := pending_of(output):
        if pending.has_left_spider and isinstance(output, Request):
            del output.meta["pending"]  # a further request with a copy of `meta` must not answer for the first
        pending.has_left_spider = True
    return output
