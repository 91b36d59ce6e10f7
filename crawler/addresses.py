"""Addresses as people type them: which site each one names, and where to look for it."""

import ipaddress
import re
import string
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

MAX_ADDRESS_LENGTH = 2048
DEFAULT_PORTS = {"https": 443, "http": 80}

_PADDING = string.whitespace + "\u00a0\u3000\"'<>“”‘’`,;"
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffd]")
# Allows the usual slips: `http:/`, `http//`, `http:\\` and a scheme pasted twice.
_WEB_SCHEME = re.compile(r"(?:(https?)(?::[/\\]*|//))+|//", re.IGNORECASE)
_OTHER_SCHEME = re.compile(r"([a-z][a-z0-9+-]*)://|(mailto|tel|news|javascript|data|file|about):(?!\d{1,5}$)", re.I)
_PARTS = re.compile(r"(?:([^/\\?#]*)@)?(\[[^\]/]*\]|[^:/\\?#]*)(?::([^/\\?#]*))?([/\\][^?#]*)?(?:\?([^#]*))?(?:#.*)?")
_LABEL = re.compile(r"[a-z0-9_-]{1,63}")
_NUMBER = re.compile(r"\d+|0x[0-9a-f]*")
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}|%")
_UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~")
_PAGE = re.compile(r".\.(?:[sxp]?html?|php\d?|aspx?|jspx?|cfm|cgi|pl|do|action|pdf|txt|xml)(?:;.*)?$", re.IGNORECASE)
_INDEX_PAGE = re.compile(r"(?:index|default)\.", re.IGNORECASE)
_TRACKING = re.compile(r"utm_\w+=|(?:gclid|fbclid|msclkid|srsltid|mc_[ce]id|ref|phpsessid|jsessionid)=", re.IGNORECASE)
_ANOTHER_ADDRESS = re.compile(r"(?:\s|/[,;])(?:https?://|www\.)", re.IGNORECASE)
# A name and password, also where the password holds a `/`, `?` or `#` that should have been escaped.
_LOGIN = r"(?:[^/?#:@\s\[]*+:(?!\d+[,.)]?[/?#\s]|[/\s])[^@\n]{0,2048}+@|[^/?#@\s]{0,2048}+@)(?:[^/?#@\s]*@)*"
_LOGIN_AFTER_SCHEME = re.compile(rf"(://|\bhttps?(?::[/\\]*+|//)|^//)(?!https?:/){_LOGIN}", re.IGNORECASE)
_LOGIN_AT_START = re.compile(r"^(?!mailto:)[^/?#:@\s]*:(?!\d*[/?#]|\s)[^@\n]*@(?:\S*@)?", re.IGNORECASE)


class AddressError(ValueError):
    """An address that cannot be crawled. Neither the message nor `address` holds a password."""

    def __init__(self, address: str, reason: str) -> None:
        self.address = _CONTROL.sub("\ufffd", without_password(address.strip(_PADDING)))[:MAX_ADDRESS_LENGTH]
        self.reason = reason
        super().__init__(self.address, reason)

    def __str__(self) -> str:
        shown = self.address if len(self.address) <= 80 else self.address[:79] + "…"
        return f"{shown!r} is not a web address: {self.reason}"


@dataclass(frozen=True, slots=True)
class Seed:
    """Where the crawl of one site starts. Only `login` ever holds a password."""

    address: str  # as typed, less its padding and login: for logs, rows and exports
    key: str  # equal for all addresses of one site: `example.org`, `example.org:8080/lab`
    attempts: tuple[str, ...]  # whole ASCII URLs, to be tried in order
    host: str  # ASCII and lower case; an IPv6 address has no brackets
    port: int | None  # None for the scheme's default
    scope: str  # the folder that holds the site; starts and ends with a slash
    login: tuple[str, str] | None = field(default=None, repr=False)

    @property
    def url(self) -> str:
        """The first URL to try."""
        return self.attempts[0]


def parse_seed(text: str) -> Seed:
    """Read a typed or listed address, or raise `AddressError` with what is wrong with it."""
    address = _INVISIBLE.sub("", text).strip(_PADDING)
    try:
        return _parse(address)
    except ValueError as error:
        raise AddressError(address, str(error)) from None


def without_password(text: str) -> str:
    """Remove the name and password from an address, even a broken one, or from the URLs in a longer text."""
    if "@" not in text:
        return text
    return _LOGIN_AT_START.sub("", _LOGIN_AFTER_SCHEME.sub(r"\1", text))


def without_www(host: str) -> str:
    """The name that a host shares with its `www` twin."""
    return host[4:] if host.startswith("www.") and "." in host[4:] else host


def folder_of(path: str) -> str:
    """The folder that a path names, or that holds the page it names: `/lab/` for `/lab` and `/lab/team.html`."""
    folder, _, last = path.rpartition("/")
    return f"{folder}/" if not last or _PAGE.search(last) else f"{path}/"


def _parse(address: str) -> Seed:
    if not address:
        raise ValueError("it is empty")
    if len(address) > MAX_ADDRESS_LENGTH:
        raise ValueError(f"it is longer than {MAX_ADDRESS_LENGTH:,} characters")
    if _CONTROL.search(address):
        raise ValueError("it holds a control character, or text that is not UTF-8")
    scheme, rest = _split_scheme(address)
    if scheme and _ANOTHER_ADDRESS.search(rest):
        raise ValueError("it holds several addresses; give each a row of its own")
    parts = _PARTS.fullmatch(rest)
    if not parts:
        raise ValueError("there is stray text after its host")
    userinfo, typed_host, typed_port, typed_path, query = parts.groups("")
    if userinfo and not scheme and ":" not in userinfo:
        raise ValueError("it looks like an e-mail address")

    host, is_ip = _host(typed_host)
    port = _port(typed_port)
    if not (scheme or port or is_ip or "." in host or host == "localhost"):
        raise ValueError("it has no domain ending, such as .org")
    scheme = scheme or {443: "https", 80: "http"}.get(port or 0, "")
    if port == DEFAULT_PORTS.get(scheme):
        port = None
    path, query = _path(typed_path), _escaped(query)
    on_port = f":{port}" if port else ""

    # A typed scheme is taken at its word, and a password is never offered to a guess.
    as_typed = bool(scheme or userinfo)
    schemes = [scheme or "https"] if as_typed else list(DEFAULT_PORTS)
    if (is_ip or host == "localhost") and port not in (None, 8443):
        schemes.sort()  # such a server is nearly always plain, and may leave a TLS handshake hanging
    hosts = [host] if as_typed or is_ip or "." not in host else [host, _www_twin(host)]
    target = f"{on_port}{path}?{query}" if query else on_port + path
    name, _, password = userinfo.partition(":")
    return Seed(
        address=address.removesuffix(rest) + rest[parts.start(2) :],
        key=without_www(host) + on_port + _key_path(path, query),
        attempts=tuple(f"{each}://{name}{target}" for each in schemes for name in hosts),
        host=host.strip("[]"),
        port=port,
        scope=folder_of(path),
        login=(unquote(name), unquote(password)) if userinfo else None,
    )


def _split_scheme(address: str) -> tuple[str, str]:
    if web := _WEB_SCHEME.match(address):
        return (web[1] or "").lower(), address[web.end() :]
    if other := _OTHER_SCHEME.match(address):
        raise ValueError(f"only http and https are crawled, not {(other[1] or other[2]).lower()[:20]}")
    return "", address


def _host(typed: str) -> tuple[str, bool]:
    """The host as a URL spells it, and whether it is an IP address."""
    if typed.startswith("["):
        try:
            ip = ipaddress.IPv6Address(typed[1:-1] if typed.endswith("]") and "%" not in typed else "")
        except ValueError:
            raise ValueError("its brackets do not hold an IPv6 address") from None
        return f"[{ip.compressed}]", True
    if any(map(str.isspace, typed)):
        raise ValueError("its host has a space in it")
    host = unquote(typed)
    host = (host.lower() if host.isascii() else _idna(host)).removesuffix(".")
    if not host:
        raise ValueError("it has no host")
    labels = host.split(".")
    if len(host) > 253 or not all(map(_LABEL.fullmatch, labels)):
        raise ValueError("its host is not a valid domain name")
    if not _NUMBER.fullmatch(labels[-1]):
        return host, False
    # Resolvers read `127.1` and `0x7f000001` as IP addresses too; only the plain form is let through.
    try:
        return str(ipaddress.IPv4Address(host)), True
    except ValueError:
        raise ValueError("its host is neither a domain name nor an IP address") from None


def _idna(host: str) -> str:
    import idna  # its tables are slow to load, and most lists never need them

    try:
        labels = idna.uts46_remap(host, std3_rules=False).split(".")
        return ".".join(label if label.isascii() else idna.alabel(label).decode() for label in labels)
    except UnicodeError:
        raise ValueError("its host is not a valid international domain name") from None


def _port(typed: str) -> int | None:
    if not typed:
        return None
    if not (typed.isascii() and typed.isdigit() and 0 < int(typed) < 65536):
        raise ValueError("its port is not a number from 1 to 65535")
    return int(typed)


def _www_twin(host: str) -> str:
    bare = without_www(host)
    return f"www.{host}" if bare == host else bare


def _path(typed: str) -> str:
    """The path with `.`, `..` and doubled slashes resolved."""
    segments = _escaped(typed.replace("\\", "/")).split("/")
    kept: list[str] = []
    for segment in segments:
        if segment == "..":
            del kept[-1:]
        elif segment not in ("", "."):
            kept.append(segment)
    return "/" + "/".join([*kept, ""] if segments[-1] in ("", ".", "..") else kept)


def _escaped(text: str) -> str:
    """Percent-encode in the one way of RFC 3986, so that `%7e` equals `~` and `é` equals `%C3%A9`."""

    def normal(escape: re.Match[str]) -> str:
        character = unquote(escape[0])
        return character if character in _UNRESERVED else "%25" if character == "%" else escape[0].upper()

    return _ESCAPE.sub(normal, quote(text, safe="%/:@!$&'()*+,;=?[]")) if text else ""


def _key_path(path: str, query: str) -> str:
    """A site is its folder, unless a query picks it out, as in `/profile.php?id=7`."""
    folder = folder_of(path)
    telling = sorted(pair for pair in query.split("&") if pair and not _TRACKING.match(pair))
    if not telling:
        return folder.rstrip("/")
    page = path[len(folder) :]
    return f"{folder}{'' if _INDEX_PAGE.match(page) else page}?{'&'.join(telling)}"
