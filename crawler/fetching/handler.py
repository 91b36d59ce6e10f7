"""Scrapy's HTTP handler, made to read a response as a browser does, with a cap on its headers.

Twisted refuses a whole response for one misspelt or long header, yet keeps header lines for as long as they come.
"""

import re
from functools import cache, lru_cache
from time import monotonic
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadTimeoutError
from scrapy.http import Response
from twisted.internet.endpoints import HostnameEndpoint
from twisted.web import http
from twisted.web._newclient import HTTPClientParser

from crawler.fetching import tls
from crawler.fetching.failures import TIMED_OUT, HeadersTooLarge, request_failure
from crawler.fetching.private_addresses import host_and_port
from crawler.limits import MAX_CONNECTIONS, MAX_HEADER_BYTES
from crawler.outcomes import FetchError, Outcome

_CLOSING_SECONDS = 1
_CLOCK_ERROR_SECONDS = 0.02
_TOKEN = re.compile(rb"[\w!#$%&'*+.^`|~-]+")  # RFC 9110, 5.6.2


class LenientHandler(HTTP11DownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        _make_parser_lenient()
        _remember_host_names()
        if crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"):
            self._contextFactory = tls.Policy()  # the setting for this is deprecated

    async def download_request(self, request: Request) -> Response:
        if (site := request.meta.get("site")) is None:  # another spider's
            return await super().download_request(request)
        proxy = request.meta.get("proxy")
        dialled = (urlsplit(proxy).hostname or "") if proxy else host_and_port(request.url)[0]
        if not (await site.host(dialled)).addresses:
            raise FetchError(Outcome.UNREACHABLE, f"the host name {dialled} was not found")
        # At its timeout Scrapy only asks a connection to close, which over TLS a silent server never does.
        started, seconds = monotonic(), request.meta.get("download_timeout") or site.options.timeout
        try:
            async with site.until_closed(seconds + _CLOSING_SECONDS):
                response = await super().download_request(request)
        except TimeoutError:
            raise DownloadTimeoutError from None
        except ValueError as error:  # Twisted refuses some host names and headers
            raise request_failure(error) from error
        if monotonic() - started > seconds - _CLOCK_ERROR_SECONDS and {"dataloss", "partial"} & set(response.flags):
            response.flags.append(TIMED_OUT)
        return response


def _is_usable(name: bytes, value: bytes) -> bool:
    match name.lower():
        case b"content-length":
            lengths = {each.strip() for each in value.split(b",")}  # a proxy may repeat it
            return len(lengths) == 1 and lengths.pop().isdigit()
        case b"transfer-encoding":
            return value.lower() != b"identity"
    return bool(_TOKEN.fullmatch(name))


@cache
def _remember_host_names() -> None:
    """Twisted checks a host's name by the rules of IDNA for every request, even on a connection that is open."""
    endpoint: Any = HostnameEndpoint
    endpoint._hostAsBytesAndText = staticmethod(lru_cache(MAX_CONNECTIONS)(endpoint._hostAsBytesAndText))


@cache
def _make_parser_lenient() -> None:
    """Neither Twisted nor Scrapy has a hook for this, so Twisted's parser is patched."""
    parser_class: Any = HTTPClientParser
    take_data, take_status = parser_class.dataReceived, parser_class.statusReceived
    take_header = parser_class.headerReceived

    def data_received(parser: Any, data: bytes) -> None:
        if parser.line_mode and not parser.head_bytes:
            data = data.lstrip(b"\r\n")
        take_data(parser, data)
        if parser.line_mode and parser.state != "DONE":  # still in the head
            parser.head_bytes += len(data)
            if parser.head_bytes > MAX_HEADER_BYTES:
                raise HeadersTooLarge

    def status_received(parser: Any, line: bytes) -> None:
        take_status(parser, b" ".join(line.split()))

    def header_received(parser: Any, name: bytes, value: bytes) -> None:
        if _is_usable(name := name.rstrip(), value):
            take_header(parser, name, value)

    parser_class.head_bytes = 0
    parser_class.MAX_LENGTH = 2 * MAX_HEADER_BYTES  # of a line; the cap on the whole head comes first
    parser_class.dataReceived, parser_class.statusReceived = data_received, status_received
    parser_class.headerReceived = header_received

    chunks: Any = http
    read_size = chunks._hexint
    chunks._hexint = lambda size: read_size(size.rstrip(b" \t"))
