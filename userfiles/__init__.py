"""Reading the packed, text and CSV files that users give, and escaping text for the files that they get."""

import os
from collections.abc import Callable
from pathlib import Path

STDIN = "-"  # as a file's name, stands for standard input

Line = tuple[int, str]  # its number, from 1, and its text
Warn = Callable[[int, str], None]  # takes a line number and what is wrong there


class FileError(ValueError):
    """A file cannot be read at all. The message gives the cause, and the caller adds the file's name."""


def with_home(path: str | Path) -> Path:
    """The path with its `~` expanded. `Path.expanduser` would raise for an unknown user."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
