"""What all the sites of a crawl share: Scrapy's downloader, the headers, the proxy and the hosts' paces."""

from typing import Any

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers

from crawler.addresses import parse_seed
from crawler.analysis.content_types import may_be_html
from crawler.fetching.components import DirectDownloader
from crawler.fetching.pace import Paces
from crawler.fetching.robots import product_tokens
from crawler.options import Options
from crawler.walk.urls import split_origin


class Network:
    def __init__(self, crawler: Crawler, options: Options) -> None:
        settings = crawler.settings
        self.options = options
        self.paces = Paces(options, settings.getint("CONCURRENT_REQUESTS"))
        self.retries = settings.getint("RETRY_TIMES") if settings.getbool("RETRY_ENABLED") else 0
        self.keeps_cookies = settings.getbool("COOKIES_ENABLED")
        self.proxy = parse_seed(options.proxy) if options.proxy else None

        self.user_agent: str = settings["USER_AGENT"] + (f" (+{options.contact})" if options.contact else "")
        self.robot_names = product_tokens(settings["ROBOTSTXT_USER_AGENT"] or self.user_agent)
        self._headers = settings.getdict("DEFAULT_REQUEST_HEADERS") | {"User-Agent": self.user_agent}
        if options.language:
            self._headers["Accept-Language"] = f"{options.language}, *;q=0.1"
        self._meta: dict[str, Any] = {"download_timeout": options.timeout, "verbatim_url": True}
        if self.proxy:
            self._meta["proxy"] = split_origin(self.proxy.url_with_login)[0]

        downloader = DirectDownloader(crawler) if settings.getbool("DIRECT_DOWNLOADS") else crawler.engine
        self.download = downloader.download_async
        crawler.signals.connect(_stop_unless_html, signals.headers_received)

    def request(self, url: str, headers: dict[str, str], body: bytes, *, html_only: bool) -> Request:
        meta = self._meta | {"html_only": html_only}
        return Request(url, method="POST" if body else "GET", headers=self._headers | headers, body=body, meta=meta)


def _stop_unless_html(headers: Headers, request: Request) -> None:
    if request.meta.get("html_only") and b"Location" not in headers:
        content_type = (headers.get(b"Content-Type") or b"").decode("latin-1")
        if not may_be_html(content_type):
            raise StopDownload(fail=False)
