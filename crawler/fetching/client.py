"""Whole fetches for one site: through redirects, and within robots.txt."""

import asyncio
import re
from collections import Counter
from collections.abc import Callable
from time import monotonic
from typing import NamedTuple
from urllib.parse import quote

from scrapy.http import Response

from crawler.fetching.bodies import Body
from crawler.fetching.components import completeness_of
from crawler.fetching.failures import REDIRECT_STATUSES, Untrusted, header, retry_after
from crawler.fetching.robots import Rules
from crawler.fetching.session import Session
from crawler.limits import MAX_REDIRECTS, MAX_ROBOTS_BYTES, ROBOTS_SECONDS
from crawler.outcomes import NoPage, Outcome
from crawler.walk.urls import follow, split_origin

_KEEP_METHOD = (307, 308)
_MOST_RETURNS = 2  # redirects may come back to an address, after setting cookies
# `Redirect / https://example.org` in Apache works for the home page, and glues every other path to the host.
_GLUED_ROBOTS = re.compile(r"^(https?://[^/]+)(robots\.txt)$")
_PRINTABLE = bytes(range(0x20, 0x7F))


class Validators(NamedTuple):
    """The headers that ask whether the page at `url` has changed."""

    url: str
    headers: dict[str, str]


class Client:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.extend_deadline = session.extend_deadline
        self.notes: list[str] = []  # what a reader of the summary should know of the fetching
        self._rules: dict[str, asyncio.Task[Rules | NoPage]] = {}
        self._rules_expire = monotonic() + ROBOTS_SECONDS

    async def fetch(
        self,
        url: str,
        may_follow: Callable[[str], bool] | None = None,
        validators: Validators | None = None,
        *,
        html_only: bool = True,
        body: bytes = b"",
        up_to: int = 0,
    ) -> Response:
        """The answer at the end of a URL's redirects. Raises `NoPage` if there is none. See `Session.get`."""
        times_asked: Counter[str] = Counter()
        while times_asked[url] <= _MOST_RETURNS and times_asked.total() <= MAX_REDIRECTS:
            times_asked[url] += 1
            (await self.rules_for(url)).check(url)
            headers = validators.headers if validators and validators.url == url else None
            response = await self._session.get(
                url, headers, html_only=html_only, patient=may_follow is None, body=body, up_to=up_to
            )
            if (target := _redirect_target(response)) is None:
                return response
            if may_follow and not may_follow(target):
                raise NoPage(Outcome.OUT_OF_SCOPE, f"it redirects out of the site, to {target}")
            if response.status not in _KEEP_METHOD:
                body = b""
            elif body and headers:  # they say what the body is
                validators = Validators(target, {"Content-Type": headers.get("content-type", "application/json")})
            await self._wait_if_asked(response)
            url = target
        raise NoPage(Outcome.REDIRECT_LOOP, "its redirects never end")

    async def rules_for(self, url: str) -> Rules:
        if monotonic() > self._rules_expire:
            self._rules, self._rules_expire = {}, monotonic() + ROBOTS_SECONDS
        origin = split_origin(url)[0]
        if origin not in self._rules:
            self._rules[origin] = asyncio.create_task(self._fetch_rules(f"{origin}/robots.txt"))
        task = self._rules[origin]
        rules = task.result() if task.done() else await asyncio.shield(task)
        if isinstance(rules, NoPage):
            raise NoPage(rules.outcome, rules.reason)
        return rules

    def close(self) -> None:
        for task in self._rules.values():
            task.cancel()
        self._session.close()

    async def _fetch_rules(self, url: str) -> Rules | NoPage:
        is_redirected = False
        try:
            response = await self._first_contact(url)
            for _ in range(MAX_REDIRECTS):
                if (target := _redirect_target(response)) is None:
                    break
                is_redirected = True
                await self._wait_if_asked(response)
                response = await self._first_contact(target)
            body = Body(response.body, completeness_of(response))
            rules = Rules.from_answer(response.status, body, self._session.network.robot_names)
            (await self._session.pace_of(url)).slow_down(rules.delay)
        except NoPage as failure:
            if failure.outcome in (Outcome.TOO_LARGE, Outcome.HTTP_ERROR) or (
                is_redirected and failure.outcome in (Outcome.UNREACHABLE, Outcome.TIMEOUT)
            ):
                return NoPage(Outcome.ROBOTS_UNREACHABLE, f"robots.txt could not be read: {failure.reason}")
            return failure
        return rules

    async def _first_contact(self, url: str) -> Response:
        try:
            return await self._session.get(url, patient=True, up_to=MAX_ROBOTS_BYTES)
        except Untrusted:
            if not await self._session.complete_chain(url):
                raise
        return await self._session.get(url, patient=True, up_to=MAX_ROBOTS_BYTES)

    async def _wait_if_asked(self, redirect: Response) -> None:
        if seconds := retry_after(redirect):
            await self._session.wait_after(redirect.url, seconds)


def _redirect_target(response: Response) -> str | None:
    if response.status not in REDIRECT_STATUSES or not (location := header(response, b"Location")):
        return None
    location = _GLUED_ROBOTS.sub(r"\1/\2", location)
    if target := follow(response.url, quote(location.encode("latin-1"), safe=_PRINTABLE)):
        return target
    raise NoPage(Outcome.HTTP_ERROR, "it redirects to something that is not a web address")
