"""Scrapy's downloader, made to account for each request that a site's walk waits for."""

from typing import Any

from scrapy import Request, Spider, signals
from scrapy.core.downloader import Downloader
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.internet.defer import Deferred

from crawler.sources.outbox import PendingRequest


class SiteDownloader(Downloader):
    """No middleware or signal tells when a request is replaced by another, or is kept out of the scheduler."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.total_concurrency = 0  # no limit, as this one would count the requests that wait in `PaceMiddleware`
        self._scheduled: set[PendingRequest[Any]] = set()
        crawler.signals.connect(self._on_request_scheduled, signals.request_scheduled)
        crawler.signals.connect(self._on_scheduler_empty, signals.scheduler_empty)

    def fetch(self, request: Request, spider: Spider | None = None) -> Deferred[Response | Request]:
        self._scheduled.discard(request.meta.get("pending"))
        return super().fetch(request).addCallback(_adopt_replacement, request)

    def _on_request_scheduled(self, request: Request) -> None:
        if pending := request.meta.get("pending"):
            self._scheduled.add(pending)

    def _on_scheduler_empty(self) -> None:
        if self._scheduled and (scheduler := self.crawler.engine.scheduler) is not None:
            while self._scheduled and not scheduler.has_pending_requests():
                self._scheduled.pop().drop("the scheduler, or a handler of request_scheduled, dropped it")


def _adopt_replacement(result: Response | Request, request: Request) -> Response | Request:
    """A new request from a middleware stands in for the one that it replaces, unless it has a callback of its own."""
    meta = request.meta
    if isinstance(result, Response):  # one that a middleware has downloaded itself names that other request
        is_foreign = "pending" in meta and result.request and result.meta.get("pending") is not meta["pending"]
        return result.replace(request=request) if is_foreign else result
    ours = {key: meta[key] for key in ("site", "pending") if key in meta}
    if not ours.items() <= result.meta.items():  # it was not made with `request.replace`
        result.meta.update(meta | result.meta | ours)
    if result.callback in (None, request.callback):
        result.callback, result.errback = request.callback, request.errback
    elif pending := result.meta.pop("pending", None):
        pending.drop("a middleware replaced it with a request for another callback")
    return result
