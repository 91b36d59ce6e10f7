"""The content of a response, and whether all of it has come. The live crawl and the WARC reader both use this."""

import re
from collections.abc import Callable
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from crawler.analysis.content_types import is_html
from crawler.compression import StreamEnd, decompress
from crawler.limits import MAX_PAGE_BYTES
from crawler.outcomes import FetchError, Outcome

TOO_LARGE = f"the response is larger than the limit of {MAX_PAGE_BYTES // 2**20} MB"

_FLUSH_MARK = b"\0\0\xff\xff"
_RANGE = re.compile(r"(\d{1,18})-\d+\s*/\s*(\d{1,18})?", re.ASCII)
_COMMENT_OR_CODE = re.compile(rb"<!--.*?(-->|\Z)|<(script|style)\b.*?(</\2\s*>|\Z)", re.DOTALL)
_TAG = re.compile(rb"<(/?[a-z]\w*|/?\Z)[^<>]*(>?)")


class Framing(Enum):
    """What HTTP itself says of the end of a body."""

    COMPLETE = auto()  # it reached its stated length or its last chunk
    SHORT = auto()  # it did not
    UNKNOWN = auto()  # it has neither, and ended when the connection closed


class Completeness(StrEnum):
    """The value is the flag of a response."""

    WHOLE = "whole"
    UNCONFIRMED = "unconfirmed"  # a page with no sign either of its end or of a cut
    OVER_LIMIT = "over_limit"
    CLOSED_EARLY = "closed_early"
    STREAM_CUT_OFF = "stream_cut_off"
    PARTIAL_CONTENT = "partial_content"


# The bodies that lack a part, and the reason to give for each.
INCOMPLETE = {
    Completeness.CLOSED_EARLY: "the response is incomplete: the connection closed in the middle of it",
    Completeness.STREAM_CUT_OFF: "the response is incomplete: its compressed data is cut off or damaged",
    Completeness.PARTIAL_CONTENT: "the response is incomplete: the server sent only a part of it (206)",
}


class Body(NamedTuple):
    content: bytes
    completeness: Completeness


def read_body(sent: bytes, status: int, header: Callable[[str], str], framing: Framing, up_to: int = 0) -> Body:
    """Decompress a body and judge it. Raises `FetchError` if it is too large or unreadable.

    With `up_to`, it is a text file, of which only that many bytes are wanted.
    """
    content, end = decompress(sent, header("Content-Encoding"), up_to or MAX_PAGE_BYTES)
    if end is StreamEnd.OVER_LIMIT:
        if not up_to:
            raise FetchError(
                Outcome.TOO_LARGE, TOO_LARGE if len(sent) > MAX_PAGE_BYTES else f"{TOO_LARGE} once decompressed"
            )
        return Body(content, Completeness.OVER_LIMIT)
    if status >= 300:  # a redirect or an error needs no body
        return Body(content, Completeness.WHOLE)
    if end is StreamEnd.INVALID or (end is StreamEnd.MISLABELLED and not (up_to or is_html("", content))):
        if not is_html("", sent):
            raise FetchError(Outcome.HTTP_ERROR, "the response could not be decompressed")
        content = sent
    if up_to and end is StreamEnd.CUT_OFF and framing is Framing.COMPLETE and sent.endswith(_FLUSH_MARK):
        end = StreamEnd.FINISHED  # the server flushes its compressor, and never closes it
    if status == 206:
        first, total = found.groups() if (found := _RANGE.search(header("Content-Range"))) else ("0", None)
        if int(first) or len(sent) < int(total or 0):
            return Body(content, Completeness.PARTIAL_CONTENT)
        framing = Framing.COMPLETE if total else Framing.SHORT
    return Body(content, _completeness(content, header("Content-Type"), end, framing))


def looks_cut_off(page: bytes) -> bool:
    """Whether a page stops midway, to judge by its markup alone."""
    return _completeness(page, "text/html", StreamEnd.FINISHED, Framing.SHORT) is Completeness.CLOSED_EARLY


def _completeness(content: bytes, content_type: str, end: StreamEnd, framing: Framing) -> Completeness:
    if end is StreamEnd.FINISHED:  # unless another stream was to follow, the server has only misstated the length
        framing = Framing.UNKNOWN if framing is Framing.SHORT else Framing.COMPLETE
    if framing is Framing.COMPLETE and end is not StreamEnd.CUT_OFF:
        return Completeness.WHOLE
    is_page = is_html(content_type, content)
    html = content.replace(b"\0", b"").lower() if is_page else b""  # without NULs, the tags of UTF-16 show too
    if _reaches_end_tag(html):
        return Completeness.WHOLE
    if end is StreamEnd.CUT_OFF:
        return Completeness.STREAM_CUT_OFF
    if framing is Framing.SHORT or _stops_midway(html):
        return Completeness.CLOSED_EARLY
    return Completeness.UNCONFIRMED if is_page else Completeness.WHOLE


def _reaches_end_tag(html: bytes) -> bool:
    """Whether the page's own `</html>` has come, and not just one in a script or in a document pasted into it."""
    if html.rstrip().endswith(b"</html>"):
        return True
    markup = _COMMENT_OR_CODE.sub(b"", html)
    return markup.count(b"</html>") >= max(1, markup.count(b"<html"))


def _stops_midway(html: bytes) -> bool:
    """Whether a page ends inside a tag, comment or script, or in an element of a kind that it closes elsewhere."""
    if any(not (found[1] or found[3]) for found in _COMMENT_OR_CODE.finditer(html)):
        return True
    last = _TAG.match(html, max(html.rfind(b"<"), 0))
    return bool(last and (not last[2] or b"</%s>" % last[1] in html))
