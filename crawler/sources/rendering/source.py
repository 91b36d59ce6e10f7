"""A site's pages from the web, where those that scripts build are read again from a browser."""

import asyncio
from collections.abc import Callable

from crawler.analysis.download import Reading
from crawler.analysis.packing import decode_page
from crawler.analysis.rendered import Rendered
from crawler.fetching.client import Client
from crawler.outcomes import NoPage, Outcome
from crawler.sources.intake import Intake
from crawler.sources.rendering.relay import Relay
from crawler.sources.rendering.renderer import Renderer
from crawler.sources.web import StoredPages, WebSource
from storage.records import Fetch


class RenderingSource(WebSource):
    def __init__(self, site: int, client: Client, intake: Intake, stored: StoredPages, renderer: Renderer) -> None:
        super().__init__(site, client, intake, stored)
        self._renderer = renderer
        self._turn = asyncio.Lock()  # a site's pages take turns, so that each has the host's pace to itself
        self._rendered = 0

    def notes(self) -> list[str]:
        return super().notes() + (["Its scripts were run in a browser."] if self._rendered else [])

    async def _read(self, url: str, may_follow: Callable[[str], bool] | None) -> Reading:
        download = await self._download(url, may_follow)
        shell = await self._intake.read(download)
        if not shell.is_shell:
            return shell
        location = shell.fetch.location
        relay = Relay(self._site, self._client, self._renderer.cache, download)
        try:
            async with self._turn:
                html = await self._renderer.render(location, relay, self._client.extend_deadline)
        except NoPage as failure:
            return _explained(shell, f"its scripts could not be run: {failure.reason}")
        self._rendered += 1
        fetch = Fetch(url, Outcome.OK, http_status=shell.fetch.http_status, location=location)
        rendered = Rendered(fetch, "text/html; charset=utf-8", html.encode(errors="replace"), is_home=download.is_home)
        rendered.link_encoding = shell.fetch.encoding
        reading = await self._intake.read(rendered)
        if _has_text(reading):
            return reading
        kept = reading if reading.visit.links else shell  # its scripts may have built only a menu
        return _explained(kept, f"it shows no text even when its scripts are run{relay.trouble}")


def _has_text(reading: Reading) -> bool:
    if reading.visit.outcome is Outcome.NEEDS_SCRIPTS or not reading.parsed:
        return False
    page = decode_page(reading.parsed)
    return bool(page.texts or page.frames or page.refresh or page.link_targets)


def _explained(shell: Reading, reason: str) -> Reading:
    shell.fetch.reason = shell.visit.reason = reason
    return shell
