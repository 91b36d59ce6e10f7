"""One request at a time, for one site: guarded, paced and retried."""

import asyncio
from base64 import b64encode
from itertools import count
from typing import NamedTuple

from scrapy import Request
from scrapy.http import Response

from crawler.addresses import Seed, without_www
from crawler.fetching import names, trust
from crawler.fetching.bodies import INCOMPLETE, Completeness
from crawler.fetching.components import TIMED_OUT, completeness_of
from crawler.fetching.cookies import Cookies
from crawler.fetching.failures import RETRY_STATUSES, Interrupted, download_failure, retry_after, timeout_failure
from crawler.fetching.guard import host_and_port
from crawler.fetching.network import Network
from crawler.fetching.pace import HostPace
from crawler.limits import MAX_WAIT_SECONDS
from crawler.outcomes import NoPage, Outcome
from crawler.walk.urls import follow, split_origin

FIRST_BACKOFF_SECONDS = 0.5
NOTICEABLE_SECONDS = 0.02


class _Origin(NamedTuple):
    pace: HostPace
    dialled: names.Name  # held, so that it stays resolvable
    proxy: Seed | None


class Session:
    """One site's use of the network, with its own cookies, login and leave to reach a private address."""

    def __init__(
        self, network: Network, seed: Seed, permits: frozenset[tuple[str, int]], deadline: asyncio.Timeout
    ) -> None:
        self.network, self._permits, self._deadline = network, permits, deadline
        self._origins: dict[str, _Origin] = {}
        self._cookies: Cookies | None = None
        self._proxy_failures: dict[str, str] = {}  # why, for each host that a proxy gave no answer from
        self._turned_away: dict[HostPace, str] = {}  # why, for each host that asks for too long a wait
        self._logins = logins_of(seed)

    async def get(
        self,
        url: str,
        headers: dict[str, str] | None = None,
        *,
        html_only: bool = False,
        patient: bool = False,
        body: bytes = b"",
        up_to: int = 0,
    ) -> Response:
        """One URL's answer, with no redirect followed. A `body` is posted. If `patient`, a timeout is tried again.

        An incomplete answer raises `NoPage`, unless `up_to` asks for only so many bytes of a text file.
        """
        origin = await self._origin(url)
        earlier: Response | None = None
        for attempt in count():
            is_last, may_wait = attempt >= self.network.retries, patient and not attempt
            backoff = min(FIRST_BACKOFF_SECONDS * 2**attempt, MAX_WAIT_SECONDS)
            request = self.network.request(url, headers or {}, body, origin.proxy, html_only=html_only, up_to=up_to)
            try:
                response = _fuller(await self._download(origin, request), earlier)
            except NoPage as failure:
                if is_last or not (
                    isinstance(failure, Interrupted) or (may_wait and failure.outcome is Outcome.TIMEOUT)
                ):
                    raise
            else:
                if is_last or not _is_worth_repeating(response, attempt, may_wait):
                    break
                if response.status == 429:
                    origin.pace.pause(2 * backoff)
                earlier = response
            await asyncio.sleep(backoff)
        if not up_to:
            if TIMED_OUT in response.flags and completeness_of(response) is not Completeness.WHOLE:
                raise timeout_failure(self.network.options.timeout)
            if reason := INCOMPLETE.get(completeness_of(response)):
                raise NoPage(Outcome.UNREACHABLE, reason)
        return response

    async def wait_after(self, url: str, seconds: float) -> None:
        """Wait as the URL's host asks, wherever the next request goes. Raises `NoPage` if that is too long."""
        self._heed(seconds, await self.pace_of(url))
        await asyncio.sleep(seconds)

    async def pace_of(self, url: str) -> HostPace:
        """The pace of a URL's host, once the guard has let it pass."""
        return (await self._origin(url)).pace

    async def complete_chain(self, url: str) -> bool:
        """Whether the URL's certificate can be trusted once the issuers that its server leaves out are fetched."""

        async def download(address: str) -> bytes:
            return (await self.get(issuer)).body if (issuer := follow(address, address)) else b""

        (host, port), origin = host_and_port(url), await self._origin(url)
        try:
            async with asyncio.timeout(self.network.options.timeout):
                served = await trust.served_certificate(host, port, origin.dialled.addresses[0], origin.proxy)
            return await trust.complete_chain(served, download)
        except Exception:  # a malformed certificate raises one of many errors that share no base
            return False

    def extend_deadline(self, seconds: float) -> None:
        """Time spent behind other sites does not count against this one."""
        if seconds > NOTICEABLE_SECONDS and (when := self._deadline.when()) and not self._deadline.expired():
            self._deadline.reschedule(when + seconds)

    def close(self) -> None:
        for origin in self._origins.values():
            self.network.paces.remember(origin.pace)

    async def _origin(self, url: str) -> _Origin:
        origin = split_origin(url)[0]
        if origin not in self._origins:
            host, port = host_and_port(url)
            name = await names.find(host)
            if name.is_private and not self.network.options.allow_private and (host, port) not in self._permits:
                raise NoPage(Outcome.PRIVATE, f"{origin} is a private address; use --allow-private to fetch it")
            proxy = self.network.proxy_for(url, name)
            # With only https_proxy set, the fallback from https to http would go round a proxy that is down.
            if not proxy and (reason := self._proxy_failures.get(without_www(host))):
                raise NoPage(Outcome.UNREACHABLE, reason)
            dialled = await names.find(proxy.host) if proxy else name
            if not dialled.addresses:
                reason = f"the host name {proxy.host if proxy else host} was not found"
                raise self._noting_proxy(NoPage(Outcome.UNREACHABLE, reason), url, proxy)
            pace = self.network.paces.of(host, port, min(name.addresses, default=host))
            self._origins[origin] = _Origin(pace, dialled, proxy)
        return self._origins[origin]

    async def _download(self, origin: _Origin, request: Request) -> Response:
        pace = origin.pace
        async with pace.turn() as held_up:
            self.extend_deadline(held_up)
            if pace in self._turned_away:
                raise NoPage(Outcome.RATE_LIMITED, self._turned_away[pace])
            self._sign(request)
            try:
                response = await self.network.download(request)
            except Exception as error:
                failure = download_failure(error, self.network.options.timeout)
                raise self._noting_proxy(failure, request.url, origin.proxy) from None
            if response.status in RETRY_STATUSES:
                self._heed(retry_after(response), pace)
        if b"Set-Cookie" in response.headers and self.network.keeps_cookies:
            self._cookies = self._cookies or Cookies()
            self._cookies.take_from(response, request)
        return response

    def _noting_proxy(self, failure: NoPage, url: str, proxy: Seed | None) -> NoPage:
        if proxy:
            failure.reason += ", through the proxy"
            if failure.outcome in (Outcome.UNREACHABLE, Outcome.TIMEOUT):
                self._proxy_failures[without_www(host_and_port(url)[0])] = failure.reason
        return failure

    def _sign(self, request: Request) -> None:
        if self._logins and (login := self._logins.get(split_origin(request.url)[0])):
            request.headers["Authorization"] = login
        if self._cookies is not None:
            self._cookies.add_to(request)

    def _heed(self, wait: float | None, pace: HostPace) -> None:
        if wait is not None and wait > MAX_WAIT_SECONDS:
            reason = f"the server asks for a wait of {wait:g} seconds; the limit is {MAX_WAIT_SECONDS}"
            self._turned_away[pace] = reason
            raise NoPage(Outcome.RATE_LIMITED, reason)
        pace.pause(wait or 0)


def logins_of(seed: Seed) -> dict[str, str]:
    """The `Authorization` for the seed's origin, and for the same host if it redirects from http to https."""
    if not seed.login:
        return {}
    origin = split_origin(seed.url)[0]
    login = "Basic " + b64encode(":".join(seed.login).encode()).decode()
    return dict.fromkeys([origin, origin.replace("http://", "https://")], login)


def _is_worth_repeating(response: Response, attempt: int, may_wait: bool) -> bool:
    completeness = completeness_of(response)
    if response.status in RETRY_STATUSES:
        return True
    if completeness in INCOMPLETE:
        return may_wait or TIMED_OUT not in response.flags
    return completeness is Completeness.UNCONFIRMED and not attempt


def _fuller(response: Response, earlier: Response | None) -> Response:
    """Of two answers that may each lack their end, the longer."""
    if earlier is None or Completeness.WHOLE in (completeness_of(response), completeness_of(earlier)):
        return response
    return earlier if len(earlier.body) > len(response.body) else response
