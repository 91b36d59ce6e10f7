"""Host names are looked up once and checked, and Scrapy then dials only the addresses that were checked.

A second look-up at the time of connecting would let a name server answer differently (DNS rebinding).
"""

import asyncio
import socket
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import Any
from weakref import WeakValueDictionary

from ada_url import idna
from twisted.internet.address import IPv4Address, IPv6Address
from twisted.internet.interfaces import IHostnameResolver
from zope.interface import implementer

from crawler.fetching.private_addresses import is_ip, is_public

LOOKUP_SECONDS = 20


class Host:
    """A host name with its addresses. It can be dialled for as long as someone holds it."""

    def __init__(self, host: str) -> None:
        self.addresses: list[str] = []
        self.is_private = host.rpartition(".")[2] == "localhost"
        self.found = asyncio.create_task(self._find(host))

    async def _find(self, host: str) -> None:
        addresses = [host] if is_ip(host) else await _look_up(host)
        public = [address for address in addresses if is_public(address)]
        self.addresses = public or addresses
        self.is_private |= bool(addresses and not public)


_held: WeakValueDictionary[str, Host] = WeakValueDictionary()


async def find(host: str) -> Host:
    name = _held.get(host) or _held.setdefault(host, Host(host))
    await asyncio.shield(name.found)
    return name


async def _look_up(host: str) -> list[str]:
    # A daemon thread for each look-up: dead name servers can neither fill a pool nor hold up the exit.
    answer: Future[list[str]] = Future()
    answer.set_running_or_notify_cancel()
    threading.Thread(target=lambda: answer.set_result(_ask_the_system(host)), daemon=True).start()
    with suppress(TimeoutError):
        return await asyncio.wait_for(asyncio.wrap_future(answer), LOOKUP_SECONDS)
    return []


def _ask_the_system(host: str, tries: int = 3) -> list[str]:
    try:
        return list(dict.fromkeys(str(info[4][0]) for info in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)))
    except (OSError, UnicodeError) as error:
        may_pass = isinstance(error, socket.gaierror) and error.errno == socket.EAI_AGAIN
        return _ask_the_system(host, tries - 1) if may_pass and tries > 1 else []


@implementer(IHostnameResolver)
class CheckedResolver:
    """Twisted's resolver for a crawl. It knows no name but those that `find` has looked up."""

    def resolveHostName(
        self,
        resolutionReceiver: Any,
        hostName: str,
        portNumber: int = 0,
        addressTypes: Sequence[type] | None = None,
        transportSemantics: str = "TCP",
    ) -> Any:
        name = _held.get(hostName if hostName.isascii() else idna.encode(hostName).decode())
        resolutionReceiver.resolutionBegan(self)
        for address in name.addresses if name else ():
            family = IPv6Address if ":" in address else IPv4Address
            resolutionReceiver.addressResolved(family("TCP", address, portNumber))
        resolutionReceiver.resolutionComplete()
        return self
