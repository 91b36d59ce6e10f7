"""Whether a response is a web page."""

import re
from functools import lru_cache

_HTML_TYPES = frozenset({"text/html", "application/xhtml+xml"})
_VAGUE_TYPES = frozenset({"", "*/*", "unknown/unknown", "application/unknown", "application/octet-stream"})
_MISTAKEN_TYPES = frozenset({"text/plain", "text/xml", "application/xml"})  # mostly right, but not always
_FILE_SIGNATURES = (b"%PDF-", b"\x89PNG", b"GIF8", b"\xff\xd8\xff", b"PK\x03\x04", b"\x1f\x8b", b"RIFF", b"%!PS-")
_UTF_16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_DOCUMENT = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)[\s>]", re.IGNORECASE)
_TAG = re.compile(rb"<(?:!doctype html|html|head|body|title|meta|frameset|h[1-6]|p|div|table|a)[\s>]", re.IGNORECASE)


@lru_cache(32)  # it is asked for several times a page
def media_type(content_type: str) -> str:
    """The bare type, or nothing if the header names none."""
    found = re.match(r"\s*([\w.+*-]{1,40}/[\w.+*-]{1,80})", content_type, re.ASCII)
    return found[1].lower() if found else ""


def may_be_html(content_type: str) -> bool:
    named = media_type(content_type)
    return named in _HTML_TYPES or named in _VAGUE_TYPES or named in _MISTAKEN_TYPES


def is_html(content_type: str, body: bytes) -> bool:
    """Trust the declared type, unless it is vague or the first bytes plainly contradict it."""
    if not may_be_html(content_type) or body.startswith(_FILE_SIGNATURES):
        return False
    start = body[:2048]
    if media_type(content_type) in _MISTAKEN_TYPES:
        return bool(_DOCUMENT.match(start))
    if start.startswith(_UTF_16_MARKS) or _TAG.search(start):
        return True
    return media_type(content_type) in _HTML_TYPES and len(_CONTROL_BYTE.findall(start)) * 20 <= len(start)
