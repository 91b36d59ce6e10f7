"""robots.txt as RFC 9309 has it. Scrapy's middleware allows everything when the file cannot be had."""

import re
from collections.abc import Iterator
from typing import Self

from protego import Protego

from crawler.limits import MAX_ROBOTS_BYTES, MAX_WAIT_SECONDS
from crawler.outcomes import NoPage, Outcome

PRODUCT_TOKEN = "sitegist"

_HTML = re.compile(r"\s*<(?:!doctype|html|head|body|\?xml)", re.IGNORECASE)
_AGENT = re.compile(r"user[ -]?agent[\s:]+(\*(?!\S)|[\w-]*)", re.IGNORECASE)
# `Disallow` is often misspelt.
_RULE = re.compile(r"(?:allow|di[a-z]+w|crawl[ -]delay|site-?maps?)[\s:]", re.IGNORECASE)
_PRODUCT = re.compile(r"(?:^(?!Mozilla/)|compatible; *)([\w-]+)")


def product_tokens(user_agent: str) -> frozenset[str]:
    """The names under which a robots.txt may address the crawl: its own, and any that the user has given it."""
    return frozenset([PRODUCT_TOKEN, *map(str.lower, _PRODUCT.findall(user_agent))])


def _records(text: str, names: frozenset[str]) -> Iterator[str]:
    """The lines for Protego.

    Left to itself it takes `site` for our name and misses `sitegist/0.1`, ends a list of agents at any record that it
    does not know, and reads on in a comment after a form feed or a Unicode line separator.
    """
    for line in re.split(r"[\r\n]", text):
        line = line.partition("#")[0].strip()
        if agent := _AGENT.match(line):
            name = agent[1].lower()
            yield f"User-agent: {PRODUCT_TOKEN if name in names else '*' if name == '*' else 'another'}"
        elif _RULE.match(line):
            yield line


class Rules:
    def __init__(self, text: str, names: frozenset[str]) -> None:
        self._parsed = Protego.parse("\n".join(_records(text, names)))
        self.sitemaps = list(self._parsed.sitemaps)
        self.delay = self._parsed.crawl_delay(PRODUCT_TOKEN) or 0.0

    @classmethod
    def from_answer(cls, status: int, body: bytes, names: frozenset[str]) -> Self:
        """The rules in an answer. Raises `NoPage` if it means that nothing may be fetched."""
        if status >= 500 or status == 429:
            raise NoPage(Outcome.ROBOTS_UNREACHABLE, f"robots.txt answered {status}, so nothing may be fetched")
        encoding = "utf-16" if body.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
        text = body[:MAX_ROBOTS_BYTES].decode(encoding, "replace")
        if len(body) > MAX_ROBOTS_BYTES:  # half a rule would match more than the whole
            text = text[: max(text.rfind("\n"), text.rfind("\r"), 0)]
        rules = cls(text if 200 <= status < 300 and not _HTML.match(text) else "", names)
        if rules.delay > MAX_WAIT_SECONDS:
            reason = f"robots.txt asks for {rules.delay:g} seconds between requests; the limit is {MAX_WAIT_SECONDS}"
            raise NoPage(Outcome.RATE_LIMITED, reason)
        return rules

    def check(self, url: str) -> None:
        if not self._parsed.can_fetch(url, PRODUCT_TOKEN):
            raise NoPage(Outcome.DISALLOWED, "robots.txt disallows it")
