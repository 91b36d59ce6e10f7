"""One page in the browser: what it may load, when it is complete, and what it then shows."""

import asyncio
import re
from contextlib import suppress
from html import escape, unescape
from pathlib import Path
from time import monotonic
from typing import Any

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page, Request, Route

from crawler.limits import MAX_HASH_VIEWS, MAX_PAGE_BYTES, RENDER_TIMEOUTS
from crawler.outcomes import FetchError, Outcome
from crawler.sources.rendering.relay import Answer, Relay
from crawler.walk.urls import follow, page_key

# Waits are counted in polls of the page, so that they stretch when the machine is busy.
POLL_SECONDS = 0.1
QUIET_POLLS = 5  # without a request or a change of text, after which a page is complete
PATIENT_POLLS = 30  # the same for a page with little text yet, and the longest wait for one that keeps changing
LITTLE_TEXT = 200

_SNAPSHOT = Path(__file__).with_name("snapshot.js").read_text(encoding="utf-8")
_TEXT_LENGTH = "() => document.readyState === 'loading' ? null : +(document.body?.innerText.length ?? 0)"
_HASH_VIEW = re.compile(r' href="\.?/?(#!?/[^"]{0,200})"')
_EMPTY_STYLES = Answer(200, {"Content-Type": "text/css"}, b"")  # an app may not start if its styles fail
_STAY = Answer(204, {}, b"")


class Tab:
    def __init__(self, url: str, relay: Relay, timeout: float) -> None:
        self._url, self._relay, self._timeout = url, relay, timeout
        self._html: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        self._answers: dict[tuple[str, bytes], asyncio.Task[Answer | None]] = {}
        self._is_loaded = False
        self._shown = ""
        self._idle_polls = 0
        self._opened = self._last_sign = monotonic()

    async def prepare(self, page: Page, request: object) -> None:
        await page.route("**", self._route)  # takes precedence over scrapy-playwright's, which would let requests out
        page.on("popup", _close)

    async def read(self, page: Page) -> None:
        """Take a snapshot of the complete page. This never returns, or scrapy-playwright would take another."""
        await self._add_view(page)
        # Views behind `#/` links have no address that a server knows, so they count as parts of this page.
        seen = {"#/", "#!/", f"#{page.url.partition('#')[2]}"}
        with suppress(FetchError, PlaywrightError):
            for _ in range(MAX_HASH_VIEWS):
                views = (view for view in map(unescape, _HASH_VIEW.findall(self._shown)) if view not in seen)
                if not (view := next(views, None)) or self._is_out_of_time():
                    break
                seen.add(view)
                await page.evaluate("(view) => { location.hash = view }", view)
                await self._add_view(page)
        self._finish(self._shown)
        await asyncio.Future()

    async def result(self, loading: asyncio.Future[Any]) -> str:
        """What the page shows. The time is watched from outside, as a hung page answers nothing."""
        while not self._html.done():
            await asyncio.wait([self._html, loading], timeout=POLL_SECONDS, return_when=asyncio.FIRST_COMPLETED)
            if loading.done() and not self._html.done():
                loading.result()
                raise FetchError(Outcome.ERROR, "the browser did not open it")
            if monotonic() - self._last_sign > self._timeout and not self._html.done():
                raise FetchError(Outcome.TIMEOUT, f"it hung for {self._timeout:g} seconds (--timeout)")
        return self._html.result()

    def close(self) -> None:
        for task in self._answers.values():
            task.cancel()
        self._html.cancel()

    async def _add_view(self, page: Page) -> None:
        await self._settle(page)
        html = await page.evaluate(_SNAPSHOT, MAX_PAGE_BYTES - len(self._shown))
        if not isinstance(html, str):
            raise FetchError(Outcome.TOO_LARGE, f"it grew past the limit of {MAX_PAGE_BYTES // 2**20} MB")
        self._shown += (html[html.find("<body") :] if self._shown else html).removesuffix("</body></html>")

    def _is_out_of_time(self) -> bool:
        return monotonic() - self._opened > RENDER_TIMEOUTS * self._timeout

    async def _settle(self, page: Page) -> None:
        length, unchanged, self._idle_polls = 0, 0, 0
        while self._idle_polls < PATIENT_POLLS and not self._is_out_of_time():
            await asyncio.sleep(POLL_SECONDS)
            length, before = await page.evaluate(_TEXT_LENGTH), length
            self._last_sign = monotonic()
            is_waiting = length is None or any(not task.done() for task in self._answers.values())
            self._idle_polls = 0 if is_waiting else self._idle_polls + 1
            unchanged = unchanged + 1 if length == before else 0
            if min(unchanged, self._idle_polls) >= QUIET_POLLS and isinstance(length, int) and length > LITTLE_TEXT:
                return

    async def _route(self, route: Route, request: Request) -> None:
        with suppress(PlaywrightError, asyncio.CancelledError):  # the page may be gone by then
            if answer := await self._answer(request):
                await route.fulfill(status=answer.status, headers=answer.headers, body=answer.body)
            else:
                await route.abort()

    async def _answer(self, request: Request) -> Answer | None:
        if self._html.done():
            return None
        if request.is_navigation_request():
            return None if request.frame.parent_frame else self._navigate(request)  # the walk visits frames itself
        if request.resource_type == "stylesheet":
            return _EMPTY_STYLES
        if not _may_hold_text(request):
            return None
        # A page that polls gets the first answer again, which lets it come to rest.
        url, body, is_script = request.url, request.post_data_buffer or b"", request.resource_type == "script"
        if (url, body) not in self._answers:
            asking = self._relay.answer(url, request.method, request.headers, body, is_script=is_script)
            self._answers[url, body], self._idle_polls = asyncio.create_task(asking), 0
        return await self._answers[url, body]

    def _navigate(self, request: Request) -> Answer:
        """A script that sends its visitor elsewhere becomes a refresh, which the walk follows by its own rules."""
        if not self._is_loaded:
            self._is_loaded = True
            return self._relay.document
        target = follow(request.url, request.url)
        if target and request.method == "GET" and page_key(target) != page_key(self._url):
            self._finish(self._shown or f'<html><meta http-equiv="refresh" content="0;url={escape(target)}"></html>')
        return _STAY

    def _finish(self, html: str) -> None:
        if not self._html.done():
            self._html.set_result(html)


def _may_hold_text(request: Request) -> bool:
    if request.resource_type == "other":  # a worker's script, but also an icon or a prefetch
        return not request.headers.get("accept", "").startswith(("image/", "text/html"))
    return request.resource_type in ("script", "xhr", "fetch")


async def _close(popup: Page) -> None:
    with suppress(PlaywrightError):
        await popup.close()
