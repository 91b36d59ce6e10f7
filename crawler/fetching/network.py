"""One request at a time, for one site: guarded, paced and retried."""

import asyncio
from base64 import b64encode
from typing import Any, NamedTuple, cast
from urllib.parse import quote

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, Response
from scrapy.http.cookies import CookieJar

from crawler.addresses import Seed, parse_seed
from crawler.analysis.content_types import may_be_html
from crawler.fetching import header_cap, names
from crawler.fetching.failures import RETRY_STATUSES, Interrupted, download_failure, retry_after
from crawler.fetching.guard import host_and_port
from crawler.fetching.pace import HostPace, Paces
from crawler.limits import MAX_RETRIES, MAX_WAIT_SECONDS
from crawler.options import Options
from crawler.outcomes import NoPage, Outcome
from crawler.walk.urls import split_origin

FIRST_BACKOFF_SECONDS = 0.5
NOTICEABLE_SECONDS = 0.02


class Network:
    """What all the sites of a crawl share."""

    def __init__(self, crawler: Crawler, options: Options) -> None:
        self.crawler, self.options = crawler, options
        self.paces = Paces(options)
        agent = crawler.settings["USER_AGENT"] + (f" (+{options.contact})" if options.contact else "")
        self.headers = crawler.settings.getdict("DEFAULT_REQUEST_HEADERS") | {"User-Agent": agent}
        if options.language:
            self.headers["Accept-Language"] = f"{options.language}, *;q=0.1"
        self.meta: dict[str, Any] = {"download_timeout": options.timeout, "verbatim_url": True}
        self.proxy = parse_seed(options.proxy) if options.proxy else None
        if self.proxy:
            login = ":".join(quote(part, safe="") for part in self.proxy.login) + "@" if self.proxy.login else ""
            self.meta["proxy"] = split_origin(self.proxy.url)[0].replace("://", f"://{login}")
        header_cap.install()
        crawler.signals.connect(_stop_unless_html, signals.headers_received)
        self._is_direct = crawler.settings.getbool("DIRECT_DOWNLOADS")

    async def download(self, request: Request) -> Response:
        engine = self.crawler.engine
        if not self._is_direct:
            return await engine.download_async(request)
        send = engine.downloader.handlers.download_request_async
        return cast(Response, await engine.downloader.middleware.download_async(send, request))


def _stop_unless_html(headers: Headers, request: Request) -> None:
    if request.meta.get("html_only") and b"Location" not in headers:
        content_type = (headers.get(b"Content-Type") or b"").decode("latin-1")
        if not may_be_html(content_type):
            raise StopDownload(fail=False)


class _Origin(NamedTuple):
    pace: HostPace
    dialled: names.Name  # held, so that it stays resolvable


class Session:
    """One site's use of the network, with its own cookies, login and leave to reach a private address."""

    def __init__(
        self, network: Network, seed: Seed, permits: frozenset[tuple[str, int]], deadline: asyncio.Timeout
    ) -> None:
        self._network, self._permits, self._deadline = network, permits, deadline
        self._origins: dict[str, _Origin] = {}
        self._cookies: CookieJar | None = None
        self._turned_away: NoPage | None = None
        self._logins = {}
        if seed.login:
            self._logins[split_origin(seed.url)[0]] = "Basic " + b64encode(":".join(seed.login).encode()).decode()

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
        for attempt in range(MAX_RETRIES):
            backoff = FIRST_BACKOFF_SECONDS * 2**attempt
            try:
                response = await self._download(pace, url, headers, html_only, body)
            except NoPage as failure:
                if not (
                    isinstance(failure, Interrupted) or (patient and not attempt and failure.outcome is Outcome.TIMEOUT)
                ):
                    raise
            else:
                if response.status not in RETRY_STATUSES:
                    return response
                if response.status == 429:
                    pace.pause(2 * backoff)
            await asyncio.sleep(backoff)
        return await self._download(pace, url, headers, html_only, body)

    async def pace_of(self, url: str) -> HostPace:
        """The pace of a URL's host, once the guard has let it pass."""
        origin = split_origin(url)[0]
        if origin not in self._origins:
            host, port = host_and_port(url)
            name, proxy = await names.find(host), self._network.proxy
            if name.is_private and not self._network.options.allow_private and (host, port) not in self._permits:
                raise NoPage(Outcome.PRIVATE, f"{origin} is a private address; use --allow-private to fetch it")
            dialled = await names.find(proxy.host) if proxy else name
            if not dialled.addresses:
                raise NoPage(Outcome.UNREACHABLE, f"the host name {proxy.host if proxy else host} was not found")
            pace = self._network.paces.of(host, port, min(name.addresses, default=host))
            self._origins[origin] = _Origin(pace, dialled)
        return self._origins[origin].pace

    def close(self) -> None:
        for origin in self._origins.values():
            self._network.paces.remember(origin.pace)

    async def _download(
        self, pace: HostPace, url: str, headers: dict[str, str] | None, html_only: bool, body: bytes
    ) -> Response:
        async with pace.turn() as held_up:
            self.extend_deadline(held_up)
            if self._turned_away:
                raise self._turned_away
            request = self._request(url, headers or {}, html_only)
            if body:
                request = request.replace(method="POST", body=body)
            try:
                response = await self._network.download(request)
            except Exception as error:
                failure = download_failure(error, self._network.options.timeout)
                if self._network.proxy:
                    failure.reason += ", through the proxy"
                raise failure from None
            if response.status in RETRY_STATUSES:
                self._heed(retry_after(response), pace)
        if b"Set-Cookie" in response.headers:
            self._cookies = CookieJar() if self._cookies is None else self._cookies
            self._cookies.extract_cookies(response, request)
        return response

    def extend_deadline(self, seconds: float) -> None:
        """Time spent behind other sites does not count against this one."""
        if seconds > NOTICEABLE_SECONDS and (when := self._deadline.when()) and not self._deadline.expired():
            self._deadline.reschedule(when + seconds)

    def _request(self, url: str, headers: dict[str, str], html_only: bool) -> Request:
        network = self._network
        request = Request(url, headers=network.headers | headers, meta=network.meta | {"html_only": html_only})
        if self._logins and (login := self._logins.get(split_origin(url)[0])):
            request.headers["Authorization"] = login
        if self._cookies is not None:
            self._cookies.add_cookie_header(request)
        return request

    def _heed(self, wait: float | None, pace: HostPace) -> None:
        if wait is not None and wait > MAX_WAIT_SECONDS:
            reason = f"the server asks for a wait of {wait:g} seconds; the limit is {MAX_WAIT_SECONDS}"
            self._turned_away = NoPage(Outcome.RATE_LIMITED, reason)
            raise self._turned_away
        pace.pause(wait or 0)
