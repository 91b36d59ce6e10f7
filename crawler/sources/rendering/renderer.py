"""The browser that the sites of a crawl share: started when first needed, and replaced when lost."""

import asyncio
from collections.abc import Callable
from time import monotonic
from typing import TYPE_CHECKING

from scrapy import signals
from scrapy.crawler import Crawler

from crawler.limits import RENDER_TABS
from crawler.options import Options
from crawler.sources.rendering.relay import Relay, ScriptCache

if TYPE_CHECKING:
    from crawler.sources.rendering.browser import Browser


class Renderer:
    def __init__(self, crawler: Crawler, options: Options) -> None:
        self._crawler, self._options = crawler, options
        self.cache = ScriptCache()
        self._tabs = asyncio.Semaphore(RENDER_TABS)
        self._alone = asyncio.Lock()
        self._starting = asyncio.Lock()
        self._browser: Browser | None = None
        crawler.signals.connect(self._close, signals.spider_closed)

    async def render(self, url: str, relay: Relay, on_held_up: Callable[[float], None]) -> str:
        """The HTML of a page once its scripts have run. Raises `FetchError`."""
        from crawler.sources.rendering.browser import BrowserLost

        await self._take_tab(on_held_up)
        try:
            try:
                return await (await self._running()).render(url, relay)
            except BrowserLost:
                # Another page may have crashed the browser, so second tries run one at a time.
                async with self._alone:
                    return await (await self._running()).render(url, relay)
        finally:
            self._tabs.release()

    async def _take_tab(self, on_held_up: Callable[[float], None]) -> None:
        """Wait for a free tab, and report the time spent twice a second, so that the site's deadline is put off."""
        taking = asyncio.create_task(self._tabs.acquire())
        try:
            while not taking.done():
                since = monotonic()
                await asyncio.wait([taking], timeout=0.5)
                on_held_up(monotonic() - since)
        except asyncio.CancelledError:
            if not taking.cancel():
                self._tabs.release()
            raise

    async def _running(self) -> "Browser":
        from crawler.sources.rendering.browser import Browser

        async with self._starting:
            if self._browser is None or self._browser.is_lost:
                await self._close()
                self._browser = Browser(self._crawler, self._options)
            return self._browser

    async def _close(self) -> None:
        if self._browser:
            await self._browser.stop()
