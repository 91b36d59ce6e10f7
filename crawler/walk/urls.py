"""Links as a browser resolves them, and when two of them name the same page."""

import re
from urllib.parse import unquote

from ada_url import join_url

from crawler.addresses import MAX_ADDRESS_LENGTH, without_www

_WEB_URL = re.compile(r"(https?://)(?:[^/]*@)?([a-z0-9_.-]+?|\[[0-9a-f:]+\])\.?(:\d+)?(/[^?#]*)(?:\?([^#]*))?")
_ESCAPED_DELIMITER = re.compile("%([23]F)", re.IGNORECASE)  # an escaped / or ? is neither
_SESSION_IN_PATH = re.compile(r";(?:jsessionid|phpsessid|sid)=[^/]*|/\([A-Z]\([a-z0-9]{20,}\)\)", re.IGNORECASE)
_VISITOR_PARAMETER = re.compile(
    r"(?:utm_\w+|gclid|fbclid|msclkid|srsltid|mc_[ce]id|_ga|_gl|cfid|cftoken|oscsid|zenid"
    r"|\w*sess(?:ion)?[_-]?id\w*)=|(?:s|sid|sess|session)=[\w-]{16,}$",
    re.IGNORECASE,
)


def resolve(base: str, target: str) -> str | None:
    """The whole URL of a link, less its fragment, login, session id and tracking; None if it is no web address."""
    url = follow(base, target)
    if url is None or not ("?" in url or ";" in url or "(" in url):
        return url
    address, _, query = url.partition("?")
    query = "&".join(pair for pair in query.split("&") if pair and not _VISITOR_PARAMETER.match(pair))
    return _SESSION_IN_PATH.sub("", address) + (f"?{query}" if query else "")


def follow(base: str, target: str) -> str | None:
    """As `resolve`, but keeping any session id: a server that redirects to one needs it back."""
    try:
        parts = _WEB_URL.match(join_url(base, target))
    except ValueError:
        return None
    if not parts or parts.end() > MAX_ADDRESS_LENGTH:
        return None
    scheme, host, port, path, query = parts.groups("")
    return f"{scheme}{host}{port}{path}?{query}" if query else f"{scheme}{host}{port}{path}"


def split_origin(url: str) -> tuple[str, str]:
    """`https://example.org` and `/a?b` for `https://example.org/a?b`."""
    start = url.index("/", len("https://"))
    return url[:start], url[start:]


def page_key(url: str) -> str:
    """What the addresses of one page share: no scheme, `www`, last slash or `index.html`, and a sorted query."""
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
    """The host and port as a page key has them."""
    return split_key(page_key(url))[0]
