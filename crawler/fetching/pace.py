"""How soon and how many requests may go out: to a host, to a server, and in all."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic
from weakref import WeakValueDictionary

from crawler.addresses import without_www
from crawler.limits import MAX_BACKLOG_BYTES, MAX_WAIT_SECONDS
from crawler.options import Options


class Backlog:
    """The bytes that have been fetched and not yet stored. Requests wait while there are too many."""

    def __init__(self) -> None:
        self._bytes = 0
        self.has_room = asyncio.Event()
        self.has_room.set()

    def add(self, size: int) -> None:
        self._bytes += size
        if self._bytes > MAX_BACKLOG_BYTES:
            self.has_room.clear()
        else:
            self.has_room.set()


class HostPace:
    """Shared by all sites on a host. Scrapy's own slots would count waiting requests against every other host."""

    def __init__(self, options: Options, server: asyncio.Semaphore, everyone: "Paces") -> None:
        self._delay = options.delay
        self._places = asyncio.Semaphore(options.per_host)
        self._server, self._everyone = server, everyone
        self._head_of_queue = asyncio.Lock()
        self._last_start = self._paused_until = float("-inf")

    def slow_down(self, delay: float) -> None:
        self._delay = max(self._delay, delay)

    def pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, monotonic() + seconds)

    def seconds_to_wait(self) -> float:
        return max(self._last_start + self._delay, self._paused_until) - monotonic()

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[float]:
        """Wait until a request may go out. Gives the seconds that it was held up by requests to other hosts."""
        async with self._places:
            async with self._head_of_queue:
                ready = monotonic() + max(0, self.seconds_to_wait())
                await self._take_shared_places()
                self._last_start = monotonic()
            try:
                yield self._last_start - ready
            finally:
                self._release_shared_places()

    async def _take_shared_places(self) -> None:
        while True:
            while (wait := self.seconds_to_wait()) > 0:
                await asyncio.sleep(wait)
            await self._everyone.backlog.has_room.wait()
            await self._server.acquire()
            try:
                await self._everyone.in_flight.acquire()
            except asyncio.CancelledError:
                self._server.release()
                raise
            if self.seconds_to_wait() <= 0:
                return
            self._release_shared_places()  # the host asked for a pause meanwhile

    def _release_shared_places(self) -> None:
        self._server.release()
        self._everyone.in_flight.release()


class Paces:
    """The pace of each host that an open site uses."""

    def __init__(self, options: Options, most_in_flight: int) -> None:
        self._options = options
        self._hosts: WeakValueDictionary[tuple[str, int], HostPace] = WeakValueDictionary()
        self._servers: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self.in_flight = asyncio.Semaphore(most_in_flight)
        self.backlog = Backlog()

    def of(self, host: str, port: int, server_address: str) -> HostPace:
        key = without_www(host), 0 if port in (80, 443) else port
        if (pace := self._hosts.get(key)) is None:
            places = asyncio.Semaphore(max(self._options.per_server, self._options.per_host))
            server = self._servers.setdefault(server_address, places)
            pace = self._hosts[key] = HostPace(self._options, server, self)
        return pace

    def remember(self, pace: HostPace) -> None:
        """Keep a pace until its wait is over, for the sake of the next site on that host."""
        if (wait := pace.seconds_to_wait()) > 0:
            asyncio.get_running_loop().call_later(min(wait, MAX_WAIT_SECONDS), lambda: pace)
