"""From typed text to the place where a crawl starts."""

import re
import string
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

from crawler.addresses.hosts import read_host, read_port, without_www, www_twin
from crawler.addresses.passwords import without_password
from crawler.addresses.paths import escaped, folder_of, key_path, resolved_path

MAX_ADDRESS_LENGTH = 2048
DEFAULT_PORTS = {"https": 443, "http": 80}

_OTHER_HTTPS_PORT = 8443
_SHOWN_LENGTH = 80  # of an address in a message
_PADDING = string.whitespace + "\u00a0\u3000\"'<>“”‘’`,;"
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffd]")
# Allows the usual slips: `http:/`, `http//`, `http:\\` and a scheme pasted twice.
_WEB_SCHEME = re.compile(r"(?:(https?)(?::[/\\]*|//))+|//", re.IGNORECASE)
_OTHER_SCHEME = re.compile(r"([a-z][a-z0-9+-]*)://|(mailto|tel|news|javascript|data|file|about):(?!\d{1,5}$)", re.I)
_PARTS = re.compile(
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
_ANOTHER_ADDRESS = re.compile(r"(?:\s|/[,;])(?:https?://|www\.)", re.IGNORECASE)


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

    @property
    def url_with_login(self) -> str:
        """A password is only ever kept with the scheme and host that it was given for."""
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
    parts = _PARTS.fullmatch(rest)
    if not parts:
        raise ValueError("there is stray text after its host")
    userinfo, typed_host, typed_port, typed_path, query = parts.groups("")
    if userinfo and not scheme and ":" not in userinfo:
        raise ValueError("it looks like an e-mail address")

    host, is_ip = read_host(typed_host)
    port = read_port(typed_port)
    if not (scheme or port or is_ip or "." in host or host == "localhost"):
        raise ValueError("it has no domain ending, such as .org")
    scheme = scheme or {443: "https", 80: "http"}.get(port or 0, "")
    if port == DEFAULT_PORTS.get(scheme):
        port = None
    path, query = resolved_path(typed_path), escaped(query)
    on_port = f":{port}" if port else ""

    # A password is never offered to a guess.
    schemes, hosts = ([scheme or "https"], [host]) if userinfo else _guesses(scheme, host, is_ip, port)
    target = f"{on_port}{path}?{query}" if query else on_port + path
    name, _, password = userinfo.partition(":")
    return Seed(
        address=address.removesuffix(rest) + rest[parts.start(2) :],
        key=without_www(host) + on_port + key_path(path, query),
        attempts=tuple(f"{each}://{name}{target}" for each in schemes for name in hosts),
        host=host.strip("[]"),
        port=port,
        scope=folder_of(path),
        login=(unquote(name), unquote(password)) if userinfo else None,
    )


def _guesses(scheme: str, host: str, is_ip: bool, port: int | None) -> tuple[list[str], list[str]]:
    """The schemes and hosts to try for an address, each in order."""
    has_twin = "." in host and not is_ip
    hosts = [host, www_twin(host)] if has_twin else [host]
    if scheme and (port or not has_twin):
        return [scheme], [host]
    if scheme:  # a site in an old list may since have dropped plain http, or one of its two names
        return ["http", "https"] if scheme == "http" else ["https"], hosts
    # A local server on a port of its own is nearly always plain, and may leave a TLS handshake hanging.
    is_plain = (is_ip or host == "localhost") and port not in (None, _OTHER_HTTPS_PORT)
    return ["http", "https"] if is_plain else ["https", "http"], hosts


def _split_scheme(address: str) -> tuple[str, str]:
    if web := _WEB_SCHEME.match(address):
        return (web[1] or "").lower(), address[web.end() :]
    if other := _OTHER_SCHEME.match(address):
        raise ValueError(f"only http and https are crawled, not {(other[1] or other[2]).lower()[:20]}")
    return "", address
