"""Which proxy a request goes through: that of `--proxy`, else that of the environment."""

import re
from base64 import b64encode
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.request import getproxies, proxy_bypass

from crawler.addresses import AddressError, Seed, parse_seed
from crawler.fetching.private_addresses import host_and_port
from crawler.options import OptionError

_PROXY = re.compile(r"(https?://)?(?:[^/?#]*@)?[^/?#@]+(?:/[^@]*)?", re.IGNORECASE)
_LOCAL_NAME = re.compile(r"[^.]+|.*\.(?:local|localdomain|internal|lan|home\.arpa)")


def environment_proxies() -> dict[str, Seed]:
    """The proxy for each scheme that has one. Raises `OptionError` if one cannot be used."""
    named = getproxies()
    if named.get("no") == "*":
        return {}
    # Scrapy ignores all_proxy, which would send the requests of someone who relies on it straight out.
    sources = {scheme: scheme if scheme in named else "all" for scheme in ("http", "https")}
    return {scheme: _parse(f"{key}_proxy", named[key]) for scheme, key in sources.items() if key in named}


def environment_proxy_for(url: str, addresses: list[str]) -> Seed | None:
    """The proxy for a URL that has no private address, if it has one. Raises `OptionError`."""
    host, port = host_and_port(url)
    # A name such as `intranet` is private even if it is unknown here, and the proxy might know it.
    if (not addresses and _LOCAL_NAME.fullmatch(host)) or proxy_bypass(f"{host}:{port}"):
        return None
    return environment_proxies().get(url.partition(":")[0])


class Proxy(NamedTuple):
    url: str
    authorization: bytes | None  # the header


def proxy_of(request: Any) -> Proxy | None:
    """The proxy of a request that has passed the proxy middleware."""
    url = request.meta.get("proxy")
    return Proxy(url, request.headers.get("Proxy-Authorization")) if url else None


def basic_credentials(name: str, password: str, encoding: str = "latin-1") -> bytes:
    """For `Proxy-Authorization`. What Scrapy's usual encoding cannot spell is sent as UTF-8."""
    login = f"{name}:{password}"
    with suppress(UnicodeEncodeError):
        return b64encode(login.encode(encoding))
    return b64encode(login.encode())


def _parse(variable: str, value: str) -> Seed:
    value = value.strip()
    if (found := _PROXY.fullmatch(value)) and (found[1] or "://" not in value):
        with suppress(AddressError):
            return parse_seed(value if found[1] else f"http://{value}")
    # No part of the value is shown: in a malformed one, any part may be the password.
    fault = "names a SOCKS proxy, which cannot be used" if value.lower().startswith("socks") else "is malformed"
    raise OptionError(
        f"{variable} {fault}; set it to an HTTP proxy such as http://host:3128, unset it, or give --proxy"
    )
