"""Scrapy's retries, with a pause between tries, and for incomplete answers too."""

import asyncio

from scrapy import Request
from scrapy.downloadermiddlewares import retry
from scrapy.http import Response

from crawler.fetching import tls
from crawler.fetching.bodies import INCOMPLETE, Completeness
from crawler.fetching.failures import TIMED_OUT, Interrupted, Untrusted, completeness_of, download_failure
from crawler.fetching.private_addresses import host_and_port
from crawler.fetching.proxies import proxy_of
from crawler.limits import backoff_seconds
from crawler.middlewares import SiteMiddleware, session_of
from crawler.outcomes import Outcome
from crawler.walk.urls import follow


class RetryMiddleware(retry.RetryMiddleware):
    """A timeout is tried again only once, and only for a request with `meta["retry_timeout"]`, such as a home page."""

    async def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        response = _longer(response, request.meta.pop("earlier_response", None))
        completeness = completeness_of(response)
        if response.status in self.retry_http_codes:
            return await self._try_again(request, str(response.status)) or response
        is_cut = completeness in INCOMPLETE and (TIMED_OUT not in response.flags or _may_wait_again(request))
        is_doubtful = completeness is Completeness.UNCONFIRMED and not request.meta.get("retry_times")
        if (is_cut or is_doubtful) and (again := await self._try_again(request, completeness)):
            again.meta["earlier_response"] = response
            again.meta.pop("dont_cache", None)  # it was set for the incomplete answer only
            return again
        return response

    async def process_exception(self, request: Request, exception: Exception) -> Request | None:  # type: ignore[override]
        failure = download_failure(exception, request)
        is_waited_for = failure.outcome is Outcome.TIMEOUT and _may_wait_again(request)
        if isinstance(failure, Interrupted) or is_waited_for or isinstance(exception, self.exceptions_to_retry):
            return await self._try_again(request, exception)
        return None

    async def _try_again(self, request: Request, reason: str | Exception) -> Request | None:
        if request.meta.get("dont_retry") or not (spider := self.crawler.spider):
            return None
        if again := retry.get_retry_request(request, spider=spider, reason=reason):
            async with session_of(request, self.crawler).until_closed():
                await asyncio.sleep(backoff_seconds(request.meta.get("retry_times", 0)))
        return again


class IntermediateCertificateMiddleware(SiteMiddleware):
    """Fetches the issuers that a server leaves out of its certificate's chain, as a browser does, and tries again."""

    async def process_exception(self, request: Request, exception: Exception) -> Request | None:
        if request.meta.get("is_chain_completed") or not isinstance(download_failure(exception, request), Untrusted):
            return None
        site, proxy, (name, port) = session_of(request, self.crawler), proxy_of(request), host_and_port(request.url)

        async def download(address: str) -> bytes:
            url = follow(address, address)
            meta = {"dont_obey_robotstxt": True, "is_chain_completed": True}
            return (await site.download(site.request(url, None, b"", **meta))).body if url else b""

        try:
            async with site.until_closed(site.options.timeout):
                address = (await site.host(host_and_port(proxy.url)[0] if proxy else name)).addresses[0]
                served = await tls.served_certificate(name, port, address, proxy)
            is_trusted = await tls.complete_chain(served, download)
        except Exception:  # a malformed certificate raises one of many errors that share no base
            return None
        return request.replace(meta=request.meta | {"is_chain_completed": True}) if is_trusted else None


def _may_wait_again(request: Request) -> bool:
    return bool(request.meta.get("retry_timeout")) and not request.meta.get("retry_times")


def _longer(response: Response, earlier: Response | None) -> Response:
    """Of two answers that may each lack their end, the longer."""
    if earlier is None or completeness_of(response) is Completeness.WHOLE:
        return response
    return earlier if len(earlier.body) > len(response.body) else response
