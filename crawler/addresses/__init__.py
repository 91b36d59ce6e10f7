"""Web addresses: how they are parsed, which site a typed one names, and where to look for that site."""

from crawler.addresses.parsing import DEFAULT_PORTS, MAX_ADDRESS_LENGTH, folder_of, without_www
from crawler.addresses.passwords import without_password
from crawler.addresses.seed import AddressError, Seed, parse_seed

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
