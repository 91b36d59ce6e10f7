"""What Scrapy's settings mean to the `site` spider, which keeps pace, redirects and robots.txt by site."""

from collections.abc import Iterator

from scrapy.settings import BaseSettings, Settings

from crawler import settings as project
from crawler.limits import MAX_IN_FLIGHT

_OPTIONS = {
    "DOWNLOAD_DELAY": "delay",
    "DOWNLOAD_TIMEOUT": "timeout",
    "CONCURRENT_REQUESTS_PER_DOMAIN": "per_host",
    "CONCURRENT_REQUESTS_PER_IP": "per_server",
    "DEPTH_LIMIT": "max_depth",
}

# Only the components that the crawl uses. Switching the others off one by one would still import them, which takes as
# long as a small site's crawl.
_MIDDLEWARES = {
    "crawler.fetching.components.ProxyMiddleware": 750,
    "crawler.fetching.components.BodyMiddleware": 950,  # it sees a response before the cache does
}
_CACHE = {"scrapy.downloadermiddlewares.httpcache.HttpCacheMiddleware": 900}
_EXTENSIONS = {  # by the start of the settings that call for each
    "AUTOTHROTTLE_": "scrapy.extensions.throttle.AutoThrottle",
    "CLOSESPIDER_": "scrapy.extensions.closespider.CloseSpider",
    "FEED": "scrapy.extensions.feedexport.FeedExporter",
    "LOGSTATS_": "scrapy.extensions.logstats.LogStats",
    "MEMUSAGE_": "scrapy.extensions.memusage.MemoryUsage",
    "REMOTE_CONTROL_": "scrapy.extensions.remote_control.RemoteControl",
    "TELNETCONSOLE_": "scrapy.extensions.telnet.TelnetConsole",
}

_WITHOUT_EFFECT = {  # by the start of their names
    ("ROBOTSTXT_OBEY", "ROBOTSTXT_PARSER"): "it always obeys robots.txt, as RFC 9309 has it",
    ("JOBDIR",): "the same command resumes from the database",
    ("HTTPAUTH_",): "put the name and password in the site's address",
    ("DOWNLOAD_DELAY_JITTER", "RANDOMIZE_"): "its delay is a fixed minimum",
    ("DEPTH_PRIORITY", "DUPEFILTER_", "SCHEDULER", "URLLENGTH_"): "it chooses each site's pages itself",
    ("HTTPERROR_", "METAREFRESH_", "REDIRECT_", "RETRY_EXC", "RETRY_HTTP"): "it judges each answer itself",
    ("DNS", "TWISTED_DNS_"): "it looks up and checks host names itself",
    ("DOWNLOAD_TLS_", "DOWNLOADER_CLIENT"): "it makes its own TLS connections",
    ("REFERER_", "REFERRER_"): "it sends no Referer",
}


def options_in(settings: BaseSettings) -> dict[str, object]:
    """The options that the user has given as Scrapy's settings."""
    given = {_OPTIONS[name]: settings[name] for name in _changed(settings) if name in _OPTIONS}
    # For Scrapy, 0 is no limit.
    return {option: value for option, value in given.items() if option == "delay" or str(value) != "0"}


def without_effect(settings: BaseSettings) -> Iterator[str]:
    """A warning for each of the user's settings that the spider cannot follow."""
    for name in _changed(settings):
        for starts, reason in _WITHOUT_EFFECT.items():
            if name.startswith(starts):
                yield f"{name} has no effect on the site spider: {reason}"


def fit_to_spider(settings: BaseSettings) -> None:
    """Leave the pace to `crawler.fetching`, and load only the components in use. The user's own stay as they are."""
    changed = _changed(settings)
    extensions = [path for start, path in _EXTENSIONS.items() if any(name.startswith(start) for name in changed)]
    fitted = {
        "DOWNLOAD_DELAY": 0,
        "CONCURRENT_REQUESTS": settings.getint("CONCURRENT_REQUESTS") or MAX_IN_FLIGHT,
        "CONCURRENT_REQUESTS_PER_DOMAIN": MAX_IN_FLIGHT,
        "CONCURRENT_REQUESTS_PER_IP": 0,
        "ENVIRONMENT_PROXIES": settings.getbool("HTTPPROXY_ENABLED"),
        "HTTPPROXY_ENABLED": True,  # it acts only on a request that names a proxy
        "RESPONSE_MAX_ACTIVE_SIZE": 0,
        "DOWNLOADER_MIDDLEWARES_BASE": _MIDDLEWARES | (_CACHE if settings.getbool("HTTPCACHE_ENABLED") else {}),
        "SPIDER_MIDDLEWARES_BASE": {},
        "EXTENSIONS_BASE": dict.fromkeys(["scrapy.extensions.corestats.CoreStats", *extensions], 0),
        "ITEM_PIPELINES_BASE": project.ITEM_PIPELINES,  # a user's ITEM_PIPELINES would replace them
    }
    settings.setdict(fitted, priority="cmdline")


def _changed(settings: BaseSettings) -> list[str]:
    """The settings that the user has set to other values than the project's."""
    usual = Settings()
    usual.setmodule(project)
    return [
        name
        for name in map(str, settings)
        if settings.getpriority(name) and _comparable(settings[name]) != _comparable(usual[name])
    ]


def _comparable(value: object) -> object:
    """`-s` gives text."""
    if isinstance(value, BaseSettings | dict):
        return dict(value)
    return {"true": "1", "false": "0"}.get(str(value).lower(), str(value))
