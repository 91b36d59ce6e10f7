"""Reading a sitemap in any form of the protocol: XML, an index, RSS, Atom or plain lines, each perhaps gzipped.

Only addresses are wanted, so no XML parser runs: no entity is expanded, and a bare `&` or a stray line costs nothing.
"""

import html
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from crawler.compression import GZIP_MAGIC, StreamEnd, decompress
from crawler.limits import MAX_LINKS, MAX_SITEMAP_ADDRESSES, MAX_SITEMAP_BYTES
from crawler.walk.links import Link, link_to
from crawler.walk.urls import host_of, split_origin
from userfiles.text import decode_response

TOO_LARGE = f"is larger than the limit of {MAX_SITEMAP_BYTES // 2**20} MB"
CUT_OFF = "is incomplete"

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_ROOT = re.compile(r"<(\w+:)?(urlset|sitemapindex|rss|RDF|feed)[\s>]")
_CONTENT = r"(?:\s[^<>]*)?>\s*(?:<!\[CDATA\[([^<>]*)\]\]>|([^<]+))"
_ATOM_LINK = re.compile(r"""<link(?![^<>]*\brel=["'](?!alternate))[^<>]*\shref=["']([^"'<>]+)""")
_LINE = re.compile(r"(?<![^\r\n])[ \t]*(https?://[^<\s]+)[ \t]*(?![^\r\n])")
_ENTITY = re.compile(r"&#?\w{1,32};")


class Sitemap(NamedTuple):
    pages: list[Link]
    sitemaps: list[str]
    unread: str = ""  # why a part of it was not read, as the end of a sentence


def read_sitemap(url: str, body: bytes, folder_url: str = "", unread: str = "") -> Sitemap:
    """The best pages that a sitemap lists under a site's folder, and the further sitemaps.

    `unread` says why the body lacks its end, if it does.
    """
    if body.startswith(GZIP_MAGIC):
        body, end = decompress(body, "gzip", MAX_SITEMAP_BYTES)
        unread = unread or {StreamEnd.FINISHED: "", StreamEnd.OVER_LIMIT: TOO_LARGE}.get(end, CUT_OFF)
    text = _COMMENT.sub("", decode_response(body, "text/xml; charset=utf-8")[1])
    del body
    root = _ROOT.search(text)
    prefix, kind = root.groups("") if root else ("", "")
    if unread == CUT_OFF and f"</{prefix}{kind}>" in text:  # the server has only misstated its length
        unread = ""
    if unread:  # its last address may be cut in half
        text = text[: text.rfind(">" if kind else "\n") + 1]
    addresses = _addresses(text, prefix, kind)
    if kind == "sitemapindex":
        return Sitemap([], list(islice(addresses, MAX_LINKS)), unread)
    host, folder = host_of(folder_url or url), split_origin(folder_url)[1] if folder_url else "/"
    # An escaped folder can be spelt in several ways, so it is left to the scope.
    within = (address for address in addresses if folder in address or folder == "/" or "%" in folder)
    links = [link for address in islice(within, MAX_SITEMAP_ADDRESSES) if (link := link_to(url, address))]
    if len(links) > MAX_LINKS:
        links = sorted(links, key=lambda link: (not link.key.startswith(host), link.cost))[:MAX_LINKS]
    if not unread and next(within, None):
        unread = f"lists more than the limit of {MAX_SITEMAP_ADDRESSES:,} addresses"
    return Sitemap(links, [], unread)


def _addresses(text: str, prefix: str, kind: str) -> Iterator[str]:
    """Elements with another prefix than the root's, such as `image:loc`, name no pages."""
    if kind == "feed":
        yield from (unescaped(found[1]) for found in _ATOM_LINK.finditer(text))
    elif kind or "<loc>" in text:
        name = "link" if kind in ("rss", "RDF") else f"{prefix}loc"
        yield from (found[1] or unescaped(found[2] or "") for found in re.finditer(f"<{name}{_CONTENT}", text))
    else:
        yield from (found[1] for found in _LINE.finditer(text))


def unescaped(text: str) -> str:
    """Decode whole entities only. `html.unescape` alone would also decode the `&copy` of `?a=1&copy=2`."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
