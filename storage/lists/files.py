"""Recognising a list's file on disk, by its path and by its content."""

import os
import zlib
from pathlib import Path

FINGERPRINT_BYTES = 65_536
FINGERPRINT_LINES = 200


def printable(path: str) -> str:
    """The path with an escape for each byte that is not UTF-8."""
    return os.fsencode(path).decode(errors="backslashreplace")


def is_same_file(one: str | Path, other: str | Path) -> bool:
    """Whether two paths lead to one file, by any spelling or link. The file need not exist."""
    return file_identity(one) == file_identity(other)


def file_identity(path: str | Path) -> tuple[int, int] | str:
    try:
        status = Path(path).stat()
    except OSError:
        return os.path.realpath(path)
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)  # some drives number no file


def is_gone(path: str) -> bool:
    """Whether the file is known not to exist. In a folder that we may not enter, it may still be there."""
    try:
        Path(path).stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def fingerprint(path: str) -> list[int]:
    """The file's size, then a checksum of each of its first lines. Empty if it is no regular file that can be read."""
    try:
        if not Path(path).is_file():
            return []
        with Path(path).open("rb") as file:
            lines = [line for line in file.read(FINGERPRINT_BYTES).splitlines() if line]
            return [os.fstat(file.fileno()).st_size, *map(zlib.crc32, lines[:FINGERPRINT_LINES])]
    except OSError:
        return []


def are_alike(one: list[int], other: list[int]) -> bool:
    """Whether two fingerprints have similar sizes and share most lines. The first line may be a common header."""
    if not one or not other or not 0.5 < one[0] / (other[0] or 1) < 2:
        return False
    ours, theirs = set(one[2:]), set(other[2:])
    return len(ours & theirs) > max(len(ours), len(theirs)) / 2
