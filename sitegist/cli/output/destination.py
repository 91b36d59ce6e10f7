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
def open_output(path: Path | None, store: Store) -> Iterator[TextIO]:
    """Open standard output, or a file that is replaced atomically. A list or database is refused."""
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
    """Whether the path is standard output, as /dev/stdout is. Replacing that file would defeat `>>`."""
    try:
        return os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno()))
    except OSError:
        return False


def _check_replaceable(path: Path) -> None:
    if not path.parent.is_dir():
        raise click.UsageError(f"There is no folder {path.parent}.")
    if path.exists():
        path.open("r+b").close()  # fails if the file is read-only
