"""The WARC and WACZ files of a run, taken together: which sites they hold, and the record of each page."""

import tempfile
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import IO

from crawler.addresses import AddressError, parse_seed
from crawler.lists import BadLine, Entry, ListError, Selection
from crawler.lists.entry import ListRow
from crawler.outcomes import FetchError, Outcome
from crawler.sources.archives.index import Capture, Index
from crawler.sources.archives.records import Damaged, Record, SharedMember, read_record
from crawler.sources.archives.scan import scan
from crawler.sources.archives.wacz import Wacz
from crawler.walk.urls import page_key, split_origin
from userfiles import FileError, with_home
from userfiles.escaping import plain
from userfiles.unpacking import ZIP_MAGIC


class BadRecord(BadLine):
    """A record that cannot be used. Its `line` is its offset in bytes."""

    def __str__(self) -> str:
        return f"{self.list_name}, byte {self.line:,}: {self.reason}"


class Archive:
    def __init__(self, paths: Sequence[Path], on_bad_record: Callable[[BadLine], None]) -> None:
        """Read the files once, to index them. Raises `ListError` if one cannot be opened."""
        self._paths = [with_home(path) for path in paths]
        self._names = [path.name.encode(errors="replace").decode() for path in paths]
        self._on_bad_record = on_bad_record
        self.is_damaged = False
        self._listed_hosts: dict[int, set[str]] = {}  # for each WACZ file, the hosts of the pages that it lists
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115 (closed with this object)
        self.index = Index()
        weakref.finalize(self, self._spool.close)
        weakref.finalize(self, self.index.close)
        for path, name in zip(self._paths, self._names, strict=True):
            if not path.is_file():
                raise ListError(f"{name}: " + ("an archive must be a file" if path.exists() else "no such file"))
        for number in range(len(paths)):
            self._add_file(number)
        for number, offset, count in self.index.finish():
            problem = f"pages that only refer to an earlier capture, which none of these files holds: {count:,}"
            on_bad_record(BadRecord(self._names[number], max(offset, 0), problem))

    def entries(self, selection: Selection) -> Iterator[tuple[Entry, Path]]:
        """A row for each site, as if a list named it, and the file in which it first occurs."""
        row = None
        for row in selection.apply(ListRow(file, self._address(host, url)) for host, url, file in self._hosts()):
            name, path = self._names[row.line], self._paths[row.line]
            try:
                seed = parse_seed(row.address)
            except AddressError as error:
                yield Entry(name, error.address, error.address, None, error.reason), path
            else:
                self.index.add_site(seed.key)
                yield Entry(name, row.address, row.address, seed), path
        if row is None:
            raise ListError(f"{', '.join(self._names[:3])}: no web page was found")

    def record(self, capture: Capture) -> Record:
        """Raises `FetchError` if the file is no longer what it was."""
        try:
            with nullcontext(self._spool) if capture.is_unpacked else self._paths[capture.file].open("rb") as file:
                return read_record(file, capture.offset)
        except (OSError, Damaged, SharedMember):
            raise FetchError(Outcome.ERROR, f"{self._names[capture.file]} changed while it was read") from None

    def _add_file(self, number: int) -> None:
        name = self._names[number]
        try:
            with self._paths[number].open("rb") as file:
                if file.read(len(ZIP_MAGIC)) != ZIP_MAGIC:
                    self._add_records(file, number, name)
                    return
                wacz = Wacz(file, self._spool)
                for part in wacz.warc_files():
                    label = f"{name}, {plain(part.name)}"
                    self._add_records(part.open(), number, label, part.start, is_unpacked=part.holder is not file)
                self._listed_hosts[number] = wacz.hosts
        except OSError as error:
            raise ListError(f"{name}: {error.strerror}") from None
        except FileError as error:
            raise ListError(f"{name}: {error}") from None

    def _add_records(
        self, warc: IO[bytes], number: int, label: str, start: int = 0, *, is_unpacked: bool = False
    ) -> None:
        """Index one WARC file. It begins at `start`, in the run's file of this number or in the unpacked data."""

        def complain(offset: int, problem: str) -> None:
            self.is_damaged = True
            self._on_bad_record(BadRecord(label, offset, f"skipped, as the record {problem}"))

        for holder, offset, record in scan(warc, self._spool, complain):
            if holder is warc:
                self.index.add(record, number, start + offset, is_unpacked=is_unpacked)
            else:
                self.index.add(record, number, offset, is_unpacked=True)

    def _hosts(self) -> Iterator[tuple[str, str, int]]:
        """As `Index.hosts`, less those that were only embedded in the pages which a WACZ file lists."""
        listed = {host for hosts in self._listed_hosts.values() for host in hosts if self.index.pages_of(host, 1)}
        trusted = {file for file, hosts in self._listed_hosts.items() if hosts and hosts <= listed}
        return (each for each in self.index.hosts() if each[0] in listed or each[2] not in trusted)

    def _address(self, host: str, url: str) -> str:
        """A site is its host, unless all that was captured is one folder, with its index page."""
        top = next(iter(self.index.pages_of(host, 1)), url)
        origin, target = split_origin(top)
        folder = target.removesuffix("index.html")
        is_folder = folder.endswith("/") and "?" not in folder and self.index.is_all_beneath(page_key(top))
        return origin + (folder if is_folder and not self.index.find(f"{origin}/") else "/")
