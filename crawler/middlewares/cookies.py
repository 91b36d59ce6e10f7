"""Keeps each site's cookies apart, and sends them back as the very bytes that came.

Scrapy's middleware reads cookies as UTF-8 and loses other bytes, and may download the list of public suffixes.
"""

import re
from urllib.parse import quote, unquote_to_bytes

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.http.cookies import CookieJar

from crawler.middlewares import SiteMiddleware, session_of

MAX_COOKIE_BYTES = 4096  # of the name and the value, as in a browser

_ASCII = bytes(range(0x80))
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0a-\x1f\x7f]")


class CookiesMiddleware(SiteMiddleware):
    """Cookies are percent-encoded while they are in Scrapy's jar. A `Cookie` header of the user's own is left alone."""

    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("COOKIES_ENABLED"):
            raise NotConfigured
        super().__init__(crawler)

    def process_request(self, request: Request) -> None:
        if request.meta.pop("has_jar_cookies", False):  # from before a redirect or a retry
            request.headers.pop(b"Cookie", None)
        if request.meta.get("dont_merge_cookies"):
            return
        if given := request.cookies:
            pairs = given.items() if isinstance(given, dict) else [(each["name"], each["value"]) for each in given]
            self._keep([b"%s=%s; Path=/" % (_as_bytes(name), _as_bytes(value)) for name, value in pairs], request)
        jar = session_of(request, self.crawler).state.get(self)
        if jar is not None and b"Cookie" not in request.headers:
            jar.add_cookie_header(request)
            if escaped := request.headers.get(b"Cookie"):
                request.headers[b"Cookie"], request.meta["has_jar_cookies"] = unquote_to_bytes(escaped), True

    def process_response(self, request: Request, response: Response) -> Response:
        if not request.meta.get("dont_merge_cookies"):
            self._keep(response.headers.getlist(b"Set-Cookie"), request)
        return response

    def _keep(self, lines: list[bytes], request: Request) -> None:
        """Put the cookies of these `Set-Cookie` lines in the site's jar."""
        escaped = []
        for line in lines:
            pair, semicolon, attributes = line.partition(b";")
            # A browser drops overlong and malformed cookies too, as the server would refuse every request with them.
            if len(pair) <= MAX_COOKIE_BYTES + len("=") and not _CONTROL_BYTE.search(pair):
                escaped.append(quote(pair.replace(b"%", b"%25") + semicolon + attributes, safe=_ASCII))
        if escaped:
            jar = session_of(request, self.crawler).state.setdefault(self, CookieJar())
            jar.extract_cookies(Response(request.url, headers={"Set-Cookie": escaped}), request)


def _as_bytes(value: object) -> bytes:
    return value if isinstance(value, bytes) else str(value).encode()
