"""The addresses of a site that wait to be visited, best first."""

import heapq
import re
from collections import Counter
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

from crawler.limits import MAX_SERIES
from crawler.options import Options
from crawler.walk.languages import edition, language_of_edition
from crawler.walk.links import FIRST, LAST, TRANSLATED, Link, LinkType
from crawler.walk.scope import Scope
from crawler.walk.urls import page_key, split_key, split_origin

DEPTH_COST = 2.0
UNLINKED_COST = 8.0  # a page that only a sitemap knows is seldom a main one
CROWDING_COST = 1.0  # each time the pages taken from a section double
COMES_LAST = LAST - 10  # a link that comes last stays above this rank, even from a menu
LEAST_CAPACITY = 500  # candidates that are kept waiting, however small the budget

_TAKEN = float("-inf")
_NUMBERS = re.compile(r"\d+")
_COUNTING = re.compile(r"\?.*\d|(?<!\d)(?:19|20)\d\d[/-]\d|/page/\d")


class Candidate(NamedTuple):
    url: str
    key: str
    depth: int = 0
    series: int = 0  # how many links in a row, on the way here, only changed a date or a number
    is_unlinked: bool = False  # known only from a sitemap
    page_type: LinkType = ""
    is_translated: bool = False
    sections: tuple[str, str] = ("", "")  # its top folder, and the folder or script that it comes from


_Entry = tuple[float, int, float, Candidate]  # rank when last checked, order of arrival, cost


class Frontier:
    def __init__(self, scope: Scope, home_url: str, language: str, options: Options) -> None:
        self._scope = scope
        self._origin = split_origin(home_url)[0]
        self._host = page_key(f"{self._origin}/")
        self._root = page_key(self._origin + scope.folder).removeprefix(self._host)
        self._own_edition = self._edition(*self._split(page_key(home_url)))
        self._language = language.lower()[:2] or "en"
        self._wanted = options.language
        # Whether pages whose address names no language are likely to be in another than the one asked for.
        self._is_rest_foreign = bool(self._own_edition) or self._language != self._wanted
        self._max_depth = options.max_depth
        self._capacity = max(LEAST_CAPACITY, options.request_budget * 2)
        self._costs: dict[str, float] = {}  # the lowest offered for each key
        self._heap: list[_Entry] = []
        self._order = count()
        self._taken_from: Counter[str] = Counter()

    def offer(self, links: Iterable[Link], source: Candidate, *, are_unlinked: bool = False) -> None:
        """Consider the links that were found on one page, or in the sitemaps."""
        depth, costs = source.depth + 1, self._costs
        added_cost = DEPTH_COST * depth + UNLINKED_COST * are_unlinked
        too_deep = self._max_depth is not None and depth > self._max_depth
        for link in links:
            url, key, cost = link.url, link.key, link.cost + added_cost
            if cost >= costs.get(key, float("inf")) or not self._scope.admits(url, key):
                continue
            is_part = link.cost == FIRST
            series = source.series + 1 if _is_next_in_series(source.key, key) else 0
            if (too_deep and not is_part) or series > MAX_SERIES:
                continue
            costs[key] = cost
            host, path, query = self._split(key)
            if host == self._host:  # ask where the home page answered, and save a redirect
                url = self._origin + split_origin(url)[1]
            own_depth = source.depth if is_part else depth
            is_translated = self._is_translated(self._edition(host, path, query))
            sections = _sections(host, path, query)
            candidate = Candidate(url, key, own_depth, series, are_unlinked, link.page_type, is_translated, sections)
            heapq.heappush(self._heap, (self._rank(cost, candidate), next(self._order), cost, candidate))
        if len(self._heap) > 2 * self._capacity:
            self._heap.sort()
            self._forget(self._heap[self._capacity :])

    def take(self, most: int, *, with_low_priority: bool = True) -> list[Candidate]:
        """Remove and return the best candidates. Legal pages and the like wait, unless `with_low_priority` is set."""
        taken: list[Candidate] = []
        while len(taken) < most and self._rerank_top() and (with_low_priority or self._heap[0][0] < COMES_LAST):
            candidate = heapq.heappop(self._heap)[-1]
            self.close(candidate.key)
            for section in candidate.sections:
                self._taken_from[section] += 1
            taken.append(candidate)
        return taken

    def waiting(self, *page_types: LinkType, with_low_priority: bool = True) -> list[Candidate]:
        """The candidates of these types that `take` could still return, best first."""
        ranked = sorted(
            (self._rank(cost, candidate), order, candidate)
            for _, order, cost, candidate in self._heap
            if self._costs.get(candidate.key) == cost and candidate.page_type in page_types
        )
        return [candidate for rank, _, candidate in ranked if with_low_priority or rank < COMES_LAST]

    def close(self, key: str) -> None:
        """Never offer this page again."""
        self._costs[key] = _TAKEN

    def drop_unlinked(self) -> None:
        self._forget([entry for entry in self._heap if entry[-1].is_unlinked])

    def __len__(self) -> int:
        return sum(self._costs.get(candidate.key) == cost for _, _, cost, candidate in self._heap)

    def __bool__(self) -> bool:
        return self._rerank_top()

    def _rerank_top(self) -> bool:
        """Bring the best candidate to the top. Its rank is recomputed, as ranks rise when their section is visited."""
        while self._heap:
            rank, order, cost, candidate = self._heap[0]
            if self._costs.get(candidate.key) != cost:
                heapq.heappop(self._heap)
            elif (current := self._rank(cost, candidate)) > rank:
                heapq.heapreplace(self._heap, (current, order, cost, candidate))
            else:
                return True
        return False

    def _rank(self, cost: float, candidate: Candidate) -> float:
        top, own = candidate.sections
        crowding = self._taken_from.get(top, 0).bit_length() + self._taken_from.get(own, 0).bit_length()
        return cost + CROWDING_COST * crowding + TRANSLATED * candidate.is_translated

    def _split(self, key: str) -> tuple[str, str, str]:
        """A key's host, its path below the site's folder, and its query."""
        host, path, query = split_key(key)
        return host, path[len(self._root) :], query

    def _is_translated(self, tag: str) -> bool:
        if self._wanted and language_of_edition(tag) != self._wanted:
            return bool(tag) or self._is_rest_foreign
        if not tag or (self._wanted and language_of_edition(self._own_edition) != self._wanted):
            return False
        return tag != self._own_edition if self._own_edition else tag[:2] != self._language

    def _edition(self, host: str, path: str, query: str) -> str:
        return edition(host if host != self._host else "", path, query)

    def _forget(self, entries: list[_Entry]) -> None:
        for _, _, cost, candidate in entries:
            if self._costs.get(candidate.key) == cost:
                del self._costs[candidate.key]
        self._heap = sorted(entry for entry in self._heap if self._costs.get(entry[-1].key) == entry[-2])


def _sections(host: str, path: str, query: str) -> tuple[str, str]:
    return host + "/".join(path.split("/", 2)[:2]), f"{host} {path if query else path.rpartition('/')[0] or path}"


def _is_next_in_series(source: str, key: str) -> bool:
    """Whether a link only steps a calendar or a counter, which could go on for ever."""
    return bool(_COUNTING.search(key)) and _NUMBERS.sub("", source) == _NUMBERS.sub("", key)
