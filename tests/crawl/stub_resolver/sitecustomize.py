"""A stub resolver, so that a test never asks a real name server. Python loads it if this folder is on PYTHONPATH.

Names under `.test` lead to the loopback address, except `www.missing.test` and those that start with `missing.`.
"""

import socket
from importlib import import_module
from importlib.util import find_spec

system_lookup = socket.getaddrinfo


def stub_lookup(host, *arguments, **keywords):
    is_missing = host.startswith(("missing.", "www.missing.test"))
    if is_missing or not (host.endswith(".test") or host in ("localhost", "127.0.0.1")):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
    return system_lookup("127.0.0.1", *arguments, **keywords)


socket.getaddrinfo = stub_lookup

if find_spec("on_start"):  # a test's own code for every process
    import_module("on_start")
