"""The rules of a robots.txt, as RFC 9309 has them."""

import re
from typing import Self

from protego import Protego

from crawler.fetching.bodies import INCOMPLETE, Body, Completeness
from crawler.fetching.robots_text import PRODUCT_TOKEN, lines_of, records
from crawler.limits import MAX_WAIT_SECONDS
from crawler.outcomes import FetchError, Outcome

_PRODUCT = re.compile(r"(?:^(?!Mozilla/)|compatible; *)([\w-]+)")
_ALLOWED_INDEX = re.compile(r"^Allow: .*/index\.html$", re.MULTILINE)


def product_tokens(user_agent: str) -> frozenset[str]:
    """The names under which a robots.txt may address the crawl: its own, and any that the user has given it."""
    return frozenset([PRODUCT_TOKEN, *map(str.lower, _PRODUCT.findall(user_agent))])


class Rules:
    def __init__(self, text: str, names: frozenset[str]) -> None:
        plain = "\n".join(records(lines_of(text), names))
        self._parsed = Protego.parse(plain)
        # Protego takes `Allow: /index.html` to allow `/` too, but not if the rule ends in a wildcard.
        for_folders, changes = _ALLOWED_INDEX.subn(r"\g<0>*", plain)
        self._for_folders = Protego.parse(for_folders) if changes else self._parsed
        self.sitemaps = list(self._parsed.sitemaps)
        self.delay = self._parsed.crawl_delay(PRODUCT_TOKEN) or 0.0

    @classmethod
    def from_answer(cls, status: int, body: Body, names: frozenset[str]) -> Self:
        """The rules in an answer. Raises `FetchError` if it means that nothing may be fetched."""
        if status >= 500 or status == 429:
            raise FetchError(Outcome.ROBOTS_UNREACHABLE, f"robots.txt answered {status}, so nothing may be fetched")
        rules = cls(_text_of(body) if 200 <= status < 300 else "", names)
        if rules.delay > MAX_WAIT_SECONDS:
            reason = f"robots.txt asks for {rules.delay:g} seconds between requests; the limit is {MAX_WAIT_SECONDS}"
            raise FetchError(Outcome.RATE_LIMITED, reason)
        return rules

    def check(self, url: str) -> None:
        if not (self._for_folders if url.endswith("/") else self._parsed).can_fetch(url, PRODUCT_TOKEN):
            raise FetchError(Outcome.DISALLOWED, "robots.txt disallows it")


def _text_of(body: Body) -> str:
    """Raises `FetchError` if rules are plainly missing. A file that only falls short of its stated length is read."""
    content, completeness = body
    text = content.decode("utf-16" if content.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig", "replace")
    if completeness is Completeness.OVER_LIMIT:  # half a rule would match more than the whole
        return text[: max(text.rfind("\n"), text.rfind("\r"), 0)]
    if completeness in INCOMPLETE and not (text and completeness is Completeness.CLOSED_EARLY):
        raise FetchError(Outcome.ROBOTS_UNREACHABLE, f"robots.txt could not be read: {INCOMPLETE[completeness]}")
    return text
