"""Reading a file in blocks, and unpacking gzip, bzip2, xz or zip on the way."""

import bz2
import gzip
import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Any, cast

from userfiles import STDIN, FileError

BLOCK_BYTES = 65_536
MAX_EXPANSION = 200  # times its size on disk that a file may unpack to, once past FREE_EXPANSION bytes
FREE_EXPANSION = 32_000_000
ZIP_MAGIC = b"PK\x03\x04"

_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
_DAMAGED = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
_OFFICE_PARTS = {"[Content_Types].xml", "content.xml"}  # of Microsoft's formats, and of OpenDocument


def read_blocks(path: Path) -> Iterator[bytes]:
    """The file's bytes, unpacked if they start as a packed file does. A workbook is not unzipped."""
    is_stdin = str(path) == STDIN
    try:
        with open(0, "rb", closefd=False) if is_stdin else path.open("rb") as file, _unpacked(file) as content:
            size = os.fstat(file.fileno()).st_size if file.seekable() else 0
            total = 0
            while block := content.read(BLOCK_BYTES):
                total += len(block)
                if size and total > max(FREE_EXPANSION, size * MAX_EXPANSION):
                    raise FileError(f"it unpacks to over {MAX_EXPANSION} times its size; if that is right, unpack it")
                yield block
    except _DAMAGED as error:
        raise FileError(getattr(error, "strerror", None) or f"it is damaged or cut short ({error})") from error


def join_blocks(blocks: Iterable[bytes], most_bytes: int) -> bytes:
    """All the bytes at once, for the formats that cannot be streamed."""
    whole = io.BytesIO()
    for block in blocks:
        whole.write(block)
        if whole.tell() > most_bytes:
            raise FileError(f"it holds over {most_bytes // 10**6} MB; split it")
    return whole.getvalue()


def _unpacked(file: io.BufferedReader) -> IO[bytes]:
    start = file.peek()
    for magic, unpack in _UNPACKERS.items():
        if start.startswith(magic):
            return cast(IO[bytes], unpack(file))
    return _unzipped(file) if start.startswith(ZIP_MAGIC) else file


def _unzipped(file: IO[bytes]) -> IO[bytes]:
    if not file.seekable():
        raise FileError("a workbook or zip archive cannot be read from a pipe; give its file name")
    try:
        archive = zipfile.ZipFile(file)
        names = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX/")]
        if len(names) == 1:
            return archive.open(names[0])
    except (RuntimeError, ValueError) as error:  # a password, an unknown kind of compression or a broken index
        raise FileError("the archive cannot be opened; unpack it first") from error
    if _OFFICE_PARTS.isdisjoint(names):
        raise FileError(f"the archive holds {len(names)} files; unpack it and name the files in it")
    file.seek(0)
    return file
