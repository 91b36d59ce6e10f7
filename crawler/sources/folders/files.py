"""Finding and reading the pages in a folder. Nothing outside it is ever opened."""

import os
import re
from collections.abc import Callable, Iterator
from email.parser import BytesHeaderParser
from pathlib import Path

from crawler.analysis.content_types import is_html
from userfiles import FileError

MAX_FILES = 500_000
MAX_DEPTH = 100  # folders within folders
START_BYTES = 2048

_HTML_NAME = re.compile(r"\.(?:[sxm]?html?|mht)$", re.IGNORECASE)
_OTHER_NAME = re.compile(
    r"\.(?:orig|bak|tmp|js|map|md|svg|xml|txt|css|json|jpe?g|png|gif|webp|pdf|lock|db(?:-\w+)?)$|~$", re.IGNORECASE
)
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?!\?php|%)|\xff\xfe|\xfe\xff")
_XML = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml|rss|feed|svg)\b")  # a feed may hold HTML tags
_XHTML = re.compile(rb"<(?:!doctype )?html[\s>]", re.IGNORECASE)
_STATUS_LINE = re.compile(rb"HTTP/[\d.]+ \d{3}.*\n")
_TOOLS_FOLDERS = ("hts-cache", "__MACOSX", "node_modules")
# A browser saves the images and frames of `Name.html` in `Name_files`, with that word in its own language.
_PARTS_FOLDER = re.compile(
    r"(.+)[_.-](?:files?|filer|dateien|fichiers|bestanden|archivos|arquivos|ficheiros|fitxers|pliki|soubory|tiedostot"
    r"|elemei|dosyalar|datoteke|failid|fails|bylos|fajlovi)",
    re.IGNORECASE,
)
_PLAIN_READ = os.O_RDONLY | sum(getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


def page_files(root: Path, warn: Callable[[str], None]) -> Iterator[str]:
    """The paths of the web pages beneath a folder, from that folder and with `/`. Raises `FileError`."""
    waiting, seen = [""], 0
    while waiting:
        folder = waiting.pop()
        if folder.count("/") > MAX_DEPTH:
            raise FileError(f"its folders are nested more than {MAX_DEPTH} deep")
        try:
            with os.scandir(root / folder) as found:
                entries = {entry.name: entry for entry in found if not entry.name.startswith(".")}
        except OSError as error:
            if not folder:
                raise FileError(error.strerror) from None
            warn(f"{folder} is skipped: {error.strerror}")
            continue
        if (seen := seen + len(entries)) > MAX_FILES:
            raise FileError(f"it holds over {MAX_FILES:,} files; name the folder of one site")
        for name, entry in entries.items():
            if entry.is_dir(follow_symlinks=False):
                parts = _PARTS_FOLDER.fullmatch(name)
                if not (name in _TOOLS_FOLDERS or (parts and entries.keys() & {f"{parts[1]}.html", f"{parts[1]}.htm"})):
                    waiting.append(f"{folder}{name}/")
            elif not _OTHER_NAME.search(name):
                try:
                    if _is_page(root, folder + name, entry):
                        yield folder + name
                except OSError as error:
                    warn(f"{folder}{name} is skipped: {error.strerror}")


def read_file(root: Path, name: str, most: int) -> bytes:
    """The start of a regular file. `root` has its links resolved. Raises `OSError`, also for a link that leaves it."""
    path = Path(os.path.realpath(root / name))
    if not path.is_relative_to(root):
        raise OSError(0, "it is a link that leads out of the folder")
    if not path.is_file():
        raise OSError(0, "it is not a file")
    with open(os.open(path, _PLAIN_READ), "rb") as file:  # noqa: PTH123
        return file.read(most)


def page_in(name: str, data: bytes) -> tuple[str, bytes]:
    """The content type and body of a file's page. In MHTML, a browser's single file, that is the first part."""
    if status := _STATUS_LINE.match(data):  # from wget's `--save-headers`
        head, body = [*re.split(rb"\r?\n\r?\n", data, maxsplit=1), b""][:2]
        return str(BytesHeaderParser().parsebytes(head[status.end() :]).get("Content-Type", "")), body
    if not name.lower().endswith((".mhtml", ".mht")):
        return "text/html", data
    message = BytesHeaderParser().parsebytes(data[:START_BYTES])
    if boundary := message.get_boundary():
        parts = data.split(b"\n--" + boundary.encode(errors="replace"), 2)
        data = parts[1].lstrip() if len(parts) > 1 else b""
    part = BytesHeaderParser().parsebytes(data)
    payload = part.get_payload(decode=True)
    return str(part.get("Content-Type", "")), payload if isinstance(payload, bytes) else b""


def _is_page(root: Path, name: str, entry: os.DirEntry[str]) -> bool:
    """By its name or else, as wget saves `/about` and `page.php?id=7` under just those names, by its start."""
    is_named = bool(_HTML_NAME.search(name))
    if entry.is_file(follow_symlinks=False) and is_named:
        return entry.stat().st_size > 0
    start = read_file(root, name, START_BYTES)
    if _STATUS_LINE.match(start):
        return is_html(*page_in(name, start))
    if _XML.match(start):
        return is_named or bool(_XHTML.search(start))
    return is_named or bool(_MARKUP.match(start) and is_html("", start))
