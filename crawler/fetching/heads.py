"""The status line, headers and chunk sizes of a response, read as a browser reads them, with a cap on the headers.

Twisted refuses a whole response for one misspelt or long header, yet keeps header lines for as long as they come.
Neither it nor Scrapy has a hook for this, so its parser is patched.
"""

import re
from functools import cache
from typing import Any

from twisted.web import http
from twisted.web._newclient import HTTPClientParser

from crawler.limits import MAX_HEADER_BYTES

_TOKEN = re.compile(rb"[\w!#$%&'*+.^`|~-]+")  # RFC 9110, 5.6.2


class HeadersTooLarge(Exception):
    pass


def _is_usable(name: bytes, value: bytes) -> bool:
    match name.lower():
        case b"content-length":
            lengths = {each.strip() for each in value.split(b",")}  # a proxy may repeat it
            return len(lengths) == 1 and lengths.pop().isdigit()
        case b"transfer-encoding":
            return value.lower() != b"identity"
    return bool(_TOKEN.fullmatch(name))


@cache
def install() -> None:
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
