"""Answering a page's requests through Scrapy's downloader, and so within its guard, robots.txt, pace and caps."""

import asyncio
import re
from collections import OrderedDict
from typing import NamedTuple

from crawler.analysis.download import Download
from crawler.fetching.failures import header
from crawler.fetching.session import SiteSession
from crawler.limits import MAX_RENDER_BYTES, MAX_RENDER_REQUESTS, SCRIPT_CACHE_BYTES
from crawler.outcomes import FetchError, Outcome
from crawler.walk.urls import follow, split_origin

AT_A_TIME = 6  # as in a browser; it also bounds what is under way when a page passes its limit of bytes

_ALLOW_ORIGIN = "Access-Control-Allow-Origin"
_NOBODY = "https://nobody.invalid"
# Headers that a script may not set.
_OWN_HEADERS = re.compile(
    r"user-agent|host|cookie|accept-(?:encoding|language)|content-length|connection|transfer-encoding|range|upgrade.*"
    r"|(?:sec|proxy|if)-.*|:.*"
)
_MEDIA = re.compile(
    r"[^?]*\.(?:jpe?g|png|gif|webp|avif|svg|ico|woff2?|[ot]tf|mp[34]|m3u8|m4[asv]|webm|ogg|wav)(?:\?|$)"
)
_GRAPHQL_QUERY = re.compile(rb'"query"\s*:\s*"(?:\s|\\[nrt])*(?:query\b|fragment\b|\{)')


class Answer(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes


class ScriptCache:
    """The scripts used last, by site and address: the pages of a site mostly share one large bundle."""

    def __init__(self) -> None:
        self._answers: OrderedDict[tuple[int, str], Answer] = OrderedDict()
        self._bytes = 0

    def get(self, site: int, url: str) -> Answer | None:
        if answer := self._answers.get((site, url)):
            self._answers.move_to_end((site, url))
        return answer

    def put(self, site: int, url: str, answer: Answer) -> None:
        if self._answers.setdefault((site, url), answer) is answer:
            self._bytes += _size(answer)
        while self._bytes > SCRIPT_CACHE_BYTES:
            self._bytes -= _size(self._answers.popitem(last=False)[1])


class Relay:
    """Answers the requests of one page in the browser."""

    def __init__(self, site: int, session: SiteSession, cache: ScriptCache, page: Download) -> None:
        self._site, self._session, self._cache = site, session, cache
        self.user_agent = session.user_agent
        self.document = Answer(200, {"Content-Type": f"text/html; charset={page.fetch.encoding}"}, page.body or b"")
        self.trouble = ""  # the first request that failed, as the end of a sentence
        self._requests = self._bytes = 0
        self._downloading = asyncio.Semaphore(AT_A_TIME)

    async def answer(
        self, address: str, method: str, headers: dict[str, str], body: bytes, *, is_script: bool
    ) -> Answer | None:
        """None if the request is refused or fails."""
        url = follow(address, address)
        if not url or _MEDIA.match(url) or not _only_reads(method, body):
            return None
        if is_script and (known := self._cache.get(self._site, url)):
            return known
        try:
            async with self._downloading:
                answer = await self._fetch(url, headers, body, is_script)
        except FetchError as failure:
            self.trouble = self.trouble or f" ({url.partition('?')[0][:200]}: {failure.reason})"
            return None
        if is_script and answer.status == 200:
            self._cache.put(self._site, url, answer)
        return answer

    async def _fetch(self, url: str, headers: dict[str, str], body: bytes, is_script: bool) -> Answer:
        self._requests += 1
        if self._requests > MAX_RENDER_REQUESTS:
            raise FetchError(Outcome.TOO_LARGE, f"past the limit of {MAX_RENDER_REQUESTS} requests for a page")
        sent = {name: value for name, value in headers.items() if not _OWN_HEADERS.fullmatch(name)}
        self._count(len(body))
        response = await self._session.download(self._session.request(url, sent, body))
        self._count(len(response.body))
        # The browser sees no redirect, so it cannot tell that this answer is another origin's.
        allowed = header(response, _ALLOW_ORIGIN.encode())
        if split_origin(response.url)[0] != split_origin(url)[0] and not (allowed or is_script):
            raise FetchError(Outcome.OUT_OF_SCOPE, "it redirects to another origin, which does not share its answer")
        # Playwright would let every origin read an answer that names none.
        kept = {"Content-Type": header(response, b"Content-Type"), _ALLOW_ORIGIN: allowed or _NOBODY}
        if credentials := header(response, b"Access-Control-Allow-Credentials"):
            kept["Access-Control-Allow-Credentials"] = credentials
        return Answer(response.status, kept, response.body)

    def _count(self, size: int) -> None:
        self._bytes += size
        if self._bytes > MAX_RENDER_BYTES:
            self._requests = MAX_RENDER_REQUESTS
            raise FetchError(Outcome.TOO_LARGE, f"past the limit of {MAX_RENDER_BYTES // 2**20} MB for a page")


def _only_reads(method: str, body: bytes) -> bool:
    """A crawler must change nothing. GraphQL asks by POST, so its queries pass, but no other POST does."""
    return method == "GET" or (method == "POST" and bool(_GRAPHQL_QUERY.search(body)) and b"mutation" not in body)


def _size(answer: Answer) -> int:
    return len(answer.body) + 1024
