"""Giving a new file the permissions of the one that it copies or replaces, and never wider ones on the way."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

PRIVATE = 0o600


def create_private(path: Path) -> None:
    """Make an empty file that only its owner can open. A later `chmod` would not affect those who had opened it."""
    path.touch(PRIVATE, exist_ok=False)


def copy_permissions(original: Path, path: Path, at_least: int = 0) -> None:
    """Give a private file the group and mode of `original`."""
    if sys.platform != "win32":
        with suppress(OSError):  # we may not belong to that group
            os.chown(path, -1, original.stat().st_gid)
    with suppress(PermissionError):  # some file systems have no modes
        path.chmod(_mode_like(original, path) | at_least)


def narrow(path: Path, original: Path | None) -> None:
    """Take from other accounts any access that `original` denies them, or all access if there is no original."""
    mode = stat.S_IMODE(path.stat().st_mode)
    if (allowed := mode & (stat.S_IRWXU | (_mode_like(original, path) if original else 0))) != mode:
        path.chmod(allowed)


def _mode_like(original: Path, path: Path) -> int:
    """The mode of `original`, less the group's part if that would stand for other accounts on `path`."""
    found = original.stat()
    is_same_group = found.st_gid == path.stat().st_gid and not _has_access_list(original)
    mode = found.st_mode & 0o777
    return mode if is_same_group else mode & (~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3)


def _has_access_list(path: Path) -> bool:
    """Whether the file has a POSIX ACL. If so, its mode's group bits are the ACL's mask."""
    with suppress(OSError):
        return hasattr(os, "listxattr") and "system.posix_acl_access" in os.listxattr(path)
    return False
