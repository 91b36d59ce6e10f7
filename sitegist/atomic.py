"""Writing a file atomically, so that a failure never leaves half of it."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from storage.permissions import copy_permissions, create_private


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write. Unless an error is raised, it then replaces `path`, keeping its permissions."""
    temporary = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        if replaces := path.exists():
            create_private(temporary)
        yield temporary
        if replaces and path.exists():
            copy_permissions(path, temporary)
        temporary.replace(path)
    except BaseException as error:
        with suppress(OSError):  # it may never have been made
            temporary.unlink()
        if isinstance(error, OSError) and error.filename == str(temporary):
            error.filename = str(path)  # the name that the user knows
        raise
