"""Reading the files of a tar archive as they stream past. Nothing is written under a name that the archive gives."""

import io
import tarfile
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, Self

from userfiles import FileError
from userfiles.unpacking import BLOCK_BYTES

MAX_MEMBERS = 1000
MAX_BYTES = 4 * 10**9  # of all files, unpacked
MAX_HEADER_BYTES = 2**16

_MAGIC, _MAGIC_OFFSET = b"ustar", 257


def is_tar(start: bytes) -> bool:
    return start.startswith(_MAGIC, _MAGIC_OFFSET) and b"\0" in start[:_MAGIC_OFFSET]


def tar_files(blocks: Iterable[bytes]) -> Iterator[tuple[str, Iterator[bytes]]]:
    """Each regular file's path and blocks, which must be read before the next file. Raises `FileError`."""
    stream = _Stream(iter(blocks))
    try:
        with tarfile.open(fileobj=stream, mode="r|", bufsize=BLOCK_BYTES, tarinfo=_CheckedHeader) as archive:
            for count, member in enumerate(archive, 1):
                if count > MAX_MEMBERS:
                    raise FileError(f"the archive holds over {MAX_MEMBERS:,} files; unpack it first")
                if member.offset_data + member.size > MAX_BYTES:
                    raise FileError(f"it unpacks to over {MAX_BYTES // 10**9} GB; if that is right, unpack it")
                if member.isreg() and not member.issparse() and (content := archive.extractfile(member)):
                    yield member.name, _blocks(content)
    except (tarfile.TarError, RecursionError) as error:
        raise _damaged(error) from None
    while stream.read(BLOCK_BYTES):  # gzip checks its sum at the end
        pass


def _blocks(content: Any) -> Iterator[bytes]:
    try:
        yield from iter(partial(content.read, BLOCK_BYTES), b"")
    except tarfile.TarError as error:
        raise _damaged(error) from None


def _damaged(cause: object) -> FileError:
    return FileError(f"it is damaged or cut short ({cause})")


class _CheckedHeader(tarfile.TarInfo):
    """tarfile would take a broken header for the end, and read an extended one of any size into memory."""

    @classmethod
    def frombuf(cls, buf: bytes | bytearray, encoding: str, errors: str) -> Self:
        try:
            header = super().frombuf(buf, encoding, errors)
        except tarfile.HeaderError:
            if buf.strip(b"\0") or not buf:
                raise _damaged("a file's header is broken") from None
            raise
        if header.size < 0 or (not header.isreg() and header.size > MAX_HEADER_BYTES):
            raise _damaged("a file's header has an impossible size")
        return header


class _Stream(io.RawIOBase):
    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks, self._rest = blocks, b""

    def readinto(self, buffer: Any) -> int:
        block = self._rest or next(self._blocks, b"")
        data, self._rest = block[: len(buffer)], block[len(buffer) :]
        buffer[: len(data)] = data
        return len(data)
