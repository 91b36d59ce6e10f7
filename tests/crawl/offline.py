"""Runs `sitegist` or `scrapy` with a stub resolver, so that a test never asks a real name server.

Names under `.test` lead to the loopback address, except `www.missing.test` and those that start with `missing.`.
"""

import socket
import sys
from importlib.metadata import entry_points

system_lookup = socket.getaddrinfo


def stub_lookup(host, *arguments, **keywords):
    is_missing = host.startswith(("missing.", "www.missing.test"))
    if is_missing or not (host.endswith(".test") or host in ("localhost", "127.0.0.1")):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
    return system_lookup("127.0.0.1", *arguments, **keywords)


if __name__ == "__main__":
    socket.getaddrinfo = stub_lookup
    del sys.argv[0]
    sys.exit(entry_points(group="console_scripts")[sys.argv[0]].load()())
