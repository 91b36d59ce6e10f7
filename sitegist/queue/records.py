"""The payload of a queued job, and the settings of a worker."""

from typing import Any

from msgspec import Struct

from crawler.addresses import Seed, parse_seed
from crawler.options import Options
from sitegist import logins
from storage.records import WaitingSite


class SiteTask(Struct, frozen=True, omit_defaults=True):
    """All that a worker on another machine needs to crawl one site, except passwords."""

    run: int
    site: int
    key: str
    url: str
    options: dict[str, Any] = {}  # those that differ from the defaults
    permits: frozenset[tuple[str, int]] = frozenset()  # the private hosts and ports that the user typed
    site_login: str = ""  # these two name a file of passwords
    proxy_login: str = ""

    def waiting_site(self) -> WaitingSite:
        return WaitingSite(self.site, 0, self.key, self.url)

    def seed(self) -> Seed:
        return parse_seed(logins.load(self.site_login, self.key) if self.site_login else self.url)

    def crawl_options(self, open_sites: int) -> Options:
        proxy = {"proxy": logins.load(self.proxy_login, logins.PROXY)} if self.proxy_login else {}
        return Options.parse(self.options | proxy | {"open_sites": open_sites})


class WorkerSettings(Struct, frozen=True):
    open_sites: int
    workers: int | None
    lost_after: float  # seconds of silence after which a worker's sites go to others
    until_empty: bool

    @property
    def heartbeat(self) -> float:
        return self.lost_after / 6

    @property
    def database_timeout(self) -> float:
        """Shorter than `lost_after`, so that a worker that is cut off drops its sites before others take them."""
        return self.lost_after / 3
