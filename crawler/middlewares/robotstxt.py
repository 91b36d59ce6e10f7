"""Obeys robots.txt as RFC 9309 has it. Scrapy's middleware allows everything when the file cannot be had."""

import asyncio
from time import monotonic

from scrapy import Request

from crawler.fetching.bodies import Body
from crawler.fetching.failures import completeness_of
from crawler.fetching.robots import Rules, product_tokens
from crawler.fetching.session import SiteSession
from crawler.limits import MAX_ROBOTS_BYTES, ROBOTS_SECONDS
from crawler.middlewares import SiteMiddleware, session_of
from crawler.outcomes import FetchError, Outcome
from crawler.walk.urls import split_origin


class RobotsTxtMiddleware(SiteMiddleware):
    async def process_request(self, request: Request) -> None:
        if not request.meta.get("dont_obey_robotstxt"):
            url = request.url if request.url.count("/") > 2 else f"{request.url}/"
            rules = await self.rules_for(url, session_of(request, self.crawler))
            rules.check(url)
            request.meta["crawl_delay"] = rules.delay

    async def rules_for(self, url: str, site: SiteSession) -> Rules:
        """Each site has its own copy of each host's rules. Raises `FetchError` if nothing may be fetched."""
        copies, origin = site.state.setdefault(self, {}), split_origin(url)[0]
        if origin not in copies or monotonic() > copies[origin][0]:
            copies[origin] = monotonic() + ROBOTS_SECONDS, asyncio.create_task(self._fetch(origin, site))
        task: asyncio.Task[Rules | FetchError] = copies[origin][1]
        rules = task.result() if task.done() else await asyncio.shield(task)
        if isinstance(rules, FetchError):
            raise FetchError(rules.outcome, rules.reason)
        return rules

    async def _fetch(self, origin: str, site: SiteSession) -> Rules | FetchError:
        names = product_tokens(self.crawler.settings["ROBOTSTXT_USER_AGENT"] or site.user_agent)
        hops: list[str] = []
        request = site.request(
            f"{origin}/robots.txt", up_to=MAX_ROBOTS_BYTES, retry_timeout=True, dont_obey_robotstxt=True, hops=hops
        )
        try:
            response = await site.download(request)
            return Rules.from_answer(response.status, Body(response.body, completeness_of(response)), names)
        except FetchError as failure:
            if failure.outcome is Outcome.REDIRECT_LOOP:
                return Rules("", names)
            reason = f"robots.txt could not be read: {failure.reason}"
            # A host that gives no answer at all has that as its outcome.
            is_answered = failure.outcome in (Outcome.TOO_LARGE, Outcome.HTTP_ERROR) or (
                hops and failure.outcome in (Outcome.UNREACHABLE, Outcome.TIMEOUT)
            )
            if is_answered:
                return FetchError(Outcome.ROBOTS_UNREACHABLE, reason)
            return FetchError(failure.outcome, reason if failure.outcome is Outcome.DROPPED else failure.reason)
