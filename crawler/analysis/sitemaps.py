"""Reading a sitemap or a sitemap index, as XML, gzipped XML or plain lines."""

import html
import re
import zlib
from itertools import islice

from crawler.limits import MAX_LINKS, MAX_PAGE_BYTES
from crawler.walk.links import Link, link_to

# Only addresses are wanted, so no XML parser runs and no entity is ever expanded.
_ADDRESS = re.compile(r"<loc>\s*(?:<!\[CDATA\[\s*)?([^<\]\s]+)|^(https?://[^<\s]+)\s*$", re.MULTILINE)


def read_sitemap(url: str, body: bytes) -> tuple[list[Link], list[str]]:
    """The pages that a sitemap lists, and the further sitemaps."""
    if body.startswith(b"\x1f\x8b"):
        try:
            body = zlib.decompressobj(wbits=31).decompress(body, MAX_PAGE_BYTES)
        except zlib.error:
            return [], []
    text = body.decode("utf-8-sig", "replace")
    found = islice(_ADDRESS.finditer(text), MAX_LINKS)
    addresses = [re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), each[1] or each[2]) for each in found]
    if "<sitemapindex" in text[:2048]:
        return [], addresses
    return [link for address in addresses if (link := link_to(url, address))], []
