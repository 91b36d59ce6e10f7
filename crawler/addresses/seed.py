"""From an address as people type it to a `Seed`: the site's key and the URLs to try."""

import re
import string
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

from crawler.addresses.parsing import (
    DEFAULT_PORTS,
    MAX_ADDRESS_LENGTH,
    TRACKING_IN_SITE_KEYS,
    UrlParts,
    folder_of,
    parse_url,
    query_pairs,
    without_www,
)
from crawler.addresses.passwords import without_password

MAX_HOST_LENGTH = 253

_SCHEME_OF_PORT = {str(port): scheme for scheme, port in DEFAULT_PORTS.items()}
_OTHER_HTTPS_PORT = 8443
_SHOWN_LENGTH = 80  # of an address in a message
_PADDING = string.whitespace + "\u00a0\u3000\"'<>“”‘’`,;"
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffd]")
# Allows the usual slips: `http:/`, `http//`, `http:\\` and a scheme pasted twice.
_WEB_SCHEME = re.compile(r"(?:(https?)(?::[/\\]*|//))+|//", re.IGNORECASE)
_OTHER_SCHEME = re.compile(r"([a-z][a-z0-9+-]*)://|(mailto|tel|news|javascript|data|file|about):(?!\d{1,5}$)", re.I)
_ANOTHER_ADDRESS = re.compile(r"(?:\s|/[,;])(?:https?://|www\.)", re.IGNORECASE)
# The parts as typed, to show the address without its login and to say which part is wrong.
_TYPED_PARTS = re.compile(
    r"""
    (?: ([^/\\?\#]*) @ )?               # name and password
    ( \[ [^\]/]* \] | [^:/\\?\#]* )     # host
    (?: : ([^/\\?\#]*) )?               # port
    ( [/\\] [^?\#]* )?                  # path
    (?: \? ([^\#]*) )?                  # query
    (?: \# .* )?
    """,
    re.VERBOSE,
)
_DOMAIN_NAME = re.compile(r"[a-z0-9_-]{1,63}+(?:\.[a-z0-9_-]{1,63}+)*+")
_SLASHES = re.compile(r"[/\\]+")
_NEEDS_ESCAPING = re.compile(r"[^\w.~/=&-]", re.ASCII)
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}|%")
_UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~")
_INDEX_PAGE = re.compile(r"(?:index|default)\.", re.IGNORECASE)


class AddressError(ValueError):
    """An address that cannot be crawled. Neither the message nor `address` holds a password."""

    def __init__(self, address: str, reason: str) -> None:
        self.address = _CONTROL.sub("\ufffd", without_password(address.strip(_PADDING)))[:MAX_ADDRESS_LENGTH]
        self.reason = reason
        super().__init__(self.address, reason)

    def __str__(self) -> str:
        shown = self.address if len(self.address) <= _SHOWN_LENGTH else self.address[: _SHOWN_LENGTH - 1] + "…"
        return f"{shown!r} is not a web address: {self.reason}"


@dataclass(frozen=True, slots=True)
class Seed:
    """Where the crawl of one site starts. Only `login` and `url_with_login` hold a password."""

    address: str  # as typed, without its padding and login: for logs, rows and exports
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

    @property
    def url_with_login(self) -> str:
        """The first URL with the login in it, so that a password stays with the scheme and host it was given for."""
        if not self.login:
            return self.url
        name, password = (quote(part, safe="") for part in self.login)
        return self.url.replace("://", f"://{name}:{password}@", 1)


def parse_seed(text: str) -> Seed:
    """Read a typed or listed address, or raise `AddressError` with what is wrong with it."""
    address = _INVISIBLE.sub("", text).strip(_PADDING)
    try:
        return _parse(address)
    except ValueError as error:
        raise AddressError(address, str(error)) from None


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
    typed = _TYPED_PARTS.fullmatch(rest)
    if not typed:
        raise ValueError("there is stray text after its host")
    login, typed_host, typed_port, typed_path, typed_query = typed.groups("")
    if login and not scheme and ":" not in login:
        raise ValueError("it looks like an e-mail address")

    scheme = scheme or _SCHEME_OF_PORT.get(typed_port.lstrip("0"), "")
    _, host, port, path, _ = _checked_url(scheme or "https", typed_host, typed_port, typed_path)
    if not (scheme or port or "." in host or _is_ip(host) or host == "localhost"):
        raise ValueError("it has no domain ending, such as .org")
    query = typed_query and _escaped(typed_query)  # ada would also escape `'`, which stored keys have unescaped
    on_port = f":{port}" if port else ""

    # A password is never sent to a guessed scheme or host.
    schemes, hosts = ([scheme or "https"], [host]) if login else _guesses(scheme, host, port)
    target = f"{on_port}{path}?{query}" if query else on_port + path
    name, _, password = login.partition(":")
    scope = folder_of(path)
    return Seed(
        address=address.removesuffix(rest) + rest[typed.start(2) :],
        key=without_www(host) + on_port + _key_path(scope, path, query),
        attempts=tuple([f"{each}://{name}{target}" for each in schemes for name in hosts]),
        host=host.strip("[]"),
        port=port,
        scope=scope,
        login=(unquote(name), unquote(password)) if login else None,
    )


def _split_scheme(address: str) -> tuple[str, str]:
    if web := _WEB_SCHEME.match(address):
        return (web[1] or "").lower(), address[web.end() :]
    if other := _OTHER_SCHEME.match(address):
        raise ValueError(f"only http and https are crawled, not {(other[1] or other[2]).lower()[:20]}")
    return "", address


def _checked_url(scheme: str, typed_host: str, port: str, typed_path: str) -> UrlParts:
    """Parse the typed parts, or raise `ValueError` with the part that is wrong."""
    is_ipv6 = typed_host.startswith("[")
    host = typed_host if is_ipv6 else _ascii_host(typed_host)
    path = _escaped(_SLASHES.sub("/", typed_path)) if len(typed_path) > 1 else "/"
    url = parse_url(f"{scheme}://{host}:{port}{path}")
    host_alone = url or parse_url(f"{scheme}://{host}:/")
    if is_ipv6 and not host_alone:
        raise ValueError("its brackets do not hold an IPv6 address")
    # The parser reads `127.1` and `0x7f000001` as IP addresses too; only the plain form is accepted.
    if not is_ipv6 and not (host_alone and host_alone.host == host):
        raise ValueError("its host is neither a domain name nor an IP address")
    if not url or url.port == 0:
        raise ValueError("its port is not a number from 1 to 65535")
    return url


def _ascii_host(typed: str) -> str:
    """The host in lower-case ASCII, if DNS allows it. A browser accepts more, so that prose could pass for a host."""
    if len(typed) <= MAX_HOST_LENGTH and _DOMAIN_NAME.fullmatch(typed):  # as nearly all are
        return typed
    if any(map(str.isspace, typed)):
        raise ValueError("it has a space in it; give the address alone")
    host = unquote(typed)
    host = (host.lower() if host.isascii() else _punycode(host)).removesuffix(".")
    if not host:
        raise ValueError("it has no host")
    if len(host) > MAX_HOST_LENGTH or not _DOMAIN_NAME.fullmatch(host):
        raise ValueError("its host is not a valid domain name")
    return host


def _punycode(host: str) -> str:
    """Encode by IDNA 2008, which, unlike ada, refuses symbols and punctuation."""
    import idna  # its tables are slow to load, and most lists never need them

    try:
        labels = idna.uts46_remap(host, std3_rules=False).split(".")
        return ".".join(label if label.isascii() else idna.alabel(label).decode() for label in labels)
    except UnicodeError:
        raise ValueError("its host is not a valid international domain name") from None


def _is_ip(host: str) -> bool:
    """Whether a parsed host is an IP address. No domain name ends in a number."""
    return host.startswith("[") or host.rpartition(".")[2].isdigit()


def _escaped(text: str) -> str:
    """Percent-encode as RFC 3986 normalises, which ada does not: `%7e` becomes `~`, and `%c3` becomes `%C3`."""
    if not _NEEDS_ESCAPING.search(text):
        return text
    return _ESCAPE.sub(_normal_escape, quote(text, safe="%/:@!$&'()*+,;=?[]"))


def _normal_escape(escape: re.Match[str]) -> str:
    character = unquote(escape[0])
    return character if character in _UNRESERVED else "%25" if character == "%" else escape[0].upper()


def _key_path(folder: str, path: str, query: str) -> str:
    """The end of a site key: the path's folder, or the page and query if there is one, as in `/profile.php?id=7`."""
    if not (query and (pairs := query_pairs(query, without=TRACKING_IN_SITE_KEYS))):
        return folder.rstrip("/")
    page = path[len(folder) :]
    return f"{folder}{'' if _INDEX_PAGE.match(page) else page}?{'&'.join(sorted(pairs))}"


def _guesses(scheme: str, host: str, port: int | None) -> tuple[list[str], list[str]]:
    """The schemes and hosts to try for an address, each in order. `scheme` is empty if none was typed."""
    is_ip = _is_ip(host)
    hosts = [host]
    if "." in host and not is_ip:
        bare = without_www(host)
        hosts.append(f"www.{host}" if bare == host else bare)
    if scheme and (port or len(hosts) == 1):
        return [scheme], [host]
    if scheme:  # a site in an old list may since have dropped plain http, or one of its two names
        return ["http", "https"] if scheme == "http" else ["https"], hosts
    # A local server on a port of its own nearly always speaks plain http, and may leave a TLS handshake hanging.
    is_plain = (is_ip or host == "localhost") and port not in (None, _OTHER_HTTPS_PORT)
    return ["http", "https"] if is_plain else ["https", "http"], hosts
