"""Look up the names of towns, regions and countries. `training/places.py` builds the data."""

import re
import unicodedata
import zlib
from bisect import bisect_left
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

import msgspec
import numpy as np

from extraction.models import MODELS

PLACES_FILE, COUNTRIES_FILE = MODELS / "places.npz", MODELS / "countries.json"
STEPS_PER_UNIT = 2  # sizes and commonness are stored in halves

_ACCENTS = re.compile("[\u0300-\u036f]")
_WORDS = re.compile(r"[^\W_]+")
_SHORT_FORMS = {"saint": "st", "sankt": "st", "sint": "st", "sainte": "ste", "mount": "mt", "fort": "ft"}


class Kind(IntEnum):
    TOWN = 0
    REGION = 1  # a state, province or county
    COUNTRY = 2


class Location(NamedTuple):
    kind: Kind
    country: str
    size: float  # the logarithm of a town's population, to base 10
    commonness: float  # by how many powers of ten the name is commoner in text than a town of this size explains


class Country(msgspec.Struct, frozen=True):
    postcode: str  # a regular expression, or "" if it has no postcodes
    postcode_first: bool  # whether the postcode comes before the town
    region_codes: list[str]  # as in "Solon, OH"
    languages: dict[str, float]  # its share of each language's speakers, where the language is in wide use


@cache
def countries() -> dict[str, Country]:
    """Every country, by its ISO 3166 code."""
    return msgspec.json.decode(COUNTRIES_FILE.read_bytes(), type=dict[str, Country])


def fold(name: str) -> str:
    """A name without its case, accents and punctuation."""
    if not name.isascii():
        name = _ACCENTS.sub("", unicodedata.normalize("NFKD", name))
    return " ".join([_SHORT_FORMS.get(word, word) for word in _WORDS.findall(name.casefold())])


def key_of(folded: str) -> int:
    return zlib.crc32(folded.encode())


@lru_cache(maxsize=1 << 14)
def locations(name: str) -> tuple[Location, ...]:
    """The places that have this name: at most one of each kind in a country."""
    keys, country_numbers, details, codes = _table()
    key = key_of(fold(name))
    row, found = bisect_left(keys, key), []
    while row < len(keys) and keys[row] == key:
        kind, size, commonness = details[row] >> 8, details[row] >> 4 & 15, details[row] & 15
        country = codes[country_numbers[row]]
        found.append(Location(Kind(kind), country, size / STEPS_PER_UNIT, commonness / STEPS_PER_UNIT))
        row += 1
    return tuple(found)


def location_in(country: str, name: str, kind: Kind = Kind.TOWN) -> Location | None:
    return next((each for each in locations(name) if each.country == country and each.kind is kind), None)


@cache
def _table() -> tuple[memoryview, memoryview, memoryview, list[str]]:
    """Columns in the order of their keys. The file has the steps between keys, byte by byte, which compress well."""
    with np.load(PLACES_FILE) as arrays:
        keys = np.ascontiguousarray(arrays["key_steps"].T).view("<u4").cumsum(dtype=np.uint32)
        return keys.data, arrays["countries"].data, arrays["details"].data, list(countries())
