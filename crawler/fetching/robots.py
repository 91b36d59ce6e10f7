"""robots.txt as RFC 9309 has it. Scrapy's middleware allows everything when the file cannot be had."""

import re
from typing import Self

from protego import Protego

from crawler.limits import MAX_ROBOTS_BYTES, MAX_WAIT_SECONDS
from crawler.outcomes import NoPage, Outcome

PRODUCT_TOKEN = "sitegist"

_HTML = re.compile(r"\s*<(?:!doctype|html|head|body|\?xml)", re.IGNORECASE)
_AGENT = re.compile(r"(?:^|(?<=\r))[ \t]*user[ -]?agent[ \t]*:[ \t]*([\w-]+)[^\r\n]*", re.IGNORECASE | re.MULTILINE)


def _whole_token(line: re.Match[str]) -> str:
    """Protego would take `site` for our name, and miss `sitegist/0.1`."""
    return f"User-agent: {PRODUCT_TOKEN if line[1].lower() == PRODUCT_TOKEN else 'another'}"


class Rules:
    def __init__(self, text: str = "") -> None:
        self._parsed = Protego.parse(_AGENT.sub(_whole_token, text))
        self.sitemaps = list(self._parsed.sitemaps)
        self.delay = self._parsed.crawl_delay(PRODUCT_TOKEN) or 0.0

    @classmethod
    def from_answer(cls, status: int, body: bytes) -> Self:
        """The rules in an answer. Raises `NoPage` if it means that nothing may be fetched."""
        if status >= 500 or status == 429:
            raise NoPage(Outcome.ROBOTS_UNREACHABLE, f"robots.txt answered {status}, so nothing may be fetched")
        if len(body) > MAX_ROBOTS_BYTES:
            body = body[:MAX_ROBOTS_BYTES].rpartition(b"\n")[0]
        text = body.decode("utf-16" if body.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig", "replace")
        rules = cls(text if 200 <= status < 300 and not _HTML.match(text) else "")
        if rules.delay > MAX_WAIT_SECONDS:
            reason = f"robots.txt asks for {rules.delay:g} seconds between requests; the limit is {MAX_WAIT_SECONDS}"
            raise NoPage(Outcome.RATE_LIMITED, reason)
        return rules

    def check(self, url: str) -> None:
        if not self._parsed.can_fetch(url, PRODUCT_TOKEN):
            raise NoPage(Outcome.DISALLOWED, "robots.txt disallows it")
