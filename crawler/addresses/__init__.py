"""Addresses as people type them: which site each one names, and where to look for it."""

from crawler.addresses.hosts import without_www
from crawler.addresses.passwords import without_password
from crawler.addresses.paths import folder_of
from crawler.addresses.seed import DEFAULT_PORTS, MAX_ADDRESS_LENGTH, AddressError, Seed, parse_seed

__all__ = [
    "DEFAULT_PORTS",
    "MAX_ADDRESS_LENGTH",
    "AddressError",
    "Seed",
    "folder_of",
    "parse_seed",
    "without_password",
    "without_www",
]
