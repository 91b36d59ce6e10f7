"""What the walk of a site asks for, and what it learns."""

from collections.abc import Callable
from typing import Protocol

from msgspec import Struct

from crawler.outcomes import Outcome
from crawler.walk.links import Link


class Visit(Struct):
    """What came of one address."""

    url: str  # where the redirects ended
    outcome: Outcome
    reason: str = ""
    fingerprint: bytes = b""  # equal for pages with the same text
    language: str = ""  # as the page declares it
    links: list[Link] = []
    refresh: str = ""  # where a page with nothing else to say sends its visitors
    choice: str = ""  # the edition to take, from a page that only offers languages or regions
    editions: dict[str, str] = {}  # a home page's translations, by language code


class Source(Protocol):
    """Where a site's pages come from: the network, the records of an unfinished run, or an archive."""

    async def visit(self, url: str, may_follow: Callable[[str], bool] | None, depth: int = 0) -> Visit:
        """Get a page, through the redirects that `may_follow` accepts. A home page has no such check."""

    async def sitemap_links(self, folder_url: str) -> list[Link]:
        """The pages that the site's sitemaps list."""
