"""What all the sites of a crawl share: Scrapy's downloader, the headers, the proxies and the hosts' paces."""

from typing import Any
from urllib.request import getproxies

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers

from crawler.addresses import Seed, parse_seed
from crawler.analysis.content_types import may_be_html
from crawler.fetching.components import DirectDownloader
from crawler.fetching.names import Name
from crawler.fetching.pace import Paces
from crawler.fetching.proxies import environment_proxy_for
from crawler.fetching.robots import product_tokens
from crawler.options import OptionError, Options
from crawler.outcomes import NoPage, Outcome
from crawler.walk.urls import split_origin


class Network:
    def __init__(self, crawler: Crawler, options: Options) -> None:
        settings = crawler.settings
        self.options = options
        self.paces = Paces(options, settings.getint("CONCURRENT_REQUESTS"))
        self.retries = settings.getint("RETRY_TIMES") if settings.getbool("RETRY_ENABLED") else 0
        self.keeps_cookies = settings.getbool("COOKIES_ENABLED")
        self._proxy = parse_seed(options.proxy) if options.proxy else None
        self._uses_environment = settings.getbool("ENVIRONMENT_PROXIES") and bool(getproxies())

        self.user_agent: str = settings["USER_AGENT"] + (f" (+{options.contact})" if options.contact else "")
        self.robot_names = product_tokens(settings["ROBOTSTXT_USER_AGENT"] or self.user_agent)
        self._headers = settings.getdict("DEFAULT_REQUEST_HEADERS") | {"User-Agent": self.user_agent}
        if options.language:
            self._headers["Accept-Language"] = f"{options.language}, *;q=0.1"
        self._meta: dict[str, Any] = {
            "download_timeout": options.timeout,
            "download_fail_on_dataloss": False,  # the server may only have misstated a length
            "verbatim_url": True,
        }

        downloader = DirectDownloader(crawler) if settings.getbool("DIRECT_DOWNLOADS") else crawler.engine
        self.download = downloader.download_async
        crawler.signals.connect(_stop_unless_html, signals.headers_received)
        crawler.signals.connect(_stop_past_limit, signals.bytes_received)

    def proxy_for(self, url: str, name: Name) -> Seed | None:
        """Raises `NoPage` if the environment names a proxy that cannot be used."""
        if self._proxy or name.is_private or not self._uses_environment:
            return self._proxy
        try:
            return environment_proxy_for(url, name.addresses)
        except OptionError as error:
            raise NoPage(Outcome.ERROR, str(error)) from None

    def request(
        self, url: str, headers: dict[str, str], body: bytes, proxy: Seed | None, *, html_only: bool, up_to: int
    ) -> Request:
        """The values of `headers` have one character for each byte, as `failures.header` gives them."""
        meta = self._meta | {"html_only": html_only}
        if up_to:
            meta |= {"up_to": up_to, "bytes_received": 0, "download_maxsize": 0}
        if proxy:
            meta["proxy" if self._proxy else "environment_proxy"] = split_origin(proxy.url_with_login)[0]
        sent = self._headers | {name: value.encode("latin-1", "replace") for name, value in headers.items()}
        return Request(url, method="POST" if body else "GET", headers=sent, body=body, meta=meta)


def _stop_past_limit(data: bytes, request: Request) -> None:
    if up_to := request.meta.get("up_to"):
        request.meta["bytes_received"] += len(data)
        if request.meta["bytes_received"] > up_to:
            raise StopDownload(fail=False)


def _stop_unless_html(headers: Headers, request: Request) -> None:
    if request.meta.get("html_only") and b"Location" not in headers:
        content_type = (headers.get(b"Content-Type") or b"").decode("latin-1")
        if not may_be_html(content_type):
            raise StopDownload(fail=False)
