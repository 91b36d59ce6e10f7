"""How Scrapy's settings are put together for a crawl.

From weakest to strongest: `DEFAULTS`, add-ons, `crawler/settings.py`, the module in `SCRAPY_SETTINGS_MODULE`, `-s`,
and the options of the command.
"""

import os
from collections.abc import Iterator
from pathlib import Path

from scrapy.crawler import Crawler
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, Settings
from scrapy.spiders import Spider
from scrapy.utils.conf import closest_scrapy_cfg
from scrapy.utils.project import ENVVAR, get_project_settings

from crawler import settings as project
from crawler.limits import MAX_IN_FLIGHT, MAX_REDIRECTS
from crawler.options import MOST_PER_HOST, OptionError, Options

# These are not in crawler/settings.py, where they would outrank every add-on.
DEFAULTS = {
    "USER_AGENT": "sitegist/0.2 (a crawler that summarises websites)",
    "DEFAULT_REQUEST_HEADERS": {"Accept": "text/html,application/xhtml+xml;q=0.9,*/*;q=0.8"},
    "DOWNLOAD_DELAY": Options().delay,
    "DOWNLOAD_TIMEOUT": Options().timeout,
    "DOWNLOAD_WARNSIZE": 0,
    "CONCURRENT_REQUESTS": MAX_IN_FLIGHT,
    "CONCURRENT_REQUESTS_PER_DOMAIN": Options().per_host,
    "REDIRECT_MAX_TIMES": MAX_REDIRECTS,
    "RETRY_HTTP_CODES": [408, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524],
    "RETRY_GIVE_UP_LOG_LEVEL": "DEBUG",
    "HTTPCACHE_IGNORE_HTTP_CODES": [304, 408, 429, *range(500, 600)],  # none of these stands for the page
    "LOG_LEVEL": "INFO",
}
# What became of each page is in the database, so the log has only the stats and real trouble unless LOG_LEVEL is set.
_QUIET = {"scrapy": "WARNING", "scrapy.statscollectors": "INFO", "scrapy.core.downloader": "ERROR"}
_MERGED = ("ADDONS", "DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES", "ITEM_PIPELINES", "EXTENSIONS", "FEED_EXPORTERS")

_WITHOUT_EFFECT = {
    ("ROBOTSTXT_PARSER",): "it reads robots.txt as RFC 9309 has it",
    ("JOBDIR",): "the same command resumes from the database",
    ("HTTPAUTH_USER",): "put the name and password in the site's address",
    ("DOWNLOAD_DELAY_JITTER", "RANDOMIZE_DOWNLOAD_DELAY"): "its delay is a fixed minimum",
    ("DEPTH_PRIORITY", "DUPEFILTER_CLASS", "URLLENGTH_LIMIT"): "it chooses each site's pages itself",
    ("HTTPERROR_ALLOWED_CODES", "METAREFRESH_ENABLED", "METAREFRESH_MAXDELAY"): "it judges each answer itself",
    ("DNS_TIMEOUT", "TWISTED_DNS_RESOLVER"): "it looks up and checks host names itself",
    ("DOWNLOAD_TLS_CIPHERS", "DOWNLOAD_TLS_MIN_VERSION"): "it makes its own TLS connections",
    ("REFERER_ENABLED", "REFERRER_POLICY"): "it sends no Referer",
}


class Defaults:
    """The add-on that gives the project's User-Agent and pace to `scrapy fetch` and to other spiders too."""

    @classmethod
    def update_pre_crawler_settings(cls, settings: BaseSettings) -> None:
        settings.setdict(DEFAULTS, priority="default")
        settings.set("LOG_LEVELS", {} if is_set(settings, "LOG_LEVEL") else _QUIET, priority="default")
        if not closest_scrapy_cfg():  # Scrapy would look for its data folder beside that file
            settings.set("HTTPCACHE_DIR", str(Path(".scrapy", "httpcache").absolute()), priority="default")


def is_set(settings: BaseSettings, name: str) -> bool:
    """Whether the user has given a setting, by any means."""
    return (settings.getpriority(name) or 0) >= SETTINGS_PRIORITIES["addon"]


def load_settings() -> Settings:
    """The settings of a crawl that the `scrapy` command did not start. Raises `OptionError`."""
    try:
        settings = get_project_settings() if os.environ.get(ENVVAR) else Settings()
    except ImportError as error:
        raise OptionError(f"the module that {ENVVAR} names cannot be imported: {error}") from None
    add_project_settings(settings)
    return settings


def add_project_settings(settings: BaseSettings) -> None:
    """Fill in what these settings leave out from `crawler/settings.py`, and join the two lists of each component."""
    for name in filter(str.isupper, dir(project)):
        value, priority = getattr(project, name), settings.getpriority(name) or 0
        if priority < SETTINGS_PRIORITIES["project"]:
            settings.set(name, value, priority="project")
        elif name in _MERGED:
            settings.set(name, value | settings.getdict(name), priority)
    Defaults.update_pre_crawler_settings(settings)


def with_addons(settings: Settings, spider_class: type[Spider]) -> Settings:
    """The settings as they will be once Scrapy has run the add-ons, which it does only after the run has begun."""
    trial = Crawler(spider_class, settings)
    trial.addons.load_settings(trial.settings)
    return trial.settings


def options_in(settings: BaseSettings) -> dict[str, object]:
    """The options that Scrapy's settings stand for. In Scrapy, 0 means no limit."""
    return {
        "delay": settings["DOWNLOAD_DELAY"],
        "timeout": settings["DOWNLOAD_TIMEOUT"],
        "max_depth": _count(settings, "DEPTH_LIMIT") or None,
        "per_host": min(_count(settings, "CONCURRENT_REQUESTS_PER_DOMAIN"), MOST_PER_HOST) or None,
        "per_server": min(_count(settings, "CONCURRENT_REQUESTS_PER_IP"), MOST_PER_HOST) or None,
        "max_in_flight": _count(settings, "CONCURRENT_REQUESTS") or None,
    }


def hand_over_to_middlewares(settings: BaseSettings) -> None:
    """Switch off Scrapy's own limits, once they have been read as options. `PaceMiddleware` keeps them instead."""
    lifted = ("DOWNLOAD_DELAY", "CONCURRENT_REQUESTS", "CONCURRENT_REQUESTS_PER_IP", "RESPONSE_MAX_ACTIVE_SIZE")
    fixed = {"CONCURRENT_REQUESTS_PER_DOMAIN": MAX_IN_FLIGHT, "JOBDIR": None}
    settings.setdict(dict.fromkeys(lifted, 0) | fixed, priority="cmdline")


def without_effect(settings: BaseSettings) -> Iterator[str]:
    """A warning for each of the user's settings that the spider cannot follow."""
    if not settings.getbool("ROBOTSTXT_OBEY"):
        yield "ROBOTSTXT_OBEY has no effect on the site spider: it obeys robots.txt unless its middleware is replaced"
    for names, reason in _WITHOUT_EFFECT.items():
        yield from (f"{name} has no effect on the site spider: {reason}" for name in names if is_set(settings, name))


def _count(settings: BaseSettings, name: str) -> int:
    try:
        return settings.getint(name) if settings[name] else 0
    except ValueError:
        raise OptionError(f"the setting {name} must be a whole number, not {settings[name]!r}") from None
