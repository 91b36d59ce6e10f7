"""Refuses private, loopback and link-local addresses that the user has not asked for."""

from scrapy import Request

from crawler.fetching.private_addresses import host_and_port
from crawler.middlewares import SiteMiddleware, session_of
from crawler.outcomes import FetchError, Outcome
from crawler.walk.urls import split_origin


class GuardMiddleware(SiteMiddleware):
    """The addresses that it checks are the only ones that can be dialled: see `crawler.fetching.resolver`."""

    async def process_request(self, request: Request) -> None:
        site, (name, port) = session_of(request, self.crawler), host_and_port(request.url)
        is_allowed = site.options.allow_private or (name, port) in site.permits or request.meta.get("allow_private")
        if (await site.host(name)).is_private and not is_allowed:
            origin = split_origin(f"{request.url}/")[0]
            raise FetchError(Outcome.PRIVATE, f"{origin} is a private address; use --allow-private to fetch it")
