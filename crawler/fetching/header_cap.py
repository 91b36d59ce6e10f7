"""A cap on the size of a response's headers.

Scrapy caps only bodies, and Twisted keeps header lines for as long as they come: gigabytes within the time limit.
Neither has a hook for it, so this is the one place where the crawl reaches past their public interfaces.
"""

from functools import cache
from typing import Any

from twisted.web._newclient import HTTPClientParser

from crawler.limits import MAX_HEADER_BYTES


class HeadersTooLarge(Exception):
    pass


@cache
def install() -> None:
    receive: Any = HTTPClientParser.dataReceived

    def receive_within_cap(parser: Any, data: bytes) -> None:
        receive(parser, data)
        if parser.line_mode:  # still in the headers
            parser.header_bytes = getattr(parser, "header_bytes", 0) + len(data)
            if parser.header_bytes > MAX_HEADER_BYTES and parser.state != "DONE":
                raise HeadersTooLarge

    HTTPClientParser.dataReceived = receive_within_cap  # type: ignore[method-assign]
