"""What the walk of a site asks for, and what it learns."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from msgspec import Struct

from crawler.outcomes import Outcome
from crawler.walk.links import Link


class PageRequest(NamedTuple):
    """A page that the walk asks for."""

    url: str
    may_follow: Callable[[str], bool] | None = None  # which addresses its redirects may lead to; by default, any
    depth: int = 0
    is_home: bool = False
    is_probe: bool = False  # whether it is asked for only to see how the site answers


class Visit(Struct):
    """What came of one address."""

    url: str  # where the redirects ended
    outcome: Outcome
    reason: str = ""
    fingerprint: bytes = b""  # equal for pages with the same text
    sample: list[str] = []  # some of its text, to tell whether it brings a new subject
    language: str = ""  # as the page declares it
    links: list[Link] = []
    refresh: str = ""  # where a page with nothing else to say sends its visitors
    choice: str = ""  # the edition to take, from a page that only offers languages or regions
    editions: dict[str, str] = {}  # a home page's translations, by language code


class Source(Protocol):
    """Where a site's pages come from: the network, the records of an unfinished run, or an archive."""

    is_remote: bool  # whether a page costs a request; if not, nothing is gained by stopping early

    async def visit(self, request: PageRequest) -> Visit: ...

    async def sitemap_links(self, folder_url: str) -> list[Link]:
        """The pages that the site's sitemaps list."""
