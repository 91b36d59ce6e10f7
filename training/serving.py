"""Serve the saved sites on loopback, and crawl them."""

import argparse
import socket
import subprocess
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

SITEGIST = str(Path(sys.executable).with_name("sitegist"))
FULL_PACE = ("--allow-private", "--delay", "0", "--per-host", "8")
LABELLED_FOLDERS = ("sites", "directory/sites")


def is_set_aside(site_id: str) -> bool:
    """Whether it is in the fifth of the labelled sites by which no setting is chosen."""
    return zlib.crc32(site_id.encode()) % 5 == 0


def data_parser(description: str | None) -> argparse.ArgumentParser:
    """A parser with the arguments of every script that reads a crawl of the saved sites."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path, help="the folder that holds sites/, directory/, data/ and tools/")
    parser.add_argument("--db", type=Path, help="keep the crawl here, and use it again if it exists")
    return parser


def served_sites(
    shared: Path, names: Sequence[str] = ("*",), options: Sequence[str] = ()
) -> AbstractContextManager[Path]:
    """Serve the saved sites of these names."""
    archives = sorted(path for name in names for path in (shared / "sites").glob(f"{name}.tar.xz"))
    return served_folders(shared, archives, options)


@contextmanager
def served_folders(shared: Path, sites: Sequence[Path], options: Sequence[str] = ()) -> Iterator[Path]:
    """Yield the path of an `id,url` list, in a scratch folder. A site may be an archive. `options` go to the server."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with TemporaryDirectory() as folder:
        listing = Path(folder, "sites.csv")
        command = [sys.executable, shared / "tools/serve_sites.py", *sites, "--list", listing, "--port", str(port)]
        with subprocess.Popen([*map(str, command), *options], stdout=subprocess.PIPE, text=True) as server:
            try:
                if not (server.stdout and server.stdout.readline().startswith("ready")):
                    raise RuntimeError("the site server did not start")
                yield listing
            finally:
                server.terminate()


def crawl(listing: Path, db: Path, max_pages: int) -> None:
    command = [SITEGIST, "run", str(listing), *FULL_PACE, "--max-pages", str(max_pages), "--db", str(db)]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if result.returncode not in (0, 3):
        raise RuntimeError(result.stderr)


@contextmanager
def crawled_sites(
    shared: Path, db: Path | None = None, max_pages: int = 200, folders: Sequence[str] = ("sites",)
) -> Iterator[Path]:
    """Yield a database of the sites in these folders: `db`, crawled first if it does not exist, or a scratch one."""
    with TemporaryDirectory() as folder:
        db = db or Path(folder, "sites.db")
        if not db.exists():
            archives = sorted(path for folder in folders for path in (shared / folder).glob("*.tar.xz"))
            with served_folders(shared, archives) as listing:
                crawl(listing, db, max_pages)
        yield db
