"""The walk of one site, in rounds of best-first requests.

The replies of a round are taken in the order in which they were asked for, so the same site always gives the same
pages. That is also what lets an unfinished run resume: it walks again, over stored replies.
"""

import asyncio
from collections import deque
from collections.abc import Sequence

from msgspec.structs import replace

from crawler.limits import MAX_FAILURES_IN_A_ROW
from crawler.options import Options
from crawler.outcomes import TRANSIENT, Outcome
from crawler.walk.entrance import Entrance, enter
from crawler.walk.frontier import Candidate, Frontier
from crawler.walk.links import FIRST, link_to
from crawler.walk.route import Route
from crawler.walk.scope import Scope, passes_patterns
from crawler.walk.urls import host_of, page_key, split_origin
from crawler.walk.visit import PageRequest, Source, Visit
from storage.records import FAILURES

PROBE_PAGE = "sitegist-check-for-missing-pages"
ROUND_SIZES = range(6, 33)  # small at first, while each page still changes what is best
ROUNDS_AHEAD = 2
RECHECKED_PAGES = 6
TRUST_IN_SITEMAP = 10  # a sitemap is given up as stale once it has led to this many more misses than pages


async def walk_site(
    attempts: Sequence[str], source: Source, options: Options, deadline: asyncio.Timeout, known: Sequence[str] = ()
) -> Route:
    """Find a site's home page and visit its best pages, within the budgets of pages, requests and time.

    `known` has the addresses of the pages behind the site's stored summary.
    """
    route = Route()
    try:
        async with deadline:
            entrance = await enter(attempts, source, options)
            route.others = dict.fromkeys(entrance.doorways, Outcome.REDIRECT)
            route.outcome, route.reason, route.home_url = entrance.home.outcome, entrance.home.reason, entrance.home.url
            route.home, route.notes = entrance.url, entrance.notes
            route.moved = not Scope(attempts[0], options).holds(page_key(route.home_url))
            # A home page without words of its own may still lead to pages that have some.
            if route.outcome in (Outcome.OK, Outcome.NEEDS_SCRIPTS):
                await _Walk(entrance, source, options, route).run(known)
    except TimeoutError:
        route.stop = f"stopped at the limit of {options.time_budget:g} seconds (--max-time)"
        route.stopped_by, route.cut_off = "max_time", Outcome.TIMEOUT
        if not route.home_url:
            route.outcome, route.reason = Outcome.TIMEOUT, route.stop
    return route


class _Walk:
    def __init__(self, entrance: Entrance, source: Source, options: Options, route: Route) -> None:
        self._entrance, self._source, self._options, self._route = entrance, source, options, route
        home = entrance.home
        self._folder_url = split_origin(home.url)[0] + entrance.scope.folder
        self._frontier = Frontier(entrance.scope, home.url, home.language, options)
        self._start = Candidate(entrance.url, page_key(entrance.url))
        self._rounds: deque[list[tuple[Candidate, asyncio.Task[Visit]]]] = deque()
        self._kept_keys: set[str] = set()
        self._fingerprints: set[bytes] = set()
        self._requests = len(entrance.doorways)
        self._failures_in_a_row = 0
        self._trust_in_sitemap = TRUST_IN_SITEMAP

    async def run(self, known: Sequence[str]) -> None:
        for url in self._entrance.doorways:
            self._frontier.close(page_key(url))
        self._frontier.close(self._start.key)
        self._record(self._start, self._entrance.home)
        for doorway in self._entrance.doorways.values():
            self._frontier.offer(doorway.links, self._start)
        try:
            await self._follow_links(last_too=False)
            if self._room() and self._options.max_depth != 0:
                listed = await self._source.sitemap_links(self._folder_url)
                self._frontier.offer(listed, self._start, are_unlinked=True)
                await self._follow_links(last_too=False)
                await self._follow_links(last_too=True)
        finally:
            for requests in self._rounds:
                for _, task in requests:
                    task.cancel()
        if not self._route.stop:
            await self._probe()
            await self._recheck(known)
            self._route.stopped_by, stop = self._budget_spent()
            self._route.stop = stop if self._frontier else ""

    async def _follow_links(self, *, last_too: bool) -> None:
        while not self._route.stop:
            while len(self._rounds) < ROUNDS_AHEAD and (chosen := self._next_round(last_too)):
                visits = (self._source.visit(PageRequest(each.url, self._may_follow, each.depth)) for each in chosen)
                self._rounds.append(list(zip(chosen, map(asyncio.create_task, visits), strict=True)))
            if not self._rounds:
                return
            for candidate, task in self._rounds[0]:
                self._record(candidate, await task)
                if self._route.stop:
                    return
            self._rounds.popleft()

    def _next_round(self, last_too: bool) -> list[Candidate]:
        size = min(max(len(self._route.pages) // 2, ROUND_SIZES[0]), ROUND_SIZES[-1])
        return self._frontier.take(min(size, self._room()), last_too=last_too)

    def _room(self) -> int:
        """How many more requests fit the budgets, if all those under way bring pages."""
        if self._route.stop:
            return 0
        left = min(self._options.max_pages - len(self._route.pages), self._options.request_budget - self._requests)
        return max(0, left - sum(map(len, self._rounds)))

    def _may_follow(self, url: str) -> bool:
        return self._entrance.scope.admits(url, page_key(url))

    def _record(self, candidate: Candidate, visit: Visit) -> None:
        outcome = visit.outcome
        if outcome is Outcome.OK:
            key = candidate.key if visit.url == candidate.url else page_key(visit.url)
            self._frontier.close(key)
            if visit.refresh:
                outcome = Outcome.REDIRECT
                if link := link_to(visit.url, visit.refresh):
                    self._frontier.offer([replace(link, cost=FIRST)], candidate)
            elif key in self._kept_keys or visit.fingerprint in self._fingerprints:
                outcome = Outcome.DUPLICATE
            else:
                self._kept_keys.add(key)
                self._fingerprints.add(visit.fingerprint)
        if outcome is Outcome.OK:
            self._route.pages.append(candidate.url)
        else:
            self._route.others[candidate.url] = outcome
        if outcome in (Outcome.OK, Outcome.NEEDS_SCRIPTS):
            self._frontier.offer(visit.links, candidate)
        self._note_exit(candidate.url, visit)
        self._count(candidate, outcome, visit.reason)

    def _note_exit(self, url: str, visit: Visit) -> None:
        if visit.outcome is Outcome.OUT_OF_SCOPE:
            self._route.exits[url] = visit.reason.partition("?")[0]  # which ends with the address

    def _count(self, candidate: Candidate, outcome: Outcome, reason: str) -> None:
        if candidate.is_unlinked:
            self._trust_in_sitemap += 1 if outcome is Outcome.OK else -1
            if self._trust_in_sitemap == 0:
                self._frontier.drop_unlinked()
        self._requests += outcome is not Outcome.DISALLOWED
        self._failures_in_a_row = self._failures_in_a_row + 1 if outcome in TRANSIENT else 0
        if outcome is Outcome.RATE_LIMITED:
            self._route.stop = f"stopped early: {reason}"
        elif self._failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
            self._route.stop = f"stopped after {MAX_FAILURES_IN_A_ROW} failures in a row: {reason}"
        if self._route.stop:
            self._route.stopped_by, self._route.cut_off = FAILURES, outcome

    async def _probe(self) -> None:
        """Learn what the site says of a missing page, unless it has shown that it answers 404."""
        if len(self._route.pages) < 2 or Outcome.NOT_FOUND in self._route.others.values():
            return
        url = self._folder_url + PROBE_PAGE
        visit = await self._source.visit(PageRequest(url, self._may_follow, is_probe=True))
        self._route.others[url] = Outcome.PROBE
        if visit.outcome is Outcome.OK:
            self._route.probe = url

    async def _recheck(self, known: Sequence[str]) -> None:
        """Ask for a few old addresses, to learn whether they are gone, refused, or all show one text."""
        route, home = self._route, self._entrance.home
        for url in self._to_recheck(known):
            if host_of(url) == host_of(home.url):  # the site may have changed its scheme or its `www`
                url = split_origin(home.url)[0] + split_origin(url)[1]
            visit = await self._source.visit(PageRequest(url, self._may_follow, is_probe=True))
            outcome = Outcome.REDIRECT if visit.refresh else visit.outcome
            if outcome is Outcome.OK and visit.fingerprint == home.fingerprint:
                outcome = Outcome.DUPLICATE
            self._note_exit(url, visit)
            route.others[url], route.rechecked[url] = Outcome.PROBE, outcome

    def _to_recheck(self, known: Sequence[str]) -> list[str]:
        """Some unvisited old addresses if half of the site is missing, or a made-up one if only one page is due."""
        route, options = self._route, self._options
        if not known or 2 * len(route.pages) > max(2, min(len(known), options.max_pages)):
            return []
        # If the home page now leads to another site, all the old addresses lie outside the scope.
        allowed = {
            key: url
            for url in known
            if passes_patterns(url, key := page_key(url), options) and (route.moved or self._entrance.scope.holds(key))
        }
        is_home_alone = allowed.keys() <= {self._start.key, *self._kept_keys} or len(known) == 1
        if len(route.pages) == 1 and (is_home_alone or options.max_pages == 1 or options.max_depth == 0):
            return [self._folder_url + PROBE_PAGE]
        asked = set(map(page_key, [*route.pages, *route.others])) | self._kept_keys
        missing = sorted(url for key, url in allowed.items() if key not in asked and options.max_depth != 0)
        return missing[:: len(missing) // RECHECKED_PAGES + 1]

    def _budget_spent(self) -> tuple[str, str]:
        """The option whose budget is spent, if any, and the reason in words."""
        if len(self._route.pages) >= self._options.max_pages:
            return "max_pages", f"stopped at the budget of {self._options.max_pages} pages (--max-pages)"
        if self._requests >= self._options.request_budget:
            return "max_requests", f"stopped at the budget of {self._options.request_budget} requests (--max-requests)"
        return "", ""
