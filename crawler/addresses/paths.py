"""The path and query of an address, in one spelling."""

import re
import string
from urllib.parse import quote, unquote

_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}|%")
_UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~")
_PAGE = re.compile(r".\.(?:[sxp]?html?|php\d?|aspx?|jspx?|cfm|cgi|pl|do|action|pdf|txt|xml)(?:;.*)?$", re.IGNORECASE)
_INDEX_PAGE = re.compile(r"(?:index|default)\.", re.IGNORECASE)
_TRACKING = re.compile(r"utm_\w+=|(?:gclid|fbclid|msclkid|srsltid|mc_[ce]id|ref|phpsessid|jsessionid)=", re.IGNORECASE)


def folder_of(path: str) -> str:
    """The folder that a path names, or that holds the page it names: `/lab/` for `/lab` and `/lab/team.html`."""
    folder, _, last = path.rpartition("/")
    return f"{folder}/" if not last or _PAGE.search(last) else f"{path}/"


def resolved_path(typed: str) -> str:
    """The path with `.`, `..` and doubled slashes resolved."""
    segments = escaped(typed.replace("\\", "/")).split("/")
    kept: list[str] = []
    for segment in segments:
        if segment == "..":
            del kept[-1:]
        elif segment not in ("", "."):
            kept.append(segment)
    return "/" + "/".join([*kept, ""] if segments[-1] in ("", ".", "..") else kept)


def escaped(text: str) -> str:
    """Percent-encode in the one way of RFC 3986, so that `%7e` equals `~` and `é` equals `%C3%A9`."""

    def normal(escape: re.Match[str]) -> str:
        character = unquote(escape[0])
        return character if character in _UNRESERVED else "%25" if character == "%" else escape[0].upper()

    return _ESCAPE.sub(normal, quote(text, safe="%/:@!$&'()*+,;=?[]")) if text else ""


def key_path(path: str, query: str) -> str:
    """A site is its folder, unless a query picks it out, as in `/profile.php?id=7`."""
    folder = folder_of(path)
    telling = sorted(pair for pair in query.split("&") if pair and not _TRACKING.match(pair))
    if not telling:
        return folder.rstrip("/")
    page = path[len(folder) :]
    return f"{folder}{'' if _INDEX_PAGE.match(page) else page}?{'&'.join(telling)}"
