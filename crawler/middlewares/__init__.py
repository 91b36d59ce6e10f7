"""The spider's middlewares. `crawler.spider.COMPONENTS` gives their order."""

from typing import Any, Self, cast

from scrapy import Request
from scrapy.crawler import Crawler

from crawler.fetching.session import SiteSession


class SiteMiddleware:
    """A downloader middleware that works site by site."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)


def session_of(request: Request, crawler: Crawler) -> SiteSession:
    """The session of a request's site. Requests that a user's component makes share one of their own."""
    session: SiteSession = request.meta.setdefault("site", cast(Any, crawler.spider).default_session)
    return session
