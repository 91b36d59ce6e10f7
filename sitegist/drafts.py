"""Putting a file in place whole or not at all."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from storage.permissions import copy_permissions, create_private


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """A file to write and close. Unless an error is raised, it then takes the place and permissions of `path`."""
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        if replaces := path.exists():
            create_private(draft)
        yield draft
        if replaces and path.exists():
            copy_permissions(path, draft)
        draft.replace(path)
    except BaseException as error:
        with suppress(OSError):  # it may never have been made
            draft.unlink()
        if isinstance(error, OSError) and error.filename == str(draft):
            error.filename = str(path)  # the name that the user knows
        raise
