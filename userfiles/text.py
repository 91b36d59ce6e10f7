"""Decoding bytes and splitting text into lines. Bytes that cannot be decoded are kept, so they can be reported."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator

from w3lib.encoding import html_to_unicode

from userfiles import FileError, Line, Warn
from userfiles.tar import is_tar

MAX_LINE = 65_536  # characters; a longer line is reported and skipped
MAX_SKIPPED = 256_000_000  # characters; a file with a longer line is refused
SAVE_AS_UTF_8 = "save the file as UTF-8 (in a spreadsheet, CSV UTF-8)"
NOT_UTF_8 = f"the text is not UTF-8; {SAVE_AS_UTF_8}"

_OPEN_META = b"<meta"
_UNDECODED = re.compile("[\udc80-\udcff]")
_STRAY_NULS = 8  # a few, or one in a thousand bytes, do not make a file binary


def decode(blocks: Iterable[bytes]) -> Iterator[str]:
    """Decode UTF-8, or UTF-16 with its byte-order mark. Every kind of line end becomes `\\n`.

    Invalid bytes become lone surrogates, so that a reader can name their line: see `has_undecoded`.
    """
    blocks = iter(blocks)
    start = next(blocks, b"")
    encoding = "utf-16" if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)("surrogateescape"), translate=True)
    try:
        yield _unless_binary(decoder.decode(start))
        yield from map(decoder.decode, blocks)
        yield decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        raise FileError(f"it is damaged or cut short ({error.reason})") from error


def decode_html(data: bytes) -> str:
    """Decode a page that has no HTTP headers, as a browser would."""
    return decode_response(data, "")[1]


def decode_response(data: bytes, content_type: str, url: str | None = None) -> tuple[str, str]:
    """The encoding and the text of a page, as a browser reads it."""
    if data[-len(_OPEN_META) :].lower() == _OPEN_META:  # w3lib 2.6 panics on a page that is cut off just there
        data += b">"
    return html_to_unicode(content_type, data, url=url)


def has_undecoded(text: str) -> bool:
    return bool(_UNDECODED.search(text))


def with_bytes_shown(text: str) -> str:
    """The text with an escape for each undecoded byte, such as `caf\\xe9`."""
    return text.encode(errors="surrogateescape").decode(errors="backslashreplace")


def read_lines(chunks: Iterable[str], warn: Warn) -> Iterator[Line]:
    return skip_long_lines(split(chunks, "\n"), warn)


def skip_long_lines(lines: Iterable[Line], warn: Warn) -> Iterator[Line]:
    """Skip and report the lines that are too long."""
    for number, line in lines:
        if len(line) > MAX_LINE:
            warn(number, f"it is longer than {MAX_LINE:,} characters, and is not read")
        else:
            yield number, line.lstrip("\ufeff")  # concatenated files have a byte-order mark each


def split(chunks: Iterable[str], separator: str) -> Iterator[Line]:
    """Like `str.split`, with each piece's first line number. To bound memory, a very long piece loses its middle."""
    line, pending, skipped, skipped_lines = 1, "", 0, 0
    for chunk in chunks:
        *pieces, pending = (pending + chunk).split(separator)
        for piece in pieces:
            yield line, piece
            line += piece.count("\n") + skipped_lines + (separator == "\n")
            skipped = skipped_lines = 0
        if middle := pending[MAX_LINE:-MAX_LINE]:
            skipped += len(middle)
            skipped_lines += middle.count("\n")
            pending = pending[:MAX_LINE] + pending[-MAX_LINE:]
            if skipped > MAX_SKIPPED:
                raise FileError(f"line {line} goes on for over {MAX_SKIPPED:,} characters")
    yield line, pending


def _unless_binary(start: str) -> str:
    nuls = start.count("\0")
    if nuls and is_tar(start.encode(errors="replace")):
        raise FileError("it is a tar archive; unpack it and name the files in it")
    if nuls > len(start) / 4 and "\0\0\0\0" not in start:
        raise FileError("it is UTF-32, or UTF-16 without a byte-order mark; save it as UTF-8")
    if nuls > max(_STRAY_NULS, len(start) / 1000) or start.startswith("%PDF-"):
        raise FileError("it is not a text file; save it as UTF-8 text")
    return start
