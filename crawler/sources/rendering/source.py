"""A site's pages from the web, where those that scripts build are read again from a browser."""

import asyncio

from crawler.analysis.download import Download, ParsedPage
from crawler.analysis.packing import unpack_page
from crawler.outcomes import FetchError, Outcome
from crawler.sources.base import SiteContext
from crawler.sources.rendering.relay import Relay
from crawler.sources.rendering.renderer import Renderer
from crawler.sources.web import StoredPages, WebSource
from storage.records import Fetch

_NOTE = "Its scripts were run in a browser."


class RenderingSource(WebSource):
    def __init__(self, context: SiteContext, stored: StoredPages, renderer: Renderer) -> None:
        super().__init__(context, stored)
        self._renderer = renderer
        self._one_at_a_time = asyncio.Lock()  # so that each page has the host's pace to itself

    async def _parse(self, download: Download) -> ParsedPage:
        shell = await self._parser.parse(download)
        if not shell.is_shell:
            return shell
        sent = shell.fetch
        relay = Relay(self._context.site, self._session, self._renderer.cache, download)
        try:
            async with self._one_at_a_time:
                html = await self._renderer.render(sent.location, relay, self._session.extend_deadline)
        except FetchError as failure:
            return _explained(shell, f"its scripts could not be run: {failure.reason}")
        if _NOTE not in self.notes:
            self.notes.append(_NOTE)
        fetch = Fetch(sent.url, Outcome.OK, http_status=sent.http_status, location=sent.location)
        body, kind = html.encode(errors="replace"), "text/html; charset=utf-8"
        rendered = await self._parser.parse(
            Download(fetch, kind, body, None, download.is_home, download.is_probe, rendered_from=sent.encoding)
        )
        if _has_text(rendered):
            return rendered
        kept = rendered if rendered.visit.links else shell  # its scripts may have built only a menu
        return _explained(kept, f"it shows no text even when its scripts are run{relay.trouble}")


def _has_text(parsed: ParsedPage) -> bool:
    analysis = parsed.fetch.analysis
    page = parsed.unclassified or (analysis and unpack_page(analysis))
    if parsed.visit.outcome is Outcome.NEEDS_SCRIPTS or not page:
        return False
    return bool(page.texts or page.frames or page.refresh or page.link_targets)


def _explained(shell: ParsedPage, reason: str) -> ParsedPage:
    shell.fetch.reason = shell.visit.reason = reason
    return shell
