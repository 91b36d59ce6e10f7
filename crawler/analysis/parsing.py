"""From the bytes of a response to a parsed page, and to what the walk needs to know of it."""

import hashlib
from codecs import BOM_UTF8

from crawler.analysis.content_types import is_html, media_type
from crawler.analysis.doorways import chosen_edition, refresh_target
from crawler.analysis.download import Download, ParsedPage
from crawler.analysis.editions import editions_of
from crawler.analysis.forwarding import forwarding_address
from crawler.analysis.link_encoding import encode_queries
from crawler.analysis.notices import ONLY_AS_HOME, OUTCOMES, may_hide_a_site
from crawler.analysis.packing import unpack_page
from crawler.analysis.shells import awaits_scripts
from crawler.outcomes import Outcome
from crawler.walk.convergence import sample_of
from crawler.walk.links import links_of
from crawler.walk.visit import Visit
from extraction.pages.metadata import refresh_address
from extraction.pages.notices import Notice, notice_of
from extraction.pages.page import Page
from extraction.pages.parse import parse_page
from storage.packing import digest, pack_body
from userfiles.text import decode_response


def parse(download: Download) -> ParsedPage:
    fetch, body, earlier = download.fetch, download.body, download.earlier
    html = ""
    if body is not None:
        if fetch.outcome == Outcome.OK and not is_html(download.content_type, body):
            named = media_type(download.content_type)
            kind = named if named and "html" not in named else "a binary or plain file"
            return _without_page(download, Outcome.NOT_HTML, f"it is {kind}, not a web page")
        fetch.encoding, html = decode_response(body, download.content_type, fetch.location)
        fetch.digest = digest(body)
    elif earlier:
        fetch.encoding, fetch.digest = earlier.encoding, earlier.digest

    if earlier and earlier.analysis and (fetch.digest, fetch.encoding) == (earlier.digest, earlier.encoding):
        fetch.analysis = earlier.analysis
        page, parsed = unpack_page(earlier.analysis), None
    else:
        page = parse_page(_as_utf_8(body, fetch.encoding, html) or html, fetch.location)
        page.refresh = refresh_address(fetch.refresh) or page.refresh or forwarding_address(page, html)
        encode_queries(page, download.rendered_from or fetch.encoding)
        page.notice = notice_of(page, is_rendered=bool(download.rendered_from)) or ""
        if fetch.outcome != Outcome.OK:  # an error page is read only to see whether it is a browser check
            if page.notice == Notice.BLOCKED:
                return _without_page(download, *OUTCOMES[Notice.BLOCKED])
            return _without_page(download, Outcome(fetch.outcome), fetch.reason)
        fetch.html, parsed = pack_body(body or b""), page
    visit = _visit(page, download.is_home)
    fetch.outcome, fetch.reason, fetch.title = visit.outcome, visit.reason, page.title
    if page.cut_short and not visit.reason:
        fetch.reason = "cut short at a limit of size or nesting"
    if download.is_home and may_hide_a_site(page, fetch.url):
        visit.outcome, visit.reason = Outcome.OK, ""  # the walk goes on, and the post-crawl job judges what it finds
    is_plain = visit.outcome is Outcome.OK and not (visit.refresh or visit.choice)
    is_shell = (
        visit.outcome is Outcome.NEEDS_SCRIPTS
        or (page.notice == Notice.GATE and page.scripts > 0)
        or (is_plain and awaits_scripts(page, body or b"", download.is_home))
    )
    if is_shell:  # it may show new text while it stays the same, so it is always asked for whole
        fetch.etag = fetch.last_modified = ""
    return ParsedPage(fetch, visit, parsed, is_shell, len(body or b""))


def _as_utf_8(body: bytes | None, encoding: str, html: str) -> bytes | None:
    """The body, if it is the page's text in UTF-8, which the parser then need not encode again."""
    return body.removeprefix(BOM_UTF8) if body and encoding == "utf-8" and "\ufffd" not in html else None


def _visit(page: Page, is_home: bool) -> Visit:
    visit = Visit(page.url, Outcome.OK, sample=sample_of(page), language=page.declared_language, links=links_of(page))
    visit.refresh = refresh_target(page)
    visit.choice = chosen_edition(page) if is_home and not visit.refresh else ""
    visit.editions = editions_of(page) if is_home else {}
    if page.notice and not visit.refresh and (is_home or page.notice not in ONLY_AS_HOME):
        visit.outcome, visit.reason = OUTCOMES[Notice(page.notice)]
    # Pages without text, such as framesets, differ by where they lead.
    content = page.texts or [page.url]
    visit.fingerprint = hashlib.sha1("\n".join([page.title, *content]).encode(), usedforsecurity=False).digest()
    return visit


def _without_page(download: Download, outcome: Outcome, reason: str) -> ParsedPage:
    fetch = download.fetch
    fetch.outcome, fetch.reason, fetch.digest = outcome, reason, ""
    return ParsedPage(fetch, Visit(fetch.location, outcome, reason))
