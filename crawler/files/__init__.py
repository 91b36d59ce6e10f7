"""Reading the files that users name, in the same way for site lists, documents, stop lists and rating sheets."""

import os
from collections.abc import Callable
from pathlib import Path

Line = tuple[int, str]  # with its number, from 1
Complain = Callable[[int, str], None]  # takes a line number and what is wrong there


class FileError(ValueError):
    """A file cannot be read at all. The message gives the cause, and the caller adds the file's name."""


def with_home(path: str | Path) -> Path:
    """The path with its `~` expanded. `Path.expanduser` would raise for an unknown user."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
