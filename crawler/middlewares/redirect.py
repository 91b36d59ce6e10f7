"""Scrapy's redirects, kept within the site, and with a reason for each that is not followed."""

import asyncio
import re
from typing import Self
from urllib.parse import quote

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares import redirect
from scrapy.http import Response

from crawler.fetching.failures import REDIRECT_STATUSES, header, retry_after
from crawler.limits import MAX_WAIT_SECONDS
from crawler.middlewares import session_of
from crawler.outcomes import FetchError, Outcome
from crawler.walk.scope import check_redirect
from crawler.walk.urls import follow

# `Redirect / https://example.org` in Apache works for the home page, and glues every other path to the host.
_GLUED_ROBOTS = re.compile(r"^(https?://[^/]+)(robots\.txt)$")
_PRINTABLE = bytes(range(0x20, 0x7F))


class RedirectMiddleware(redirect.RedirectMiddleware):
    """`meta["may_follow"]` tells which addresses a request may lead to; without it, any."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls(crawler.settings)  # Scrapy's method would warn that no Referer is sent
        middleware.crawler = crawler
        return middleware

    async def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        location = header(response, b"Location") if response.status in REDIRECT_STATUSES else ""
        if not location or request.meta.get("dont_redirect"):
            return response
        # Read the address as a browser does, and keep its bytes.
        target = follow(response.url, quote(_GLUED_ROBOTS.sub(r"\1/\2", location).encode("latin-1"), safe=_PRINTABLE))
        if target is None:
            raise FetchError(Outcome.HTTP_ERROR, "it redirects to something that is not a web address")
        hops: list[str] = request.meta.setdefault("hops", [])
        hops.append(request.url)
        check_redirect(target, hops, request.meta.get("may_follow"), self.max_redirect_times)

        status = 302 if response.status == 300 else response.status
        result = super().process_response(request, Response(response.url, status, {"Location": target}))
        if isinstance(result, Response):
            return response
        if seconds := retry_after(response):
            async with session_of(request, self.crawler).until_closed():
                await asyncio.sleep(min(seconds, MAX_WAIT_SECONDS))
        result.meta.pop("retry_times", None)
        return result.replace(url=target)
