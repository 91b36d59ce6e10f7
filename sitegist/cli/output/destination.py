"""The file that `--output` names."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import click

from sitegist.drafts import draft_of

_SQLITE_HEADER = b"SQLite format 3"


@contextmanager
def opened(path: Path | None) -> Iterator[TextIO]:
    """Standard output, or a file that takes the place of an earlier one only once it is whole."""
    if path is None or _is_standard_output(path):
        yield sys.stdout
    elif path.exists() and not path.is_file():  # a pipe or a device
        with path.open("w", encoding="utf-8") as out:
            yield out
    else:
        path = path.resolve()
        _check_replaceable(path)
        with draft_of(path) as draft, draft.open("w", encoding="utf-8") as out:
            if path.exists():
                draft.chmod(path.stat().st_mode)
            yield out


def _is_standard_output(path: Path) -> bool:
    """As /dev/stdout is. To replace the file behind it would lose what `>>` means to keep."""
    try:
        return os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno()))
    except OSError:
        return False


def _check_replaceable(path: Path) -> None:
    if not path.parent.is_dir():
        raise click.UsageError(f"There is no folder {path.parent}.")
    if path.exists():
        with path.open("r+b") as file:  # fails if the file is read-only
            if file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER:
                raise click.UsageError(f"{path} is a database; write the export to another file.")
