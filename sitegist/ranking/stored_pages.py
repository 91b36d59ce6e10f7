"""A stored site's pages, as the methods take them."""

from typing import TYPE_CHECKING

from crawler.analysis.packing import is_current, unpack_site
from extraction.pages.page import Page
from extraction.profiles import Profile, demote_site_repeats, read_pages
from storage.packing import decompress
from storage.records import Fetch, Row

if TYPE_CHECKING:  # helper processes have no use for SQLAlchemy
    from storage.store import Store

_BATCH = 100  # pages parsed at a time


def stored_pages(store: "Store", row: Row, profile: Profile) -> list[Fetch]:
    """With their HTML if it must be read again: for the paper's profile, or by a newer parser or model."""
    if not (row.site and row.crawled_at):
        return []
    if profile == "default":
        fetches = store.crawls.pages(row.site)
        if all(fetch.analysis and is_current(fetch.analysis) for fetch in fetches):
            return fetches
    return store.crawls.pages(row.site, html=True)


def load_pages(fetches: list[Fetch], profile: Profile) -> list[Page]:
    if any(fetch.html for fetch in fetches):
        batches = (fetches[start : start + _BATCH] for start in range(0, len(fetches), _BATCH))
        sources = ([(html_of(fetch), fetch.location or fetch.url) for fetch in batch] for batch in batches)
        pages = [page for batch in sources for page in read_pages(batch, profile)]
    else:
        pages = unpack_site(fetch.analysis for fetch in fetches if fetch.analysis)
    return list(demote_site_repeats(pages, profile))


def html_of(fetch: Fetch) -> str:
    body = decompress(fetch.html) if fetch.html else b""
    return body.decode(fetch.encoding or "utf-8", errors="replace").removeprefix("\ufeff")
