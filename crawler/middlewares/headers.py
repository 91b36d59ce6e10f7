"""Headers that belong to one address, and so are set afresh after each redirect."""

from base64 import b64encode

from scrapy import Request

from crawler.middlewares import SiteMiddleware, session_of
from crawler.walk.urls import split_origin


class LoginMiddleware(SiteMiddleware):
    """Sends the name and password of a site's address to that host and port alone, and never down to http.

    Scrapy's middleware would not follow a redirect from http up to https.
    """

    def process_request(self, request: Request) -> None:
        if (seed := session_of(request, self.crawler).seed) and seed.login:
            origin = split_origin(seed.url)[0]
            if request.url.startswith((f"{origin}/", origin.replace("http://", "https://") + "/")):
                request.headers["Authorization"] = b"Basic " + b64encode(":".join(seed.login).encode())


class RevalidationMiddleware:
    """Asks whether a stored page has changed. `meta["validators"]` has that page's address and the headers."""

    def process_request(self, request: Request) -> None:
        url, headers = request.meta.get("validators", ("", {}))
        for name, value in headers.items():
            if request.url == url:
                request.headers[name] = value.encode("latin-1", "replace")
            else:
                request.headers.pop(name, None)
