"""The walk of one site, in rounds of best-first requests.

The replies of a round are taken in the order in which they were asked for, so the same site always gives the same
pages. That is also what lets an unfinished run resume: it walks again, over stored replies.

At each of the `CHECKPOINTS` the walk has no request under way, and may end because the site has converged. Every walk
pauses there, so one that ends early has read the first pages of one that does not, and then its legal pages.
"""

import asyncio
from collections import Counter, deque
from collections.abc import Sequence

from msgspec.structs import replace

from crawler.limits import MAX_FAILURES_IN_A_ROW
from crawler.options import DEFAULT_PAGES, Options
from crawler.outcomes import TRANSIENT, Outcome
from crawler.walk.convergence import LATEST_PAGES, Subjects
from crawler.walk.frontier import Candidate, Frontier
from crawler.walk.home_page import HomePage, find_home_page
from crawler.walk.links import FIRST, LinkType, link_to
from crawler.walk.result import WalkResult
from crawler.walk.scope import Scope, passes_patterns
from crawler.walk.urls import host_of, page_key, split_origin
from crawler.walk.visit import PageRequest, Source, Visit
from storage.records import CONVERGED, FAILURES

PROBE_PAGE = "sitegist-check-for-missing-pages"
ROUND_SIZES = range(6, 33)  # small at first, while each page still changes what is best
ROUNDS_AHEAD = 2
CHECKPOINTS = range(40, DEFAULT_PAGES, LATEST_PAGES)  # numbers of pages
ENTRY_PAGES = 3  # a site's entry is read from this many contact pages, and as many about pages
LEGAL_PAGES = 2  # are read before an early end, as some sites give their address only there
RECHECKED_PAGES = 6
TRUST_IN_SITEMAP = 10  # a sitemap is given up as stale once it has led to this many more misses than pages


async def walk_site(
    attempts: Sequence[str], source: Source, options: Options, deadline: asyncio.Timeout, known: Sequence[str] = ()
) -> WalkResult:
    """Find a site's home page and visit its best pages, within the budgets of pages, requests and time.

    `known` has the addresses of the pages behind the site's stored summary.
    """
    result = WalkResult()
    try:
        async with deadline:
            home_page = await find_home_page(attempts, source, options)
            result.others = dict.fromkeys(home_page.doorways, Outcome.REDIRECT)
            home = home_page.visit
            result.outcome, result.reason, result.home_url = home.outcome, home.reason, home.url
            result.home, result.notes = home_page.url, home_page.notes
            result.moved = not Scope(attempts[0], options).holds(page_key(result.home_url))
            # A home page without words of its own may still lead to pages that have some.
            if result.outcome in (Outcome.OK, Outcome.NEEDS_SCRIPTS):
                await _Walk(home_page, source, options, result, known).run()
    except TimeoutError:
        result.stop = f"stopped at the limit of {options.time_budget:g} seconds (--max-time)"
        result.stopped_by, result.cut_off = "max_time", Outcome.TIMEOUT
        if not result.home_url:
            result.outcome, result.reason = Outcome.TIMEOUT, result.stop
    return result


class _Walk:
    def __init__(
        self, home_page: HomePage, source: Source, options: Options, result: WalkResult, known: Sequence[str]
    ) -> None:
        self._home_page, self._source, self._options, self._result = home_page, source, options, result
        home, self._known = home_page.visit, known
        self._folder_url = split_origin(home.url)[0] + home_page.scope.folder
        self._frontier = Frontier(home_page.scope, home.url, home.language, options)
        self._start = Candidate(home_page.url, page_key(home_page.url))
        self._rounds: deque[list[tuple[Candidate, asyncio.Task[Visit]]]] = deque()
        self._kept_keys: set[str] = set()
        self._fingerprints: set[bytes] = set()
        self._requests = len(home_page.doorways)
        self._failures_in_a_row = 0
        self._trust_in_sitemap = TRUST_IN_SITEMAP
        self._may_converge = options.may_converge and source.is_remote
        self._subjects = Subjects()
        self._pages_by_type: Counter[LinkType] = Counter()
        self._checkpoints = deque(pages for pages in CHECKPOINTS if pages < options.page_budget)
        self._waiting_before = LATEST_PAGES + 1  # links at the last checkpoint
        self._has_converged = False

    async def run(self) -> None:
        for url in self._home_page.doorways:
            self._frontier.close(page_key(url))
        self._frontier.close(self._start.key)
        self._record(self._start, self._home_page.visit)
        for doorway in self._home_page.doorways.values():
            self._frontier.offer(doorway.links, self._start)
        try:
            await self._follow_links(with_low_priority=False)
            if self._room() and self._options.max_depth != 0:
                listed = await self._source.sitemap_links(self._folder_url)
                self._frontier.offer(listed, self._start, are_unlinked=True)
                await self._follow_links(with_low_priority=False)
                await self._follow_links(with_low_priority=True)
        finally:
            for requests in self._rounds:
                for _, task in requests:
                    task.cancel()
        if not self._result.stop:
            await self._probe()
            await self._recheck()
            self._result.stopped_by, stop = self._why_ended()
            self._result.stop = stop if self._frontier else ""

    async def _follow_links(self, *, with_low_priority: bool) -> None:
        while not self._result.stop:
            while len(self._rounds) < ROUNDS_AHEAD and (chosen := self._next_round(with_low_priority)):
                self._start_round(chosen)
            if not self._rounds:
                return
            await self._finish_round()
            if self._checkpoints and len(self._result.pages) == self._checkpoints[0]:
                self._checkpoints.popleft()
                if self._may_converge and self._has_enough():
                    await self._visit_legal_pages()
                    self._has_converged = len(self._result.pages) >= len(self._known)

    def _start_round(self, chosen: list[Candidate]) -> None:
        visits = (self._source.visit(PageRequest(each.url, self._may_follow, each.depth)) for each in chosen)
        self._rounds.append(list(zip(chosen, map(asyncio.create_task, visits), strict=True)))

    async def _finish_round(self) -> None:
        for candidate, task in self._rounds[0]:
            self._record(candidate, await task)
            if self._result.stop:
                return
        self._rounds.popleft()

    def _has_enough(self) -> bool:
        """Whether the walk may end at this checkpoint."""
        waiting = len(self._frontier)
        is_nearly_whole = waiting < min(self._waiting_before, LATEST_PAGES + 1) or not waiting
        self._waiting_before = waiting
        if is_nearly_whole or len(self._result.pages) + LEGAL_PAGES < len(self._known):
            return False
        for page_type in ("contact", "about"):
            is_needed = self._pages_by_type[page_type] < ENTRY_PAGES
            if is_needed and self._frontier.waiting(page_type, with_low_priority=False):
                return False
        return self._subjects.have_converged()

    async def _visit_legal_pages(self) -> None:
        most = min(max(0, LEGAL_PAGES - self._pages_by_type["legal"]), self._room())
        chosen = self._frontier.waiting("legal")[:most]
        for candidate in chosen:
            self._frontier.close(candidate.key)
        self._start_round(chosen)
        await self._finish_round()

    def _next_round(self, with_low_priority: bool) -> list[Candidate]:
        size = min(max(len(self._result.pages) // 2, ROUND_SIZES[0]), ROUND_SIZES[-1])
        return self._frontier.take(min(size, self._room()), with_low_priority=with_low_priority)

    def _room(self) -> int:
        """How many more requests fit the budgets and the next checkpoint, if all those under way bring pages."""
        if self._result.stop or self._has_converged:
            return 0
        pages = self._checkpoints[0] if self._checkpoints else self._options.page_budget
        left = min(pages - len(self._result.pages), self._options.request_budget - self._requests)
        return max(0, left - sum(map(len, self._rounds)))

    def _may_follow(self, url: str) -> bool:
        return self._home_page.scope.admits(url, page_key(url))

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
            self._result.pages.append(candidate.url)
            self._pages_by_type[candidate.page_type] += 1
            if self._may_converge:
                self._subjects.add(visit.sample)
        else:
            self._result.others[candidate.url] = outcome
        if outcome in (Outcome.OK, Outcome.NEEDS_SCRIPTS):
            self._frontier.offer(visit.links, candidate)
        self._note_redirect_out(candidate.url, visit)
        self._count(candidate, outcome, visit.reason)

    def _note_redirect_out(self, url: str, visit: Visit) -> None:
        if visit.outcome is Outcome.OUT_OF_SCOPE:
            self._result.redirected_out[url] = visit.reason.partition("?")[0]  # which ends with the address

    def _count(self, candidate: Candidate, outcome: Outcome, reason: str) -> None:
        if candidate.is_unlinked:
            self._trust_in_sitemap += 1 if outcome is Outcome.OK else -1
            if self._trust_in_sitemap == 0:
                self._frontier.drop_unlinked()
        self._requests += outcome is not Outcome.DISALLOWED
        self._failures_in_a_row = self._failures_in_a_row + 1 if outcome in TRANSIENT else 0
        if outcome is Outcome.RATE_LIMITED:
            self._result.stop = f"stopped early: {reason}"
        elif self._failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
            self._result.stop = f"stopped after {MAX_FAILURES_IN_A_ROW} failures in a row: {reason}"
        if self._result.stop:
            self._result.stopped_by, self._result.cut_off = FAILURES, outcome

    async def _probe(self) -> None:
        """Learn what the site says of a missing page, unless it has shown that it answers 404."""
        if len(self._result.pages) < 2 or Outcome.NOT_FOUND in self._result.others.values():
            return
        url = self._folder_url + PROBE_PAGE
        visit = await self._source.visit(PageRequest(url, self._may_follow, is_probe=True))
        self._result.others[url] = Outcome.PROBE
        if visit.outcome is Outcome.OK:
            self._result.probe = url

    async def _recheck(self) -> None:
        """Ask for a few old addresses, to learn whether they are gone, refused, or all show one text."""
        result, home = self._result, self._home_page.visit
        for url in self._to_recheck():
            if host_of(url) == host_of(home.url):  # the site may have changed its scheme or its `www`
                url = split_origin(home.url)[0] + split_origin(url)[1]
            visit = await self._source.visit(PageRequest(url, self._may_follow, is_probe=True))
            outcome = Outcome.REDIRECT if visit.refresh else visit.outcome
            if outcome is Outcome.OK and visit.fingerprint == home.fingerprint:
                outcome = Outcome.DUPLICATE
            self._note_redirect_out(url, visit)
            result.others[url], result.rechecked[url] = Outcome.PROBE, outcome

    def _to_recheck(self) -> list[str]:
        """Some unvisited old addresses if half of the site is missing, or a made-up one if only one page is due."""
        result, options, known = self._result, self._options, self._known
        if not known or 2 * len(result.pages) > max(2, min(len(known), options.page_budget)):
            return []
        # If the home page now leads to another site, all the old addresses lie outside the scope.
        allowed = {
            key: url
            for url in known
            if passes_patterns(url, key := page_key(url), options)
            and (result.moved or self._home_page.scope.holds(key))
        }
        is_home_alone = allowed.keys() <= {self._start.key, *self._kept_keys} or len(known) == 1
        if len(result.pages) == 1 and (is_home_alone or options.max_pages == 1 or options.max_depth == 0):
            return [self._folder_url + PROBE_PAGE]
        asked = set(map(page_key, [*result.pages, *result.others])) | self._kept_keys
        missing = sorted(url for key, url in allowed.items() if key not in asked and options.max_depth != 0)
        return missing[:: len(missing) // RECHECKED_PAGES + 1]

    def _why_ended(self) -> tuple[str, str]:
        """`CONVERGED` or the option whose budget is spent, if either holds, and the reason in words."""
        pages = len(self._result.pages)
        if self._has_converged:
            return CONVERGED, f"stopped after {pages} pages, as more were adding little; give --max-pages to read on"
        if pages >= self._options.page_budget:
            return "max_pages", f"stopped at the budget of {self._options.page_budget} pages (--max-pages)"
        if self._requests >= self._options.request_budget:
            return "max_requests", f"stopped at the budget of {self._options.request_budget} requests (--max-requests)"
        return "", ""
