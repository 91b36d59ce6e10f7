"""The host and port of an address. A wrong one raises `ValueError`, with the reason."""

import ipaddress
import re
from urllib.parse import unquote

MAX_HOST_LENGTH = 253
MAX_PORT = 65535

_LABEL = re.compile(r"[a-z0-9_-]{1,63}")
_NUMBER = re.compile(r"\d+|0x[0-9a-f]*")


def without_www(host: str) -> str:
    """The name that a host shares with its `www` twin."""
    return host[4:] if host.startswith("www.") and "." in host[4:] else host


def www_twin(host: str) -> str:
    bare = without_www(host)
    return f"www.{host}" if bare == host else bare


def read_host(typed: str) -> tuple[str, bool]:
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
    if len(host) > MAX_HOST_LENGTH or not all(map(_LABEL.fullmatch, labels)):
        raise ValueError("its host is not a valid domain name")
    if not _NUMBER.fullmatch(labels[-1]):
        return host, False
    # Resolvers read `127.1` and `0x7f000001` as IP addresses too; only the plain form is let through.
    try:
        return str(ipaddress.IPv4Address(host)), True
    except ValueError:
        raise ValueError("its host is neither a domain name nor an IP address") from None


def read_port(typed: str) -> int | None:
    if not typed:
        return None
    if not (typed.isascii() and typed.isdigit() and 0 < int(typed) <= MAX_PORT):
        raise ValueError(f"its port is not a number from 1 to {MAX_PORT}")
    return int(typed)


def _idna(host: str) -> str:
    import idna  # its tables are slow to load, and most lists never need them

    try:
        labels = idna.uts46_remap(host, std3_rules=False).split(".")
        return ".".join(label if label.isascii() else idna.alabel(label).decode() for label in labels)
    except UnicodeError:
        raise ValueError("its host is not a valid international domain name") from None
