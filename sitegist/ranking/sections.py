"""The section of a stored site that a path or an address names."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile
from typing import TYPE_CHECKING

from crawler.addresses import folder_of
from crawler.sources.folders.origin import host_address
from crawler.walk.urls import host_of, page_key, resolve, split_key
from storage.errors import NoSuchSiteError
from storage.records import Row

if TYPE_CHECKING:
    from sitegist.queries import Library

SECTIONS_NAMED = 10


class NoSuchSectionError(LookupError):
    """None of a site's stored pages is in the section."""


def site_and_section(
    library: "Library", name: str, section: str = "", in_list: str = "", **which_phrases: str
) -> tuple[Row, str]:
    """A site's row, and its section. `example.org/news/` is a section of `example.org`, unless it is stored itself."""
    try:
        return library.site(name, list=in_list, **which_phrases), section
    except NoSuchSiteError:
        site = str(name).rstrip("/")
        while not section and (site := site.rpartition("/")[0]).strip("./") and not site.endswith((":", "/")):
            with suppress(NoSuchSiteError):
                return library.site(site, list=in_list), name.removeprefix(site)
        raise


def pages_in(section: str, urls: Sequence[str]) -> list[int]:
    """The numbers of a section's pages, its own front page first. `urls` are a site's, the home page first.

    The section's path may start at the host or, in a site that is a folder of its host, at that folder.
    """
    hosts = set(map(host_of, urls))
    url = resolve(urls[0], section if "://" in section else "/" + _after_host(section, hosts))
    if not url or host_of(url) not in hosts:
        return []
    paths = list(map(_path, urls))
    folders = folder_of(paths[0]).rstrip("/").split("/")
    for depth in range(1, len(folders) + 1):
        root = "/".join(folders[:depth]) + _path(url)
        front = [at for at, path in enumerate(paths) if root in (path, path.rpartition(".")[0] or path)]
        beneath = [at for at, path in enumerate(paths) if path.startswith((f"{root}/", f"{root}?", f"{root}&"))]
        if front or beneath:
            return list(dict.fromkeys(front + beneath))
    return []


def missing_section(section: str, urls: Sequence[str]) -> str:
    """A message that no page is in the section, with the sections that there are."""
    paths = [split_key(page_key(url))[1].split("/") for url in urls]
    shared = sum(1 for _ in takewhile(lambda names: len(set(names)) == 1, zip(*paths, strict=False)))
    sizes = Counter("/".join(path[: shared + 1]) for path in paths if len(path) > shared)
    largest = [
        f"{name}{'' if '.' in name else '/'} ({size})" for name, size in sizes.most_common(SECTIONS_NAMED) if size > 1
    ]
    others = f"Its largest sections are {', '.join(largest)}." if largest else "It has no section of several pages."
    return f"None of its stored pages is in the section {section}. {others}"


def _after_host(section: str, hosts: set[str]) -> str:
    """`example.org/news` is `news`, both as an address and in a folder that wget has made."""
    first, _, rest = (path := section.strip().lstrip("/")).partition("/")
    return rest if host_of(host_address(first) or "") in hosts else path


def _path(url: str) -> str:
    """The path and query, in one spelling."""
    _, path, query = split_key(page_key(url))
    return f"{path}?{query}" if query else path
