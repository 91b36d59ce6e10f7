"""Scrapy's proxies, except that the environment's are never used for a private address."""

from typing import Self
from urllib.parse import unquote
from urllib.request import getproxies

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares import httpproxy

from crawler.addresses import without_www
from crawler.fetching.failures import download_failure
from crawler.fetching.private_addresses import host_and_port
from crawler.fetching.proxies import basic_credentials, environment_proxy_for
from crawler.middlewares import session_of
from crawler.options import OptionError
from crawler.outcomes import FetchError, Outcome
from crawler.walk.urls import split_origin


class HttpProxyMiddleware(httpproxy.HttpProxyMiddleware):
    """A proxy in `meta["proxy"]`, from `--proxy` or a user's middleware, outranks those of the environment."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler, self.proxies = crawler, {}
        self.auth_encoding = crawler.settings["HTTPPROXY_AUTH_ENCODING"]
        self._uses_environment = crawler.settings.getbool("HTTPPROXY_ENABLED") and bool(getproxies())

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:  # type: ignore[override]
        meta = request.meta
        chosen_before = "environment_proxy" in meta and meta["environment_proxy"] == meta.get("proxy")
        if is_ours := self._uses_environment and ("proxy" not in meta or chosen_before):
            meta["proxy"] = await self._environment_proxy(request)
        if "proxy" in meta:
            super().process_request(request)
        if is_ours:
            meta["environment_proxy"] = meta["proxy"]  # Scrapy has moved its password to a header by now

    def process_exception(self, request: Request, exception: Exception) -> None:
        failure = download_failure(exception, request)
        if request.meta.get("proxy") and failure.outcome in (Outcome.UNREACHABLE, Outcome.TIMEOUT):
            self._failures(request)[without_www(host_and_port(request.url)[0])] = failure.reason

    async def _environment_proxy(self, request: Request) -> str | None:
        name = host_and_port(request.url)[0]
        host = await session_of(request, self.crawler).host(name)
        try:
            proxy = None if host.is_private else environment_proxy_for(request.url, host.addresses)
        except OptionError as error:
            raise FetchError(Outcome.ERROR, str(error)) from None
        # With only https_proxy set, the fallback from https to http would go round a proxy that is down.
        if not proxy and (reason := self._failures(request).get(without_www(name))):
            raise FetchError(Outcome.UNREACHABLE, reason)
        return split_origin(proxy.url_with_login)[0] if proxy else None

    def _failures(self, request: Request) -> dict[str, str]:
        """For the request's site, why a proxy gave no answer from each host."""
        failures: dict[str, str] = session_of(request, self.crawler).state.setdefault(self, {})
        return failures

    def _basic_auth_header(self, username: str, password: str) -> bytes:
        return basic_credentials(unquote(username), unquote(password or ""), self.auth_encoding or "utf-8")
