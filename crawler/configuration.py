"""How Scrapy's settings are put together for a crawl.

From weakest to strongest: `DEFAULTS`, add-ons, `crawler/settings.py`, the module in `SCRAPY_SETTINGS_MODULE`, `-s`,
and the options of the command.
"""

import codecs
import logging
import os
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scrapy.crawler import Crawler
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, Settings, default_settings
from scrapy.spiders import Spider
from scrapy.utils.conf import build_component_list, closest_scrapy_cfg, feed_complete_default_values_from_settings
from scrapy.utils.misc import load_object
from scrapy.utils.project import ENVVAR, get_project_settings
from scrapy.utils.reactor import install_reactor, is_reactor_installed

from crawler import settings as project
from crawler.limits import MAX_IN_FLIGHT, MAX_REDIRECTS
from crawler.options import MOST_PER_HOST, OptionError, Options

logger = logging.getLogger(__name__)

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
_COMPONENT_LISTS = ("DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES", "ITEM_PIPELINES", "EXTENSIONS")
_MERGED = (*_COMPONENT_LISTS, "ADDONS", "FEED_EXPORTERS")

_TIMES = ("DOWNLOAD_DELAY", "DOWNLOAD_TIMEOUT")  # `Options` checks these, and also takes `90s`
_REACTOR_SETTINGS = ("TWISTED_REACTOR", "TWISTED_REACTOR_ENABLED", "FORCE_CRAWLER_PROCESS")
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
    except Exception as error:  # the user's code may raise anything
        raise OptionError(f"the module that {ENVVAR} names cannot be loaded: {_described(error)}") from None
    with mistakes_in_settings():
        add_project_settings(settings)
    settings.set("SPIDER_MODULES", [], priority="cmdline")  # no spider is looked up by its name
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
    for name in _REACTOR_SETTINGS:
        if settings[name] != (default := getattr(default_settings, name)):
            logger.warning("%s has no effect on the site spider: it needs Twisted's asyncio reactor", name)
            settings.set(name, default, priority="cmdline")


def checked_settings(settings: Settings, spider_class: type[Spider]) -> Settings:
    """The settings as they will be once Scrapy has run the add-ons. Raises `OptionError` for a mistake in them.

    Scrapy would find the mistake only after the run has begun, and then show a traceback or carry on without the feed.
    """
    with mistakes_in_settings():
        if not is_reactor_installed():  # a component's module may import it, which would install the wrong one
            install_reactor(default_settings.TWISTED_REACTOR, settings["ASYNCIO_EVENT_LOOP"])
        _check_values(settings)
        trial = Crawler(spider_class, settings)
        trial.addons.load_settings(trial.settings)
        for name in _COMPONENT_LISTS:
            build_component_list(trial.settings.get_component_priority_dict_with_base(name))
        _check_feeds(trial.settings)
        _check_classes(trial.settings)
    return trial.settings


@contextmanager
def mistakes_in_settings() -> Iterator[None]:
    """Turn an error into an `OptionError`. The modules that settings name are the user's, and may raise anything."""
    try:
        yield
    except OptionError:
        raise
    except Exception as error:
        raise OptionError(f"the settings cannot be used: {_described(error)}") from None


def _described(error: Exception) -> str:
    """The error in one line and, if the user's own module has raised it, where."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.name == "<module>"]
    if frames and not isinstance(error, SyntaxError):  # which says where by itself
        return f"{type(error).__name__}: {error} ({Path(frames[-1].filename).name}, line {frames[-1].lineno})"
    return str(error)


def _check_classes(settings: BaseSettings) -> None:
    for name in settings:
        names_a_class = str(getattr(default_settings, name, "")).startswith("scrapy.")
        if names_a_class and settings[name] and is_set(settings, name):
            try:
                load_object(settings[name])
            except (ImportError, NameError, TypeError, ValueError) as error:
                raise ValueError(f"{name} cannot be {settings[name]!r}: {error}") from None


def _check_values(settings: BaseSettings) -> None:
    readers = {bool: (settings.getbool, "True or False"), int: (settings.getfloat, "a number")}
    for name in settings:
        read, expected = readers.get(type(getattr(default_settings, name, None)), (None, ""))
        try:
            if read and settings[name] and name not in _TIMES:
                read(name)
        except (TypeError, ValueError):
            raise ValueError(f"{name} must be {expected}, not {settings[name]!r}") from None
    logging.Handler(settings["LOG_LEVEL"])  # which refuses an unknown level
    logging.Formatter(settings["LOG_FORMAT"])
    codecs.lookup(settings["LOG_ENCODING"] or "utf-8")
    if (log := settings["LOG_FILE"]) and not Path(log).parent.is_dir():
        raise ValueError(f"the folder of the log file {log} does not exist")


def _check_feeds(settings: BaseSettings) -> None:
    for uri, given in settings.getdict("FEEDS").items():
        kind = feed_complete_default_values_from_settings(given, settings, str(uri))["format"]
        if not settings.getwithbase("FEED_EXPORTERS").get(kind):
            raise ValueError(f"a feed has the unknown format {kind!r}")
        scheme, is_remote, _ = str(uri).partition("://")
        if is_remote and not settings.getwithbase("FEED_STORAGES").get(scheme.lower()):
            raise ValueError(f"a feed has the unknown storage {scheme!r}")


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


def lift_downloader_limits(settings: BaseSettings) -> None:
    """Switch off Scrapy's own limits, once they have been read as options. `PaceMiddleware` keeps them instead."""
    lifted = ("DOWNLOAD_DELAY", "CONCURRENT_REQUESTS_PER_IP", "RESPONSE_MAX_ACTIVE_SIZE")
    fixed = {"CONCURRENT_REQUESTS_PER_DOMAIN": MAX_IN_FLIGHT, "JOBDIR": None}
    settings.setdict(dict.fromkeys(lifted, 0) | fixed, priority="cmdline")


def without_effect(settings: BaseSettings) -> Iterator[str]:
    """A warning for each of the user's settings that the spider cannot follow."""
    if not settings.getbool("ROBOTSTXT_OBEY"):
        yield "ROBOTSTXT_OBEY has no effect on the site spider: it obeys robots.txt unless its middleware is replaced"
    for names, reason in _WITHOUT_EFFECT.items():
        yield from (f"{name} has no effect on the site spider: {reason}" for name in names if is_set(settings, name))
    ours = settings["DOWNLOADER_MIDDLEWARES_BASE"]
    for path, number in settings["DOWNLOADER_MIDDLEWARES"].items():
        if number is None and str(path).startswith("scrapy.") and path not in ours:
            yield f"Switching off {path} has no effect on the site spider: docs/scrapy.md lists those that it uses"


def _count(settings: BaseSettings, name: str) -> int:
    try:
        return settings.getint(name) if settings[name] else 0
    except ValueError:
        raise OptionError(f"the setting {name} must be a whole number, not {settings[name]!r}") from None
