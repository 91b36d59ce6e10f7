"""Reading a sitemap in any form of the protocol: XML, an index, RSS, Atom or plain lines, each perhaps gzipped.

Only addresses are wanted, so no XML parser runs: no entity is expanded, and a bare `&` or a stray line costs nothing.
"""

import html
import re
import zlib
from collections.abc import Iterator
from itertools import islice

from crawler.files.text import decode_answer
from crawler.limits import MAX_LINKS, MAX_PAGE_BYTES
from crawler.walk.links import Link, link_to

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_ROOT = re.compile(r"<(\w+:)?(urlset|sitemapindex|rss|RDF|feed)[\s>]")
_CONTENT = r"(?:\s[^<>]*)?>\s*(?:<!\[CDATA\[([^<>]*)\]\]>|([^<]+))"
_ATOM_LINK = re.compile(r"""<link(?![^<>]*\brel=["'](?!alternate))[^<>]*\shref=["']([^"'<>]+)""")
_LINE = re.compile(r"(?<![^\r\n])[ \t]*(https?://[^<\s]+)[ \t]*(?![^\r\n])")
_ENTITY = re.compile(r"&#?\w{1,32};")


def read_sitemap(url: str, body: bytes, folder: str = "/") -> tuple[list[Link], list[str]]:
    """The pages that a sitemap lists under a folder, and the further sitemaps."""
    if body.startswith(b"\x1f\x8b"):
        try:
            body = zlib.decompressobj(wbits=31).decompress(body, MAX_PAGE_BYTES)
        except zlib.error:
            return [], []
    text = _COMMENT.sub("", decode_answer(body, "text/xml; charset=utf-8")[1])
    root = _ROOT.search(text)
    prefix, kind = root.groups("") if root else ("", "")
    addresses = _addresses(text, prefix, kind)
    if kind == "sitemapindex":
        return [], list(islice(addresses, MAX_LINKS))
    # An escaped folder can be spelt in several ways, so it is left to the scope.
    within = (address for address in addresses if folder in address or folder == "/" or "%" in folder)
    return [link for address in islice(within, MAX_LINKS) if (link := link_to(url, address))], []


def _addresses(text: str, prefix: str, kind: str) -> Iterator[str]:
    """Elements with another prefix than the root's, such as `image:loc`, name no pages."""
    if kind == "feed":
        yield from (_unescaped(found[1]) for found in _ATOM_LINK.finditer(text))
    elif kind or "<loc>" in text:
        name = "link" if kind in ("rss", "RDF") else f"{prefix}loc"
        yield from (found[1] or _unescaped(found[2] or "") for found in re.finditer(f"<{name}{_CONTENT}", text))
    else:
        yield from (found[1] for found in _LINE.finditer(text))


def _unescaped(text: str) -> str:
    """`html.unescape` alone would also take the `&copy` of `?a=1&copy=2`."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
