"""What a user asks to crawl: addresses, lists, archives and folders."""

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from crawler.addresses import AddressError, Seed, parse_seed
from crawler.fetching.private_addresses import permits_for
from crawler.lists import BadLine, Entry, Selection, is_list, read_list
from crawler.lists.entry import ListRow
from crawler.options import OptionError, Options
from crawler.sources.archives.files import is_archive
from crawler.sources.folders.folder import Folder
from crawler.sources.folders.names import folder_id, folder_key, folder_named, is_folder
from storage.lists.files import printable
from storage.lists.unreadable import UNREADABLE
from storage.records import Listing, WaitingSite
from userfiles import with_home

if TYPE_CHECKING:
    from crawler.sources.archives.archive import Archive

Target = Seed | Path
Warn = Callable[[BadLine | str], None]


def parse_target(text: str) -> Target:
    """A path if the text names a folder, a file or standard input, else an address."""
    if is_folder(text) and (folder := folder_named(text)):
        return folder
    return Path(text) if is_list(text) else parse_address(text)


def parse_address(text: str) -> Seed:
    """An address on a command line. Raises `OptionError`."""
    try:
        return parse_seed(text)
    except AddressError as error:
        raise OptionError(str(error)) from None


class Targets:
    """Lists a run's rows. It keeps in memory what must not be stored: logins, and which addresses were typed."""

    def __init__(self, targets: Sequence[Target | Entry], options: Options) -> None:
        """An `Entry` is a row of a list that is not a file."""
        self._targets, self._id_column = targets, options.id_column
        self._selection = Selection(options.category, options.limit, options.sample, options.seed)
        self._typed = {target.key: target for target in reversed(targets) if isinstance(target, Seed)}
        self._with_login: dict[str, Seed] = {}
        self._partly_read: set[str] = set()  # the files with a line that gave no row
        self.user_columns: dict[str, None] = {}  # the names of the lists' other columns, in order
        self.folder_paths = [path for path in self.paths if os.path.isdir(with_home(path))]  # noqa: PTH112
        self.folders: dict[str, Folder] = {}  # by site key, once their rows have been listed
        self.archive_paths = [path for path in self.paths if path not in self.folder_paths and is_archive(path)]
        self.archive: Archive | None = None  # all those files as one, once their rows have been listed

    @property
    def label(self) -> str:
        names = [
            printable(each.name) or folder_id(each) if isinstance(each, Path) else _address(each)
            for each in self._targets
        ]
        return " ".join(names[:3]) + (" …" if len(names) > 3 else "")

    @property
    def are_local(self) -> bool:
        """Whether there are targets, and each is an archive, a folder, `localhost` or an IP address."""
        local = [each for each in self._targets if isinstance(each, Seed) and permits_for(each)]
        return 0 < len(self._targets) == len(local) + len(self.archive_paths) + len(self.folder_paths)

    @property
    def paths(self) -> list[Path]:
        return [target for target in self._targets if isinstance(target, Path)]

    def run_key(self, options: Options) -> str:
        """The key under which the same command finds its unfinished run."""
        names = [str(each.absolute()) if isinstance(each, Path) else _address(each) for each in self._targets]
        names += [f"ids in {self._id_column}"] if self._id_column else []
        return hashlib.sha256(repr((names, self._selection, options.choices())).encode()).hexdigest()

    @property
    def logins(self) -> dict[str, str]:
        """The addresses that hold a password, by site key, of the rows listed so far."""
        return {key: seed.url_with_login for key, seed in self._with_login.items()}

    @property
    def whole_files(self) -> list[str]:
        """The list files of which every row is taken, so that a row which is not there has been deleted."""
        if not self._takes_every_row:
            return []
        lists = [target for target in self._targets if isinstance(target, Path) and target not in self.archive_paths]
        return [file for target in lists if (file := _file_of(target)) and file not in self._partly_read]

    @property
    def _takes_every_row(self) -> bool:
        return self._selection == Selection(seed=self._selection.seed)

    def listings(self, on_bad_line: Warn) -> Iterator[Listing]:
        for position, (entry, file) in enumerate(self._entries(on_bad_line)):
            self.user_columns |= dict.fromkeys(entry.columns)
            if entry.seed and entry.seed.login:
                self._with_login.setdefault(entry.seed.key, entry.seed)
            yield Listing(
                position=position,
                id=entry.id,
                url=entry.url,
                key=entry.seed.key if entry.seed else None,
                list=entry.list_name,
                category=entry.category,
                columns=entry.columns,
                problem=entry.problem or (UNREADABLE if entry.is_damaged else ""),
                file=file,
            )

    def seed_of(self, site: WaitingSite) -> Seed:
        if folder := self.folders.get(site.key):
            return parse_seed(folder.base)
        return self._typed.get(site.key) or self._with_login.get(site.key) or parse_seed(site.url)

    def permits_of(self, site: WaitingSite) -> frozenset[tuple[str, int]]:
        typed = self._typed.get(site.key)
        return permits_for(typed) if typed else frozenset()

    def _entries(self, on_bad_line: Warn) -> Iterator[tuple[Entry, str]]:
        done: set[str] = set()
        given = [ListRow(at, "") for at, target in enumerate(self._targets) if isinstance(target, Entry)]
        chosen = {row.line for row in given and self._selection.apply(given)}
        for at, target in enumerate(self._targets):
            if isinstance(target, Entry):
                if at in chosen:
                    yield target, ""
            elif isinstance(target, Seed):
                if folder := folder_named(target.address):
                    advice = f"To summarise the pages saved in the folder of that name, write {folder_id(folder)}"
                    on_bad_line(f"{target.address} is taken as a web address. {advice}")
                yield Entry("", target.address, target.address, target), ""
            elif target in self.archive_paths:
                if self.archive is None:
                    yield from self._archive_entries(on_bad_line)
            elif not (file := _file_of(target)) or file not in done:
                done.add(file)
                if target in self.folder_paths:
                    yield self._folder_entry(target, on_bad_line), file
                else:
                    yield from ((entry, file) for entry in self._list_entries(target, file, on_bad_line))

    def _folder_entry(self, path: Path, warn: Warn) -> Entry:
        key = folder_key(path)
        self.folders[key] = folder = Folder(path, warn)
        return Entry(printable(folder.root.name), folder.id, key, replace(parse_seed(folder.base), key=key))

    def _list_entries(self, target: Path, file: str, on_bad_line: Callable[[BadLine], None]) -> Iterator[Entry]:
        unreadable: BadLine | Entry | None = None  # the first line whose site is not known

        def note(bad_line: BadLine) -> None:
            nonlocal unreadable
            on_bad_line(bad_line)
            if bad_line.is_unread:
                unreadable = unreadable or bad_line
                self._partly_read.add(file)

        for entry in read_list(str(target), self._selection, note, self._id_column):
            if entry.is_damaged and not entry.seed:
                unreadable = unreadable or entry
            yield entry
        if unreadable and file and self._takes_every_row:
            notice = "until this line can be read, rows that have gone from the list stay in the results"
            on_bad_line(BadLine(unreadable.list_name, unreadable.line, notice))

    def _archive_entries(self, on_bad_line: Callable[[BadLine], None]) -> Iterator[tuple[Entry, str]]:
        from crawler.sources.archives.archive import Archive

        self.archive = Archive(self.archive_paths, on_bad_line)
        files = {with_home(path): _file_of(path) for path in self.archive_paths}
        yield from ((entry, files[path]) for entry, path in self.archive.entries(self._selection))


def _address(target: Seed | Entry) -> str:
    return target.address if isinstance(target, Seed) else target.url


def _file_of(target: Path) -> str:
    """The full path of a list or folder, which tells it from others of its name; "" for a pipe."""
    path = with_home(target)
    is_on_disk = str(target) != "-" and (os.path.isfile(path) or os.path.isdir(path))  # noqa: PTH112, PTH113
    return str(path.resolve()) if is_on_disk else ""
