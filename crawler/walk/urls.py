"""Links as a browser resolves them, and when two of them name the same page."""

import re
from urllib.parse import unquote

from crawler.addresses.parsing import MAX_ADDRESS_LENGTH, TRACKING_IN_LINKS, parse_url, query_pairs, without_www

_ESCAPED_DELIMITER = re.compile("%([23]F)", re.IGNORECASE)  # an escaped / or ? is not a delimiter
_SESSION_IN_PATH = re.compile(r";(?:jsessionid|phpsessid|sid)=[^/]*|/\([A-Z]\([a-z0-9]{20,}\)\)", re.IGNORECASE)


def resolve(base: str, target: str) -> str | None:
    """A link's absolute URL without fragment, login, session id or tracking. None if it is not an http(s) URL."""
    url = follow(base, target)
    if url is None or not ("?" in url or ";" in url or "(" in url):
        return url
    address, _, query = url.partition("?")
    query = "&".join(query_pairs(query, without=TRACKING_IN_LINKS))
    return _SESSION_IN_PATH.sub("", address) + (f"?{query}" if query else "")


def follow(base: str, target: str) -> str | None:
    """As `resolve`, but keeping any session id: a server that redirects to one needs it back."""
    if not (parts := parse_url(target, base)):
        return None
    scheme, host, port, path, query = parts
    url = f"{scheme}://{host}{'' if port is None else f':{port}'}{path}{'?' if query else ''}{query}"
    return url if len(url) <= MAX_ADDRESS_LENGTH else None


def split_origin(url: str) -> tuple[str, str]:
    """`https://example.org` and `/a?b` for `https://example.org/a?b`."""
    start = url.index("/", len("https://"))
    return url[:start], url[start:]


def page_key(url: str) -> str:
    """The same for all URLs of one page. It has no scheme, `www`, last slash or `index.html`, and a sorted query."""
    address, _, query = url.partition("://")[2].partition("?")
    host, slash, path = address.partition("/")
    if "%" in path:
        path = unquote(_ESCAPED_DELIMITER.sub(r"%25\1", path), errors="backslashreplace")
    key = without_www(host) + (slash + path).removesuffix("/index.html").rstrip("/")
    return f"{key}?{'&'.join(sorted(query.split('&')))}" if query else key


def split_key(key: str) -> tuple[str, str, str]:
    """The host, path and query of a page key."""
    address, _, query = key.partition("?")
    host, slash, path = address.partition("/")
    return host, slash + path, query


def host_of(url: str) -> str:
    """The host without `www`, and the port if the URL has one."""
    return split_key(page_key(url))[0]
