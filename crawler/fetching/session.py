"""One request at a time, for one site: guarded, paced and retried."""

import asyncio
from base64 import b64encode
from typing import NamedTuple

from scrapy import Request
from scrapy.http import Response
from scrapy.http.cookies import CookieJar

from crawler.addresses import Seed
from crawler.fetching import names, trust
from crawler.fetching.failures import RETRY_STATUSES, CutOff, Interrupted, download_failure, retry_after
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


class Session:
    """One site's use of the network, with its own cookies, login and leave to reach a private address."""

    def __init__(
        self, network: Network, seed: Seed, permits: frozenset[tuple[str, int]], deadline: asyncio.Timeout
    ) -> None:
        self.network, self._permits, self._deadline = network, permits, deadline
        self._origins: dict[str, _Origin] = {}
        self._cookies: CookieJar | None = None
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
    ) -> Response:
        """One URL's answer, with no redirect followed. A `body` is posted. If `patient`, a timeout is tried again."""
        pace = await self.pace_of(url)
        was_cut_off = False

        async def download() -> Response:
            request = self.network.request(url, headers or {}, body, html_only=html_only)
            if was_cut_off:  # the server may have sent all there is, and only misstated its length
                request.meta["download_fail_on_dataloss"] = False
            return await self._download(pace, request)

        for attempt in range(self.network.retries):
            backoff = min(FIRST_BACKOFF_SECONDS * 2**attempt, MAX_WAIT_SECONDS)
            try:
                response = await download()
            except NoPage as failure:
                is_waited_for = patient and not attempt and failure.outcome is Outcome.TIMEOUT
                if not (is_waited_for or isinstance(failure, Interrupted)):
                    raise
                was_cut_off = isinstance(failure, CutOff)
            else:
                if response.status not in RETRY_STATUSES:
                    return response
                if response.status == 429:
                    pace.pause(2 * backoff)
            await asyncio.sleep(backoff)
        return await download()

    async def pace_of(self, url: str) -> HostPace:
        """The pace of a URL's host, once the guard has let it pass."""
        return (await self._origin(url)).pace

    async def complete_chain(self, url: str) -> bool:
        """Whether the URL's certificate can be trusted once the issuers that its server leaves out are fetched."""
        if self.network.proxy:  # no connection may go round it
            return False

        async def download(address: str) -> bytes:
            return (await self.get(issuer)).body if (issuer := follow(address, address)) else b""

        (host, port), origin = host_and_port(url), await self._origin(url)
        try:
            async with asyncio.timeout(self.network.options.timeout):
                served = await trust.served_certificate(host, origin.dialled.addresses[0], port)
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
            name, proxy = await names.find(host), self.network.proxy
            if name.is_private and not self.network.options.allow_private and (host, port) not in self._permits:
                raise NoPage(Outcome.PRIVATE, f"{origin} is a private address; use --allow-private to fetch it")
            dialled = await names.find(proxy.host) if proxy else name
            if not dialled.addresses:
                raise NoPage(Outcome.UNREACHABLE, f"the host name {proxy.host if proxy else host} was not found")
            pace = self.network.paces.of(host, port, min(name.addresses, default=host))
            self._origins[origin] = _Origin(pace, dialled)
        return self._origins[origin]

    async def _download(self, pace: HostPace, request: Request) -> Response:
        async with pace.turn() as held_up:
            self.extend_deadline(held_up)
            if pace in self._turned_away:
                raise NoPage(Outcome.RATE_LIMITED, self._turned_away[pace])
            self._sign(request)
            try:
                response = await self.network.download(request)
            except Exception as error:
                failure = download_failure(error, self.network.options.timeout)
                if self.network.proxy:
                    failure.reason += ", through the proxy"
                raise failure from None
            if response.status in RETRY_STATUSES:
                self._heed(retry_after(response), pace)
        if "dataloss" in response.flags and not _is_whole(response):
            raise CutOff
        if b"Set-Cookie" in response.headers and self.network.keeps_cookies:
            self._cookies = CookieJar() if self._cookies is None else self._cookies
            self._cookies.extract_cookies(response, request)
        return response

    def _sign(self, request: Request) -> None:
        if self._logins and (login := self._logins.get(split_origin(request.url)[0])):
            request.headers["Authorization"] = login
        if self._cookies is not None:
            self._cookies.add_cookie_header(request)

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


def _is_whole(response: Response) -> bool:
    """Whether an answer that ended before its stated length lacks nothing that matters."""
    return response.status >= 300 or b"</html>" in response.body.lower()
