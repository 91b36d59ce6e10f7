"""WACZ files: zip files of WARC files with a list of their pages, or of further WACZ files."""

import io
import re
import shutil
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any, NamedTuple

import msgspec

from crawler.sources.archives.files import GZIP_MARK, has_archive_name
from crawler.walk.urls import host_of, resolve
from userfiles import FileError
from userfiles.text import MAX_LINE
from userfiles.unpacking import FREE_EXPANSION, MAX_EXPANSION, ZIP_MAGIC

MAX_NESTING = 1  # Browsertrix packs the WACZ files of a collection into one
MAX_PACKED_EXPANSION = 10  # of a file that was already compressed before it was zipped

_PAGE_LIST = re.compile(r"(?:^|/)pages/[^/]+\.jsonl$")
_PAGE_URL = re.compile(rb'"url"\s*:\s*("(?:[^"\\]|\\.)*")')
_LOCAL_HEADER = struct.Struct("<26xHH")  # it ends with the lengths of the name and of the extra field


class Part(NamedTuple):
    """A stretch of a file, which is either the WACZ file or the temporary one of unpacked data."""

    name: str
    holder: IO[bytes]
    start: int
    size: int

    def open(self) -> IO[bytes]:
        return io.BufferedReader(_Window(self))


class Wacz:
    """Reads a WACZ file. Stored WARC files, as the format asks for, are read in place, and others are unpacked."""

    def __init__(self, file: IO[bytes], spool: IO[bytes]) -> None:
        self._whole, self._spool = Part("", file, 0, file.seek(0, io.SEEK_END)), spool
        self._bytes_left = max(FREE_EXPANSION, MAX_EXPANSION * self._whole.size)
        self.hosts: set[str] = set()  # of the pages that it lists; other hosts only gave adverts, maps and the like

    def warc_files(self) -> list[Part]:
        """Raises `FileError`."""
        try:
            return list(self._unzip(self._whole, 0))
        except (zipfile.BadZipFile, zlib.error, struct.error, EOFError, NotImplementedError, UnicodeError) as error:
            raise FileError(f"it is damaged or cut short ({error})") from None

    def _unzip(self, outer: Part, nesting: int) -> Iterator[Part]:
        if nesting > MAX_NESTING:
            raise FileError(f"it has WACZ files nested more than {MAX_NESTING + 1} deep; unpack it")
        with zipfile.ZipFile(outer.open()) as archive:
            members = archive.infolist()
            wanted = [each for each in members if has_archive_name(each.filename) or _PAGE_LIST.search(each.filename)]
            self._check(wanted, outer.size)
            for member in wanted:
                if _PAGE_LIST.search(member.filename):
                    self._read_hosts(archive.open(member))
                elif member.filename.lower().endswith(".wacz"):
                    yield from self._unzip(self._part(archive, member, outer), nesting + 1)
                else:
                    yield self._part(archive, member, outer)

    def _check(self, members: list[zipfile.ZipInfo], size: int) -> None:
        """Refuse by the zip file's own index, before anything is unpacked."""
        if any(each.flag_bits & 1 for each in members):
            raise FileError("it needs a password; unpack it")
        if any(each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for each in members):
            raise FileError("it is compressed in a way that WACZ does not allow; unpack it")
        if sum(each.compress_size for each in members) > size or any(each.header_offset < 0 for each in members):
            raise zipfile.BadZipFile("its files overlap")
        self._bytes_left -= sum(each.file_size for each in members if each.compress_type != zipfile.ZIP_STORED)
        if self._bytes_left < 0:
            raise FileError(f"it unpacks to over {MAX_EXPANSION} times its size; if that is right, unpack it")

    def _part(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo, outer: Part) -> Part:
        with archive.open(member) as content:
            if member.compress_type == zipfile.ZIP_STORED:
                outer.holder.seek(header := outer.start + member.header_offset)
                start = header + _LOCAL_HEADER.size + sum(_LOCAL_HEADER.unpack(outer.holder.read(_LOCAL_HEADER.size)))
                return Part(member.filename, outer.holder, start, member.compress_size)
            first = content.read(len(ZIP_MAGIC))
            if first.startswith(GZIP_MARK) and member.file_size > MAX_PACKED_EXPANSION * member.compress_size + 2**16:
                raise FileError(f"its {member.filename} is packed twice over; if that is right, unpack it")
            start = self._spool.seek(0, io.SEEK_END)
            self._spool.write(first)
            shutil.copyfileobj(content, self._spool)
        return Part(member.filename, self._spool, start, self._spool.tell() - start)

    def _read_hosts(self, page_list: IO[bytes]) -> None:
        """A line may hold its page's whole text, so it is read in pieces and not parsed."""
        with page_list:
            while piece := page_list.readline(MAX_LINE):
                for string in _PAGE_URL.findall(piece):
                    with suppress(msgspec.DecodeError, UnicodeError):
                        if url := resolve(address := msgspec.json.decode(string), address):
                            self.hosts.add(host_of(url))


class _Window(io.RawIOBase):
    """A part as a file of its own. It leaves the position of its holder as it was."""

    def __init__(self, part: Part) -> None:
        self._part, self._position = part, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self._part.size)[whence])
        return self._position

    def readinto(self, buffer: Any) -> int:
        _, holder, start, size = self._part
        if self._position >= size:
            return 0
        before = holder.tell()
        holder.seek(start + self._position)
        data = holder.read(min(len(buffer), size - self._position))
        holder.seek(before)
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)
