"""Writing the report into a folder without harming anything else in it.

Each file ends in a comment with a checksum of its name and content. Only a file whose checksum matches is replaced or
removed, so the user's own files are safe, and so are report pages that they have copied or edited.
"""

import hashlib
from collections.abc import Collection
from pathlib import Path

from sitegist.atomic import atomic_write

SITES = "sites"


class ReportError(Exception):
    """The report cannot be written."""


class ReportFolder:
    """A folder that is to hold the files `names`, and no other file of an earlier report."""

    def __init__(self, root: Path, names: Collection[str]) -> None:
        self.root = root
        self.names = names
        for name in names:
            path = root / name
            if (path.is_symlink() or path.exists()) and not self._is_unedited(name):
                raise ReportError(f"{path} is not a report's file, or was edited; move it, or choose another folder")
        (root / SITES).mkdir(parents=True, exist_ok=True)

    def write(self, name: str, text: str) -> None:
        content = text.encode(errors="replace") + b"\n"
        with atomic_write(self.root / name) as temporary:
            temporary.write_bytes(content + _checksum(name, content))

    def remove_outdated(self) -> None:
        """Remove the pages of sites that are no longer in the report."""
        for path in (self.root / SITES).glob("*.html"):
            name = f"{SITES}/{path.name}"
            if name not in self.names and self._is_unedited(name):
                path.unlink()

    def _is_unedited(self, name: str) -> bool:
        path = self.root / name
        if path.is_symlink() or not path.is_file():
            return False
        whole = path.read_bytes()
        content = whole[: -len(_checksum(name, b""))]
        return whole == content + _checksum(name, content)


def _checksum(name: str, content: bytes) -> bytes:
    digest = hashlib.sha256(name.encode(errors="replace") + content).hexdigest()[:16]
    comment = "<!-- {} -->" if name.endswith(".html") else "/* {} */"
    return comment.format(f"sitegist report {digest}").encode()
