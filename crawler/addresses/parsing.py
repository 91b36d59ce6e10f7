"""The URL parser (ada, which follows the WHATWG standard) and the rules that typed addresses and links share."""

import re
from typing import NamedTuple

from ada_url import join_url

MAX_ADDRESS_LENGTH = 2048
DEFAULT_PORTS = {"https": 443, "http": 80}

# Query parameters that identify the visitor and not the page. Site keys and links are both stored, so a change to
# what either leaves out needs a migration.
_TRACKING = r"utm_\w+|gclid|fbclid|msclkid|srsltid|mc_[ce]id|phpsessid|jsessionid"
TRACKING_IN_SITE_KEYS = re.compile(rf"(?:{_TRACKING}|ref)=", re.IGNORECASE)
TRACKING_IN_LINKS = re.compile(
    rf"(?:{_TRACKING}|_ga|_gl|cfid|cftoken|oscsid|zenid|\w*sess(?:ion)?[_-]?id\w*)="
    r"|(?:s|sid|sess|session)=[\w-]{16,}$",
    re.IGNORECASE,
)

# Splits what ada has normalised. One match is several times faster than asking ada for each part.
_NORMAL_URL = re.compile(r"(https?)://(?:[^/@]*+@)?([a-z0-9_.-]++|\[[0-9a-f:]+\])(?::(\d+))?(/[^?#]*)(?:\?([^#]*))?")
_PAGE = re.compile(r".\.(?:[sxp]?html?|php\d?|aspx?|jspx?|cfm|cgi|pl|do|action|pdf|txt|xml)(?:;.*)?$", re.IGNORECASE)


class UrlParts(NamedTuple):
    """A normalised http(s) URL, without its login and fragment."""

    scheme: str
    host: str  # ASCII and lower case, with no final dot; an IPv6 address is in brackets
    port: int | None  # None for the scheme's default
    path: str
    query: str


def parse_url(url: str, base: str = "about:blank") -> UrlParts | None:
    """Parse a URL as a browser does on the page `base`. Return None unless it is a valid http(s) URL."""
    try:
        match = _NORMAL_URL.match(join_url(base, url))
    except ValueError:
        return None
    if not match:
        return None
    scheme, host, port, path, query = match.groups("")
    return UrlParts(scheme, host.removesuffix(".") or host, int(port) if port else None, path, query)


def query_pairs(query: str, without: re.Pattern[str]) -> list[str]:
    """The `name=value` pairs of a query, except those that match `without`."""
    return [pair for pair in query.split("&") if pair and not without.match(pair)]


def without_www(host: str) -> str:
    return host[4:] if host.startswith("www.") and "." in host[4:] else host


def folder_of(path: str) -> str:
    """The folder that a path names, or that holds the page it names: `/lab/` for `/lab` and `/lab/team.html`."""
    folder, _, last = path.rpartition("/")
    return f"{folder}/" if not last or _PAGE.search(last) else f"{path}/"
