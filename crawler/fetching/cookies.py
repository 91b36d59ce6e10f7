"""One site's cookies, which go back as the very bytes that came."""

import re
from urllib.parse import quote, unquote_to_bytes

from scrapy import Request
from scrapy.http import Response
from scrapy.http.cookies import CookieJar

MAX_COOKIE_BYTES = 4096  # of the name and the value, as in a browser

_ASCII = bytes(range(0x80))
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0a-\x1f\x7f]")


class Cookies:
    """Scrapy's jar reads cookies as UTF-8 and loses other bytes, so they are percent-encoded while they are in it."""

    def __init__(self) -> None:
        self._jar = CookieJar()

    def take_from(self, response: Response, request: Request) -> None:
        escaped = []
        for line in response.headers.getlist(b"Set-Cookie"):
            pair, semicolon, attributes = line.partition(b";")
            # A browser drops these too. Sent back, they would make the server refuse every later request.
            if len(pair) <= MAX_COOKIE_BYTES + len("=") and not _CONTROL_BYTE.search(pair):
                escaped.append(quote(pair.replace(b"%", b"%25") + semicolon + attributes, safe=_ASCII))
        self._jar.extract_cookies(Response(request.url, headers={"Set-Cookie": escaped}), request)

    def add_to(self, request: Request) -> None:
        if b"Cookie" not in request.headers:
            self._jar.add_cookie_header(request)
            if escaped := request.headers.get(b"Cookie"):
                request.headers[b"Cookie"] = unquote_to_bytes(escaped)
