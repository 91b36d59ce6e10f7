"""Decompressing the body of a response, with a limit on its size.

Scrapy's decoders return half of a stream as if it were all of it. These also say how the stream ended.
"""

import re
import zlib
from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import Any, NamedTuple

import brotli  # type: ignore[import-untyped]
import zstandard

from crawler.limits import MAX_CODINGS

GZIP_MAGIC = b"\x1f\x8b"

# The input of one step, which cannot grow to more than 16 MB.
_DEFLATE_STEP, _ZSTD_STEP = 2**14, 2**9
_BROTLI_OUTPUT_STEP = 2**20
_ZSTD_MAGIC = re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18")  # of a frame, or of one to skip
_CODING = re.compile(r"[\w-]+")
_TEXT = re.compile(
    rb"\xff\xfe|\xfe\xff|(?=\xef\xbb\xbf|[\s -~])[^\x00-\x08\x0e-\x1f]{1,64}+(?:\Z|(?<=.{64}))", re.DOTALL
)


class StreamEnd(Enum):
    NOT_COMPRESSED = auto()
    FINISHED = auto()
    CUT_OFF = auto()  # or damaged after a part that could be read
    OVER_LIMIT = auto()
    INVALID = auto()  # nothing could be read
    MISLABELLED = auto()  # it is plain text


class Decompressed(NamedTuple):
    content: bytes  # as much as could be read, up to the limit
    end: StreamEnd


def decompress(body: bytes, content_encoding: str, limit: int) -> Decompressed:
    """Undo the codings that a `Content-Encoding` header names. Unknown ones, such as `none`, are passed over."""
    codings = [coding for coding in _CODING.findall(content_encoding.lower()) if coding in _DECODERS]
    if not (body and codings):
        return Decompressed(body[:limit], StreamEnd.OVER_LIMIT if len(body) > limit else StreamEnd.NOT_COMPRESSED)
    if len(codings) > MAX_CODINGS:
        return Decompressed(b"", StreamEnd.INVALID)
    outer = _decompress_once(body, codings.pop(), limit)
    if not (codings and outer.content):
        return outer
    inner = _decompress_once(outer.content, codings.pop(), limit)
    if inner.end is StreamEnd.MISLABELLED:  # the header is only repeated
        return outer
    return Decompressed(inner.content, StreamEnd.OVER_LIMIT) if outer.end is StreamEnd.OVER_LIMIT else inner


def _decompress_once(body: bytes, coding: str, limit: int) -> Decompressed:
    pieces, size, end = [], 0, StreamEnd.FINISHED
    try:
        for piece in _DECODERS[coding](body):
            pieces.append(piece[: limit - size])
            if (size := size + len(piece)) > limit:
                end = StreamEnd.OVER_LIMIT
                break
    except EOFError:
        end = StreamEnd.CUT_OFF
    except (ValueError, zlib.error, brotli.error, zstandard.ZstdError):
        end = StreamEnd.CUT_OFF if size else StreamEnd.INVALID
    # Deflate and Brotli have no magic number, so plain text may pass for the start of a stream, or for a short one.
    if (end in (StreamEnd.CUT_OFF, StreamEnd.INVALID) or size < len(body)) and _TEXT.match(body):
        return Decompressed(body[:limit], StreamEnd.OVER_LIMIT if len(body) > limit else StreamEnd.MISLABELLED)
    return Decompressed(b"".join(pieces), end)


class _Input:
    """Compressed bytes, and how far they have been read."""

    def __init__(self, body: bytes) -> None:
        self.body, self.position = body, 0

    def take(self, count: int) -> bytes:
        if not (taken := self.body[self.position : self.position + count]):
            raise EOFError
        self.position += len(taken)
        return taken

    def stream(self, decompressor: Any, step: int) -> Iterator[bytes]:
        while not decompressor.eof:
            yield decompressor.decompress(self.take(step))
        self.position -= len(decompressor.unused_data)

    def inflate(self) -> Iterator[bytes]:
        """Bare deflate data. As in a browser, the checksum after it may be wrong or missing."""
        return self.stream(zlib.decompressobj(-zlib.MAX_WBITS), _DEFLATE_STEP)


def _gzip(body: bytes) -> Iterator[bytes]:
    if not GZIP_MAGIC.startswith(body[:2]):
        raise ValueError("not gzip")
    source = _Input(body)
    while not source.position or body.startswith(GZIP_MAGIC, source.position):
        _skip_gzip_header(source)
        yield from source.inflate()
        source.position += 8  # the checksum and the size


def _skip_gzip_header(source: _Input) -> None:
    """RFC 1952, 2.3. zlib could do this, but would then insist on the checksum."""
    flags = int.from_bytes(source.take(10)[3:4])
    if flags & 4:
        extra_length = int.from_bytes(source.take(2), "little")
        source.position += extra_length
    for has_text in (flags & 8, flags & 16):  # a file name and a comment
        if has_text:
            source.position = source.body.find(b"\0", source.position) + 1 or len(source.body)
    source.position += flags & 2  # a checksum of two bytes


def _deflate(body: bytes) -> Iterator[bytes]:
    source = _Input(body)
    if body[0] & 0x0F == zlib.DEFLATED and int.from_bytes(body[:2]) % 31 == 0:  # some servers omit this header
        source.take(2)
    return source.inflate()


def _zstd(body: bytes) -> Iterator[bytes]:
    source, decompressor = _Input(body), zstandard.ZstdDecompressor()
    while not source.position or _ZSTD_MAGIC.match(body, source.position):
        yield from source.stream(decompressor.decompressobj(), _ZSTD_STEP)


def _brotli(body: bytes) -> Iterator[bytes]:
    decompressor = brotli.Decompressor()
    yield decompressor.process(body, output_buffer_limit=_BROTLI_OUTPUT_STEP)
    while not decompressor.is_finished():
        if not (piece := decompressor.process(b"", output_buffer_limit=_BROTLI_OUTPUT_STEP)):
            raise EOFError
        yield piece


_DECODERS: dict[str, Callable[[bytes], Iterator[bytes]]] = {
    "gzip": _gzip,
    "x-gzip": _gzip,
    "deflate": _deflate,
    "br": _brotli,
    "zstd": _zstd,
}
