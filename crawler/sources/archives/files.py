"""Telling a WARC or WACZ file from a list."""

import zipfile
import zlib
from glob import glob
from pathlib import Path

from userfiles import with_home
from userfiles.unpacking import ZIP_MAGIC

GZIP_MARK = b"\x1f\x8b\x08"
WARC_MARK = b"WARC/"
START_BYTES = 2048  # enough of a gzip member to see how its content starts


def archive_paths(text: str) -> list[Path]:
    """The files that names or patterns such as `crawl-*.warc.gz` stand for, with commas between them."""
    patterns = [str(with_home(name.strip())) for name in text.split(",") if name.strip()]
    return [Path(name) for pattern in patterns for name in sorted(glob(pattern)) or [pattern]]  # noqa: PTH207


def is_archive(path: Path) -> bool:
    """By the file's name, or else by its first bytes or, in a zip file, the names of its files."""
    if has_archive_name(path.name):
        return True
    try:
        if not (path := with_home(path)).is_file():  # to look into a pipe would use it up
            return False
        with path.open("rb") as file:
            if not (start := file.read(START_BYTES)).startswith(ZIP_MAGIC):
                return starts_a_record(start)
            return any(map(has_archive_name, zipfile.ZipFile(file).namelist()))
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return False


def has_archive_name(name: str) -> bool:
    """macOS adds a file named `._NAME` to a zip file for each real one."""
    return name.lower().endswith((".warc", ".warc.gz", ".wacz")) and not name.rpartition("/")[2].startswith("._")


def starts_a_record(data: bytes) -> bool:
    if not data.startswith(GZIP_MARK):
        return data.startswith(WARC_MARK)
    try:
        return zlib.decompressobj(wbits=31).decompress(data, len(WARC_MARK)) == WARC_MARK
    except zlib.error:
        return False
