"""Telling a folder from an address, and naming its site."""

import os
from pathlib import Path
from urllib.parse import unquote_to_bytes

from crawler.addresses import AddressError, parse_seed
from storage.lists.files import printable
from userfiles import with_home


def folder_named(text: str) -> Path | None:
    """The folder that a path or a `file:` URL stands for, if there is one."""
    path = _path_of(text)
    return path if text and os.path.isdir(with_home(path)) else None  # noqa: PTH112 (it never raises)


def is_folder(text: str) -> bool:
    """Whether a target is a folder. A name that could be an address is not, since wget names folders after hosts."""
    if not folder_named(text):
        return False
    try:
        parse_seed(text)
    except AddressError:
        return True
    return text.startswith(("/", "\\"))


def folder_key(path: str | Path) -> str:
    """The `file:` URL of a folder. As its site's key, it keeps saved pages from replacing the live site's summary."""
    return Path(os.path.realpath(with_home(_path_of(os.fspath(path))))).as_uri()


def folder_id(path: Path) -> str:
    """The path in a form that cannot be taken for an address."""
    text = printable(path.as_posix())
    return text if path.is_absolute() or text == "." or path.parts[0] in ("..", "~") else f"./{text}"


def _path_of(text: str) -> Path:
    if not text.startswith("file:///"):
        return Path(text)
    path = os.fsdecode(unquote_to_bytes(text.removeprefix("file://")))
    return Path(path[1:] if os.name == "nt" else path)
