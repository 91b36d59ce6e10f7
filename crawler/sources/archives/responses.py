"""The HTTP response that a record holds."""

import io
import re
from contextlib import suppress

from warcio.bufferedreaders import ChunkedDataReader

from crawler.fetching.bodies import INCOMPLETE, TOO_LARGE, Body, Framing, read_body
from crawler.limits import MAX_PAGE_BYTES
from crawler.outcomes import FetchError, Outcome
from crawler.sources.archives.records import Record

_FIRST_CHUNK = re.compile(rb"[0-9a-fA-F]+[ \t]*(?:;.*)?\r\n")
_LAST_CHUNK = re.compile(rb"(?:\A|\r\n)0+[ \t]*(?:;[^\r\n]*)?(?:\r\n[\w-]+:[^\r\n]*)*\s*\Z")
_TRAILER_BYTES = 4096


def status_of(record: Record) -> int:
    """A record without HTTP headers stands for a good answer. 0 if the status cannot be read."""
    code = record.http.get_statuscode() if record.http else "200"
    return int(code) if len(code) == 3 and code.isascii() and code.isdigit() else 0


def content_type_of(record: Record) -> str:
    return str((record.http or record.warc).get("Content-Type", ""))


def body_of(record: Record) -> bytes:
    """The payload without its chunks and compression. Raises `FetchError` if it is too large or unreadable."""
    return _read(record).content


def is_incomplete(record: Record) -> bool:
    """Whether the payload lacks a part, by the signs that a live crawl goes by."""
    with suppress(FetchError):
        return _read(record).completeness in INCOMPLETE
    return False


def _read(record: Record) -> Body:
    sent, headers = record.payload, record.http or {}
    if len(sent) > MAX_PAGE_BYTES:
        raise FetchError(Outcome.TOO_LARGE, TOO_LARGE)
    is_short = False
    if "chunked" not in headers.get("Transfer-Encoding", "").lower():
        # The payload of what is not a page is not kept, and one that is stored decompressed has another length.
        length = re.fullmatch("[0-9]{1,18}", headers.get("Content-Length", "").strip())
        is_short = bool(sent and length and len(sent) < int(length[0]) and not headers.get("Content-Encoding"))
    elif _FIRST_CHUNK.match(sent):  # some crawlers store the joined chunks under the original headers
        is_short = not _LAST_CHUNK.search(sent[-_TRAILER_BYTES:])
        sent = ChunkedDataReader(io.BytesIO(sent)).read()
    framing = Framing.SHORT if is_short else Framing.COMPLETE
    return read_body(sent, status_of(record), lambda name: headers.get(name, ""), framing)
