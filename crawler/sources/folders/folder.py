"""The pages in a folder as one site: the address of each file, and the file behind each link."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from heapq import nsmallest
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from crawler.addresses import folder_of
from crawler.limits import MAX_LINKS
from crawler.lists import ListError
from crawler.sources.folders.files import page_files, read_file
from crawler.sources.folders.names import folder_id
from crawler.sources.folders.origin import host_address, is_from_browser, linked_base, made_up_address, stated_address
from crawler.walk.scope import FRONT_PAGE
from crawler.walk.urls import host_of, page_key, resolve, split_origin
from storage.lists.files import printable
from userfiles import FileError, with_home

SEARCHED_BYTES = 2**18  # of a page, for its address and its links
SEARCHED_PAGES = 10  # for their links
HOSTS_NAMED = 3

_INDEX = re.compile(r"(?:^|(?<=/))(?:index|default)(?:\.\w+)+(?=$|\?)", re.IGNORECASE)
_ENDING = re.compile(r"\.html?$", re.IGNORECASE)
# wget's `--adjust-extension` adds `.html` to `page.php` and to `page?id=7`.
_ADDED_ENDING = re.compile(r"(\?.*|\.(?:php\d?|aspx?|jsp|cfm|cgi))\.html$", re.IGNORECASE)
_WINDOWS_QUERY = re.compile(r"@(?=[^/]*=[^/]*$)")  # there wget writes `@` for `?`
_HTTRACKS_INDEX = re.compile(r"<title>[^<]* - HTTrack Website Copier</title>", re.IGNORECASE)


class SavedPage(NamedTuple):
    url: str
    file: str  # its path from the folder


class Folder:
    def __init__(self, path: Path, warn: Callable[[str], None]) -> None:
        """List the folder's pages. Raises `ListError` if it has none."""
        self.id, self.root = folder_id(path), Path(os.path.realpath(with_home(path)))
        self.notes = ["Read from a folder of saved pages."]
        try:
            files = sorted(page_files(self.root, lambda problem: warn(f"{self.id}: {printable(problem)}")))
        except FileError as error:
            raise ListError(f"{self.id}: {error}") from None
        if "index.html" in files and _HTTRACKS_INDEX.search(self._text("index.html")):
            files.remove("index.html")
        if not files:
            raise ListError(f"{self.id}: it holds no saved web page; to read lists or archives in it, name their files")
        top, host = self._top_folder(files)
        names = {file.removeprefix(top): file for file in files if file.startswith(top)}
        self._files = {_spelling(name): file for name, file in names.items()}
        for name, file in names.items():
            for other in _other_names(name):
                self._files.setdefault(_spelling(other), file)

        index = self._files.get("")
        stated = self._stated_addresses(names, host, index)
        self.base = self._base(host, index, stated)
        self._pages: dict[str, SavedPage] = {}  # by page key
        self._by_file: dict[str, SavedPage] = {}
        for name, file in sorted(names.items(), key=lambda pair: pair[1] not in stated):
            is_stated = file in stated and host_of(stated[file]) == host_of(self.base)
            if url := stated[file] if is_stated else resolve(self.base, f"./{_link_to(name)}"):
                self._by_file[file] = self._pages.setdefault(page_key(url), SavedPage(url, file))

    def addresses(self) -> list[str]:
        """The addresses of the pages, the likeliest home page first."""

        def order(key: str) -> tuple[object, ...]:
            first_word = re.split(r"[\s%]", key.rpartition("/")[2])[0]
            return key.count("/"), "?" in key, not FRONT_PAGE.fullmatch(first_word), len(key), key

        return [self._pages[key].url for key in sorted(self._pages, key=order)]

    def find(self, url: str) -> SavedPage | None:
        """The page that a link leads to. A link only chooses among the listed files, and is never used as a path."""
        if page := self._pages.get(page_key(url)):
            return page
        target, folder = split_origin(url)[1], split_origin(self.base)[1]
        if host_of(url) != host_of(self.base) or not target.startswith(folder):
            return None
        return self._by_file.get(self._file_for(target.removeprefix(folder)))

    def _file_for(self, target: str) -> str:
        """HTTrack leaves the query on a link to a file whose name has none."""
        return self._files.get(_spelling(target)) or self._files.get(_spelling(target.partition("?")[0]), "")

    def _top_folder(self, files: list[str]) -> tuple[str, str | None]:
        """The subfolder that holds the site and, if it lies in one that is named after a host, its address."""
        top, address = "", host_address(self.root.name)
        while all("/" in file for file in files):
            sizes = Counter(file.partition("/")[0] for file in files)
            name, *others = (name for name, _ in sizes.most_common())
            if others and not all(map(host_address, sizes)):
                break
            if others:
                named = ", ".join(others[:HOSTS_NAMED]) + (" and more" if len(others) > HOSTS_NAMED else "")
                self.notes.append(f"Only {name} was read. The folder also holds {named}: name each as a folder.")
            top += f"{name}/"
            address = host_address(name) or (address and resolve(address, f"./{_link_to(name)}/"))
            files = [file.partition("/")[2] for file in files if file.startswith(f"{name}/")]
        return top, address

    def _stated_addresses(self, names: dict[str, str], host: str | None, index: str | None) -> dict[str, str]:
        """By file, the addresses of the pages that a browser has saved. It names files after their titles."""
        if index and not is_from_browser(self._text(index)):
            return {}
        pages = ((file, self._text(file)) for file in islice(names.values(), MAX_LINKS))
        stated = {
            file: url for file, page in pages if (not host or is_from_browser(page)) and (url := stated_address(page))
        }
        uses = Counter(map(page_key, stated.values()))  # a template may give all pages one address
        return {file: url for file, url in stated.items() if uses[page_key(url)] == 1}

    def _base(self, host: str | None, index: str | None, stated: dict[str, str]) -> str:
        """The address of the top folder."""
        if stated and not host:
            return Counter(f"{split_origin(url)[0]}/" for url in stated.values()).most_common(1)[0][0]
        base = host or made_up_address(self.root.name)
        if not host and index and (url := stated_address(self._text(index))):
            origin, target = split_origin(url)
            base = origin + folder_of(target.partition("?")[0])
        pages = map(
            self._text,
            nsmallest(SEARCHED_PAGES, set(self._files.values()), lambda file: (file != index, len(file), file)),
        )
        return linked_base(pages, base, lambda target: _spelling(target) in self._files)

    def _text(self, file: str) -> str:
        with suppress(OSError):  # the walk reports it
            return read_file(self.root, file, SEARCHED_BYTES).decode(errors="replace")
        return ""


def _spelling(name: str) -> str:
    """The same for a file's name and for links to it, whether or not a tool has escaped either."""
    once = unquote(name, errors="surrogateescape")
    return unicodedata.normalize("NFC", unquote(once, errors="surrogateescape")).rstrip("/")


def _other_names(name: str) -> Iterator[str]:
    """What links that were not converted may call a file."""
    name = _WINDOWS_QUERY.sub("?", name)
    for each in (name, _ENDING.sub("", name)):
        yield each
        yield _INDEX.sub("", each)


def _link_to(name: str) -> str:
    """The relative address that a file was most likely saved from."""
    path, mark, query = _ADDED_ENDING.sub(r"\1", _WINDOWS_QUERY.sub("?", name)).partition("?")
    path = re.sub(r"(?:^|(?<=/))index\.html$", "", path)
    return quote(os.fsencode(path), safe="/,;:@=+&()") + mark + quote(os.fsencode(query), safe="/%,;:@=+&()")
