"""Headless Chromium, through scrapy-playwright, with no network of its own."""

import asyncio
import logging
from contextlib import ExitStack, suppress
from copy import copy
from itertools import count

from playwright.async_api import Browser as Chromium
from playwright.async_api import Error as PlaywrightError
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.signalmanager import SignalManager
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler
from scrapy_playwright.page import PageMethod

from crawler.options import Options
from crawler.outcomes import FetchError, Outcome
from crawler.sources.rendering.program import NO_NETWORK, THRIFT, find_browser
from crawler.sources.rendering.relay import Relay
from crawler.sources.rendering.tab import Tab
from crawler.sources.rendering.unprivileged import USER, without_root

CLOSING_SECONDS = 10

# Why the browser did not start, by what its log says.
CAUSES = {
    "sandboxing failed": "this system does not allow its sandbox; --no-sandbox runs it without",
    "PermissionError": f"as root it is run by the user {USER}, who may not run this copy",
}

logging.getLogger("scrapy-playwright").setLevel(logging.CRITICAL)  # what became of each page is in the database


class BrowserLost(FetchError):
    pass


class Browser(ScrapyPlaywrightDownloadHandler):
    """It is not registered in DOWNLOAD_HANDLERS: every crawl would load it, and it would do its own fetching."""

    def __init__(self, crawler: Crawler, options: Options) -> None:
        # The handler waits for `engine_started`, which was sent long ago, so it gets a signal manager of its own.
        crawler = copy(crawler)
        self._signals = crawler.signals = SignalManager(crawler)
        super().__init__(crawler)
        self.config.startup_context_kwargs = {"idle": {}}  # which makes it start Chromium at once
        self.config.max_pages_per_context = 1  # its default is CONCURRENT_REQUESTS, where 0 means no limit
        self._files = ExitStack()
        self.config.launch_options = {
            "executable_path": self._files.enter_context(without_root(find_browser())),
            "args": [*NO_NETWORK, *THRIFT],
            "chromium_sandbox": not options.no_sandbox,
            "handle_sigint": False,
        }
        self.config.navigation_timeout_ms = self.config.target_closed_max_retries = 0
        self._timeout = options.timeout
        self._context = {
            "locale": options.language or None,
            "service_workers": "block",
            "accept_downloads": False,
            "viewport": {"width": 1280, "height": 8000},  # tall, for what is built only once it is in view
        }
        self._names = map(str, count())
        self._starting = asyncio.create_task(self._start())
        self._is_stuck = False

    @property
    def is_lost(self) -> bool:
        if not self._starting.done() or self._starting.exception():
            return False  # one that cannot start is not tried again
        return self._is_stuck or not self._starting.result().is_connected()

    async def render(self, url: str, relay: Relay) -> str:
        """Each page has a context of its own, so that it shares neither data nor a process with another."""
        await asyncio.shield(self._starting)
        name, tab = next(self._names), Tab(url, relay, self._timeout)
        meta = {
            "playwright": True,
            "playwright_context": name,
            "playwright_context_kwargs": self._context | {"user_agent": relay.user_agent},
            "playwright_include_page": True,
            "playwright_page_init_callback": tab.prepare,
            "playwright_page_goto_kwargs": {"wait_until": "commit"},
            "playwright_page_methods": [PageMethod(tab.read)],
        }
        loading = asyncio.create_task(self.download_request(Request(url, meta=meta)))
        try:
            return await tab.result(loading)
        except (PlaywrightError, FetchError) as error:
            await self._close_context(name)  # by then it is known whether the browser has died
            if self.is_lost:
                raise BrowserLost(Outcome.ERROR, "the browser crashed") from None
            raise error if isinstance(error, FetchError) else FetchError(Outcome.ERROR, _first_line(error)) from None
        finally:
            loading.cancel()
            tab.close()
            await asyncio.shield(self._close_context(name))

    async def stop(self) -> None:
        await asyncio.wait([self._starting])
        with self._files, suppress(PlaywrightError, TimeoutError):
            await asyncio.wait_for(self.close(), CLOSING_SECONDS)

    async def _start(self) -> Chromium:
        for _, error in await self._signals.send_catch_log_async(signals.engine_started, dont_log=PlaywrightError):
            if error:
                cause = next((cause for sign, cause in CAUSES.items() if sign in str(error)), _first_line(error))
                raise FetchError(Outcome.ERROR, f"the browser did not start: {cause}")
        return self.browser

    async def _close_context(self, name: str) -> None:
        if wrapper := self.context_wrappers.pop(name, None):
            try:
                await asyncio.wait_for(wrapper.context.close(), CLOSING_SECONDS)
            except (PlaywrightError, TimeoutError):
                self._is_stuck = True


def _first_line(error: Exception) -> str:
    return "".join(filter(str.isprintable, str(error).partition("\n")[0]))[:200]
