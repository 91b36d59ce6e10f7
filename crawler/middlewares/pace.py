"""How soon and how many requests may go out: to a host, to a server, and in all.

Scrapy's download slots cannot do this for many sites, as a request that waits for one host holds up all the others.
"""

import asyncio
from time import monotonic
from weakref import WeakValueDictionary

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.addresses import without_www
from crawler.fetching.failures import REDIRECT_STATUSES, retry_after
from crawler.fetching.private_addresses import host_and_port
from crawler.fetching.session import Backlog, SiteSession
from crawler.limits import MAX_WAIT_SECONDS, backoff_seconds
from crawler.middlewares import SiteMiddleware, session_of
from crawler.options import Options
from crawler.outcomes import FetchError, Outcome


class HostPace:
    """The pace of one host, which all sites on it share."""

    def __init__(self, options: Options, server: asyncio.Semaphore, total: asyncio.Semaphore) -> None:
        self.delay = options.delay
        self._host, self._server, self._total = asyncio.Semaphore(options.per_host), server, total
        self._head_of_queue = asyncio.Lock()
        self._last_start = self._paused_until = float("-inf")

    def pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, monotonic() + seconds)

    def seconds_to_wait(self) -> float:
        return max(self._last_start + self.delay, self._paused_until) - monotonic()

    async def acquire(self, backlog: Backlog) -> float:
        """Wait until a request may go out. Returns the seconds that it was held up by requests to other hosts."""
        await self._host.acquire()
        try:
            async with self._head_of_queue:
                ready = monotonic() + max(0, self.seconds_to_wait())
                await self._acquire_shared(backlog)
        except asyncio.CancelledError:
            self._host.release()
            raise
        self._last_start = monotonic()
        return self._last_start - ready

    def release(self) -> None:
        for semaphore in (self._host, self._server, self._total):
            semaphore.release()

    def keep_until_idle(self) -> None:
        """Keep this object alive until its wait is over, so that the next site on this host waits too."""
        if (wait := self.seconds_to_wait()) > 0:
            asyncio.get_running_loop().call_later(min(wait, MAX_WAIT_SECONDS), lambda: self)

    async def _acquire_shared(self, backlog: Backlog) -> None:
        while True:
            while (wait := self.seconds_to_wait()) > 0:
                await asyncio.sleep(wait)
            await backlog.has_room.wait()
            await self._server.acquire()
            try:
                await self._total.acquire()
            except asyncio.CancelledError:
                self._server.release()
                raise
            if self.seconds_to_wait() <= 0:
                return
            self._server.release()  # the host has asked for a pause meanwhile
            self._total.release()


class PaceMiddleware(SiteMiddleware):
    """Also honours `Crawl-delay`, from `meta["crawl_delay"]`, and `Retry-After`."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._hosts: WeakValueDictionary[tuple[str, int], HostPace] = WeakValueDictionary()
        self._servers: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._total: asyncio.Semaphore | None = None
        self._in_flight: dict[Request, HostPace] = {}
        self._may_ask_to_wait = REDIRECT_STATUSES | set(map(int, crawler.settings.getlist("RETRY_HTTP_CODES")))

    async def process_request(self, request: Request) -> None:
        site = session_of(request, self.crawler)
        pace = await self._pace_of(request.url, site)
        pace.delay = max(pace.delay, request.meta.pop("crawl_delay", 0))
        async with site.until_closed():
            held_up = await pace.acquire(site.backlog)
        self._in_flight[request] = pace
        if task := asyncio.current_task():  # a later middleware may replace the request, and no hook tells of that
            task.add_done_callback(lambda _: self._release(request))
        site.extend_deadline(held_up)
        if reason := _refusals(site, self).get(pace):
            raise FetchError(Outcome.RATE_LIMITED, reason)

    def process_response(self, request: Request, response: Response) -> Response:
        pace = self._release(request)
        if pace and response.status in self._may_ask_to_wait:
            wait = retry_after(response) or 0
            if wait > MAX_WAIT_SECONDS:
                reason = f"the server asks for a wait of {wait:g} seconds; the limit is {MAX_WAIT_SECONDS}"
                _refusals(session_of(request, self.crawler), self)[pace] = reason
                raise FetchError(Outcome.RATE_LIMITED, reason)
            least = 2 * backoff_seconds(request.meta.get("retry_times", 0)) if response.status == 429 else 0
            pace.pause(max(wait, least))
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._release(request)

    def _release(self, request: Request) -> HostPace | None:
        if pace := self._in_flight.pop(request, None):
            pace.release()
        return pace

    async def _pace_of(self, url: str, site: SiteSession) -> HostPace:
        (name, port), options = host_and_port(url), site.options
        host, key = await site.host(name), (without_www(name), 0 if port in (80, 443) else port)
        if (pace := self._hosts.get(key)) is None:
            address = min(host.addresses, default=name)
            self._total = self._total or asyncio.Semaphore(options.max_in_flight)
            server = self._servers.setdefault(address, asyncio.Semaphore(max(options.per_server, options.per_host)))
            pace = self._hosts[key] = HostPace(options, server, self._total)
        if pace not in _refusals(site, self):
            _refusals(site, self)[pace] = ""
            site.on_close.append(pace.keep_until_idle)
        return pace


def _refusals(site: SiteSession, middleware: PaceMiddleware) -> dict[HostPace, str]:
    """The hosts that a site uses, each with the reason if it has asked for too long a wait."""
    refusals: dict[HostPace, str] = site.state.setdefault(middleware, {})
    return refusals
