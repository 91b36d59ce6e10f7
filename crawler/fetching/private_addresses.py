"""Which IP addresses are off limits unless the user asks for them."""

from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from crawler.addresses import DEFAULT_PORTS, Seed
from crawler.limits import MAX_CONNECTIONS

_LOCALHOST = ("localhost", "127.0.0.1", "::1")
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
_PROTOCOL_ASSIGNMENTS = ip_network("192.0.0.0/24")  # only partly private before Python 3.12.4


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        wrapped = IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        if wrapped is None:
            return ip in _GLOBAL_UNICAST and ip.is_global
        ip = wrapped
    return ip.is_global and not ip.is_multicast and ip not in _PROTOCOL_ASSIGNMENTS


def is_ip(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def host_and_port(url: str) -> tuple[str, int]:
    return _host_and_port("/".join(url.split("/", 3)[:3]))


@lru_cache(MAX_CONNECTIONS)
def _host_and_port(origin: str) -> tuple[str, int]:
    parts = urlsplit(origin)
    return parts.hostname or "", parts.port or DEFAULT_PORTS[parts.scheme]


def permits_for(typed: Seed) -> frozenset[tuple[str, int]]:
    """The private hosts and ports that a user means by typing this target. A name other than localhost gives none."""
    if typed.host != "localhost" and not is_ip(typed.host):
        return frozenset()
    hosts = _LOCALHOST if typed.host == "localhost" else (typed.host,)
    return frozenset((host, host_and_port(url)[1]) for host in hosts for url in typed.attempts)
