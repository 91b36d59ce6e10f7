"""One WARC record, read from its offset in a file and checked.

warcio parses the headers. Its own iterator cannot go on after damage, and it caps neither lines nor decompression.
"""

import io
import logging
import zlib
from typing import IO, Any, NamedTuple

from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecordLoader
from warcio.statusandheaders import StatusAndHeaders

from crawler.analysis.content_types import may_be_html
from crawler.limits import MAX_HEADER_BYTES, MAX_PAGE_BYTES
from crawler.sources.archives.digests import HashingReader, read_digest
from crawler.sources.archives.files import GZIP_MARK, WARC_MARK

BLOCK_BYTES = 2**16

_CUT_OFF = "is cut off"
_WRONG_LENGTH = "is not as long as it says"
_loader = ArcWarcRecordLoader(verify_http=False, arc2warc=False)
logging.getLogger("warcio").addHandler(logging.NullHandler())  # it would print the addresses that it repairs


class Damaged(Exception):
    """A record cannot be read. The message continues a sentence that begins with "the record"."""


class SharedMember(Exception):
    """A gzip member holds several records, so they have no offsets of their own."""


class Record(NamedTuple):
    warc: StatusAndHeaders
    http: StatusAndHeaders | None
    payload: bytes  # as sent, and at most one byte past the limit; empty if it cannot be a page
    end: int  # where the next record starts


class Member(io.RawIOBase):
    """The content of the gzip member at a file's position. Once it is read, the file stands at the member's end."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._inflater = zlib.decompressobj(wbits=31)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        inflater, content = self._inflater, b""
        while not (content or inflater.eof):
            packed = inflater.unconsumed_tail or self._file.read(BLOCK_BYTES // 4)
            try:
                content = inflater.decompress(packed, len(buffer))
            except zlib.error:
                raise Damaged("has corrupt gzip data") from None
            if inflater.eof:
                self._file.seek(-len(inflater.unused_data), io.SEEK_CUR)
            elif not (packed or content):
                raise Damaged(_CUT_OFF)
        buffer[: len(content)] = content
        return len(content)


class _CappedLines:
    """Limits the size of headers: they are read by `readline`, whose lines may not add up to more than the limit."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.read, self._stream, self._left = stream.read, stream, 2 * MAX_HEADER_BYTES  # WARC's and HTTP's
        self._has_begun = False

    def readline(self, size: int = MAX_HEADER_BYTES) -> bytes:
        line = self._stream.readline(min(size, self._left))
        if self._has_begun and WARC_MARK in line[-12:]:  # the next record starts in the middle of this one's headers
            raise Damaged(_CUT_OFF)
        self._has_begun = True
        self._left -= len(line)
        if not self._left:
            raise Damaged("has headers without end")
        return line


def read_record(file: IO[bytes], offset: int) -> Record:
    """Raises `Damaged` or `SharedMember`."""
    file.seek(offset)
    is_packed = file.read(len(GZIP_MARK)) == GZIP_MARK
    file.seek(offset)
    stream: IO[bytes] = io.BufferedReader(Member(file), BLOCK_BYTES) if is_packed else file
    try:
        record = _loader.parse_record_stream(_CappedLines(stream), known_format="warc", no_record_parse=True)
    except (ArchiveLoadFailed, EOFError):
        raise Damaged("does not start as a WARC record") from None
    warc, block = record.rec_headers, record.raw_stream
    if record.length is None or not record.rec_type:
        raise Damaged("has broken headers")
    if not is_packed:  # gzip has checks of its own
        _check_length(file, record.length)

    try:
        if (
            not is_packed
            and record.rec_type == "response"
            and (digest := read_digest(warc.get("WARC-Block-Digest", "")))
        ):
            block = HashingReader(block, digest)
        http = _loader.load_http_headers(record.rec_type, warc.get("WARC-Target-URI", ""), block, record.length)
        payload = block.read(MAX_PAGE_BYTES + 1) if may_be_html((http or warc).get("Content-Type", "")) else b""
        while block.read(BLOCK_BYTES):
            pass
    except EOFError:
        raise Damaged(_CUT_OFF) from None
    except ValueError:
        raise Damaged("has an unreadable checksum") from None
    if isinstance(block, HashingReader) and not block.matches:
        raise Damaged("does not match its checksum")
    if is_packed:
        _check_member_ends(stream, record.raw_stream.limit)
    return Record(warc, http, payload, file.tell())


def _check_length(file: IO[bytes], length: int) -> None:
    start = file.tell()
    if start + length > file.seek(0, io.SEEK_END):
        raise Damaged(_CUT_OFF)
    file.seek(start + length)
    after = file.read(4)
    if after.strip(b"\r\n") and not after.startswith(b"\n\n"):
        raise Damaged(_WRONG_LENGTH)
    file.seek(start)


def _check_member_ends(member: IO[bytes], missing_bytes: int) -> None:
    after = member.read(64).lstrip()
    if after.startswith(WARC_MARK):
        raise SharedMember
    if after or missing_bytes or member.read(1):
        raise Damaged(_WRONG_LENGTH)
