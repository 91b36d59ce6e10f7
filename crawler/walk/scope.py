"""Which addresses belong to a site."""

import re
from collections.abc import Callable

from crawler.addresses import folder_of
from crawler.options import Options
from crawler.outcomes import FetchError, Outcome
from crawler.walk.languages import edition
from crawler.walk.urls import page_key, resolve, split_key, split_origin

MOST_RETURNS = 2  # redirects may come back to an address, after setting cookies
FRONT_PAGE = re.compile(r"(?:index|default|home|homepage|start|main|welcome|portal)(?:\.\w+)?", re.IGNORECASE)


class Scope:
    """A host and its `www` twin over http and https, from one folder down."""

    def __init__(self, url: str, options: Options) -> None:
        self._options = options
        origin, target = split_origin(resolve(url, url) or url)
        path, _, query = target.partition("?")
        page = path.rpartition("/")[2]
        # In `/profile.php?id=7` the query picks the site out of many.
        is_picked = bool(query and "." in page and not FRONT_PAGE.fullmatch(page) and not edition("", "", query))
        self._parameters = set(query.split("&")) if is_picked else set()
        self.folder = folder_of(path)
        self._root = page_key(origin + (path if is_picked else self.folder))
        self._host = split_key(self._root)[0]
        self._beneath = (f"{self._root}/", f"{self._root}?")

    def holds(self, key: str) -> bool:
        """Whether the page with this key is part of the site."""
        if self._options.subdomains:
            host = split_key(key)[0]
            if host.endswith(f".{self._host}"):
                key = self._host + key[len(host) :]
        if not (key.startswith(self._beneath) or key == self._root):
            return False
        return not self._parameters or self._parameters.issubset(split_key(key)[2].split("&"))

    def admits(self, url: str, key: str) -> bool:
        """Whether a link is within the site and passes the user's patterns."""
        return self.holds(key) and passes_patterns(url, key, self._options)

    def after_move(self, url: str) -> "Scope":
        """The scope of a site whose home page turned out to be at `url`."""
        if self.holds(page_key(url)):
            return self
        origin, target = split_origin(url)
        segments = target.partition("?")[0].strip("/").split("/")
        # `/en/home` is the home page of a whole host, whereas `/people/ada` is one part of it.
        if all(FRONT_PAGE.fullmatch(segment) or edition("", f"/{segment}", "") for segment in segments):
            return Scope(f"{origin}/", self._options)
        return Scope(url, self._options)


def check_redirect(target: str, hops: list[str], may_follow: Callable[[str], bool] | None, most: int) -> None:
    """Raise `FetchError` unless a redirect is to be followed. `hops` are the addresses that led to it."""
    if may_follow and not may_follow(target):
        raise FetchError(Outcome.OUT_OF_SCOPE, f"it redirects out of the site, to {target}")
    if len(hops) > most or hops.count(target) > MOST_RETURNS:
        raise FetchError(Outcome.REDIRECT_LOOP, "its redirects never end")


def passes_patterns(url: str, key: str, options: Options) -> bool:
    """Whether `--include` and `--exclude` let a page through."""
    if not (options.include or options.exclude):
        return True
    spellings = (split_origin(url)[1], key[len(split_key(key)[0]) :])  # with and without percent escapes

    def matches(patterns: tuple[str, ...]) -> bool:
        return any(re.search(pattern, spelling) for pattern in patterns for spelling in spellings)

    return (not options.include or matches(options.include)) and not matches(options.exclude)
