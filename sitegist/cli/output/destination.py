"""The file that `--output` names."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import click

from crawler.run.outputs import check_output
from sitegist.atomic import atomic_write
from storage import Store


@contextmanager
def opened(path: Path | None, store: Store) -> Iterator[TextIO]:
    """Standard output, or a file that takes the place of an earlier one only once it is whole.

    The file cannot be one of the store's inputs.
    """
    if path is not None:
        check_output(path, store)
    if path is None or _is_standard_output(path):
        yield sys.stdout
    elif path.exists() and not path.is_file():  # a pipe or a device
        with path.open("w", encoding="utf-8") as out:
            yield out
    else:
        path = Path(os.path.realpath(path))  # `resolve` would raise for a loop of links
        _check_replaceable(path)
        with atomic_write(path) as draft, draft.open("w", encoding="utf-8") as out:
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
        path.open("r+b").close()  # fails if the file is read-only
