"""A list's text, from a file, an archive or standard input, in pieces of bounded size."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Any, cast

from crawler.lists.entry import Complain, ListError

STDIN = Path("-")
MAX_LINE = 65_536  # characters; a longer line is reported and skipped
MAX_SKIPPED = 256_000_000  # characters; a line that still has not ended ends the list
MAX_EXPANSION = 200  # times its size on disk that a file may unpack to, once past FREE_EXPANSION
FREE_EXPANSION = 32_000_000

_CHUNK = 65_536
_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
_DAMAGED = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


def read_chunks(path: Path) -> Iterator[str]:
    """The text, unpacked, with `\\n` for every kind of line end and U+FFFD for bytes that are not UTF-8."""
    try:
        with (
            open(0, "rb", closefd=False) if path == STDIN else path.open("rb") as file,
            _as_text(_unpacked(file)) as text,
        ):
            size = os.fstat(file.fileno()).st_size if file.seekable() else 0
            total = 0
            while chunk := text.read(_CHUNK):
                if not total:
                    _refuse_binary(chunk)
                total += len(chunk)
                if size and total > max(FREE_EXPANSION, size * MAX_EXPANSION):
                    raise ListError(f"it unpacks to over {MAX_EXPANSION} times its size; if that is right, unpack it")
                yield chunk
    except _DAMAGED as error:
        raise ListError(getattr(error, "strerror", None) or f"it is damaged or cut short ({error})") from error


def split(chunks: Iterable[str], separator: str, keep: int) -> Iterator[tuple[int, str]]:
    """Like `str.split`, with the line that each piece starts on. A piece over `keep` characters loses its middle."""
    line, pending, skipped, skipped_lines = 1, "", 0, 0
    for chunk in chunks:
        *pieces, pending = (pending + chunk).split(separator)
        for piece in pieces:
            yield line, piece
            line += piece.count("\n") + skipped_lines + (separator == "\n")
            skipped = skipped_lines = 0
        if len(pending) > keep + _CHUNK:
            skipped += len(pending) - keep - _CHUNK
            skipped_lines += pending.count("\n", keep, -_CHUNK)
            pending = pending[:keep] + pending[-_CHUNK:]
            if skipped > MAX_SKIPPED:
                raise ListError(f"line {line} goes on for over {MAX_SKIPPED:,} characters")
    yield line, pending


def read_lines(chunks: Iterable[str], complain: Complain) -> Iterator[tuple[int, str]]:
    """The numbered lines, less those that are too long."""
    for number, line in split(chunks, "\n", MAX_LINE):
        if len(line) > MAX_LINE:
            complain(number, f"skipped, as it is longer than {MAX_LINE:,} characters")
        else:
            yield number, line.lstrip("\ufeff")  # files that were joined keep their marks


def _as_text(file: IO[bytes]) -> io.TextIOWrapper:
    is_utf_16 = cast(io.BufferedReader, file).peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return io.TextIOWrapper(file, encoding="utf-16" if is_utf_16 else "utf-8-sig", errors="replace")


def _unpacked(file: io.BufferedReader) -> IO[bytes]:
    start = file.peek(8)
    for magic, unpack in _UNPACKERS.items():
        if start.startswith(magic):
            return cast(IO[bytes], unpack(file))
    return _only_member(file) if start.startswith(b"PK\x03\x04") else file


def _only_member(file: IO[bytes]) -> IO[bytes]:
    if not file.seekable():
        raise ListError("a zip archive cannot be read from a pipe; give its file name")
    try:
        archive = zipfile.ZipFile(file)
        names = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX/")]
        if len(names) == 1:
            return archive.open(names[0])
    except (RuntimeError, ValueError) as error:  # a password, an unknown kind of compression or a broken index
        raise ListError("the archive cannot be opened; unpack it first") from error
    if {"[Content_Types].xml", "content.xml"} & set(names):
        raise ListError("it is a workbook or document; save it as CSV UTF-8")
    raise ListError(f"the archive holds {len(names)} files; unpack it and name the lists in it")


def _refuse_binary(start: str) -> None:
    if "ustar" in start[:262] and "\0" in start[:100]:
        raise ListError("it is a tar archive; unpack it and name the lists in it")
    if start.count("\0") > len(start) / 4 and "\0\0\0\0" not in start:
        raise ListError("it is UTF-16 or UTF-32 text; save it as UTF-8 (in a spreadsheet, CSV UTF-8)")
    if start.count("\0") > max(8, len(start) / 1000):
        raise ListError("it is not a text file; save the list as CSV UTF-8 or plain text")
