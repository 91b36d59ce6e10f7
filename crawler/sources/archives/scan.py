"""Reading all the intact records of a WARC file, and skipping the damaged ones."""

import io
import re
from collections.abc import Callable, Iterator
from typing import IO

from crawler.sources.archives.files import GZIP_MARK, START_BYTES, starts_a_record
from crawler.sources.archives.records import BLOCK_BYTES, Damaged, Member, Record, SharedMember, read_record

MAX_EXPANSION = 200  # of a file that was gzipped whole; real ones stay under 30

_PACKED_START = re.compile(re.escape(GZIP_MARK))
_ANY_START = re.compile(_PACKED_START.pattern + rb"|WARC/[01]\.\d\d?\r?\n")
_LONGEST_START = len(b"WARC/0.18\r\n")

Complain = Callable[[int, str], None]  # takes an offset and what is wrong with the record there


def scan(file: IO[bytes], spool: IO[bytes], complain: Complain) -> Iterator[tuple[IO[bytes], int, Record]]:
    """Each record, and where it can be read again. Records that share a gzip member are unpacked into `spool`."""
    offset = 0 if file is not spool else file.tell()
    size = file.seek(0, io.SEEK_END)
    while (offset := _past_blank_lines(file, offset)) < size:
        try:
            record = read_record(file, offset)
        except Damaged as damage:
            complain(offset, str(damage))
            offset = _next_start(file, offset)
        except SharedMember:
            start, end = spool.seek(0, io.SEEK_END), None
            if file is not spool:  # what has been unpacked is not unpacked again
                end = _unpack(file, offset, spool, complain)
                spool.seek(start)
                yield from scan(spool, spool, _inside(offset, start, complain))
            offset = end or _next_start(file, offset)
        else:
            yield file, offset, record
            offset = record.end


def _past_blank_lines(file: IO[bytes], offset: int) -> int:
    file.seek(offset)
    while (some := file.read(16)) and not some.strip():
        offset += len(some)
    return offset + len(some) - len(some.lstrip())


def _next_start(file: IO[bytes], offset: int) -> int:
    """The offset of the record after a damaged one, or one at the file's end."""
    file.seek(offset)
    # gzip stores some data as it is, and that must not be read without its check.
    is_packed = file.read(len(GZIP_MARK)) == GZIP_MARK
    possible_start = _PACKED_START if is_packed else _ANY_START
    offset += 1
    while True:
        file.seek(offset)
        if not (block := file.read(BLOCK_BYTES + _LONGEST_START)):
            return offset
        for found in possible_start.finditer(block):
            file.seek(offset + found.start())
            if starts_a_record(file.read(START_BYTES)):
                return offset + found.start()
        offset += BLOCK_BYTES


def _unpack(file: IO[bytes], offset: int, spool: IO[bytes], complain: Complain) -> int | None:
    """Append what can be read of a gzip member to `spool`. Returns the member's end if it is sound."""
    file.seek(offset)
    member, written = Member(file), 0
    try:
        while block := member.read(BLOCK_BYTES):
            written += spool.write(block)
            if written > MAX_EXPANSION * (file.tell() - offset + 2**20):
                raise Damaged(f"expands more than {MAX_EXPANSION} times")
    except Damaged as damage:
        complain(offset, f"was gzipped as one with those after it, and their end {damage}")
        return None
    return file.tell()


def _inside(offset: int, start: int, complain: Complain) -> Complain:
    return lambda unpacked, problem: complain(offset, f"at byte {unpacked - start:,} of the unpacked data {problem}")
