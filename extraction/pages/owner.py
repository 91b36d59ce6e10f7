"""What a page's schema.org data, in JSON-LD, says of the site's owner."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from html import unescape
from typing import Any

from extraction.pages.attributes import MAX_FIELD_CHARS
from extraction.pages.page import Page
from extraction.text.clean import clean_text

MAX_ENTRIES = 200  # of names, and of facts

_GENERIC_TYPES = frozenset({"Organization", "LocalBusiness", "Corporation", "WebSite", "Person", "Place", "Thing"})
_OWNER_TYPE = re.compile(
    r"Organization|Business|Corporation|WebSite|NGO|Store|Shop|Restaurant|Hotel|Museum|Church|School|University|"
    r"Library|Agency|Agent|Contractor|Clinic|Dentist|Attorney|Club|(?:Legal|Financial|Professional|Accounting)Service"
)
# schema.org has hundreds of kinds of business. Whatever has contact details and is none of these is one.
_CONTACT_KEYS = ("address", "telephone", "openingHours", "openingHoursSpecification")
_OTHER_TYPE = re.compile(r"Person|Place$|Event|ContactPoint|PostalAddress")
_OWNER_KEYS = ("@graph", "publisher", "provider", "isPartOf")
_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_DATA_START = re.compile(r"\{|(?<!CDATA)\[\s*\{")  # publishers wrap it in comments and CDATA sections
_TAG = re.compile(r"</?[a-z][^<>]*>")
_DECODER = json.JSONDecoder(strict=False)


def read_linked_data(page: Page, source: str) -> None:
    """Take the owner's names and facts from a script. A broken script is passed over."""
    if not (start := _DATA_START.search(source)):
        return
    try:
        owners = list(_owners(_DECODER.raw_decode(source, start.start())[0]))
    except (ValueError, RecursionError):
        return
    for owner, types in owners:
        for key in ("name", "legalName", "alternateName"):
            for name in _strings(owner.get(key)):
                add_entry(page.owner_names, name)
        trades = [_trade(name) for name in types if name not in _GENERIC_TYPES]
        addresses = [address for address in _as_list(owner.get("address")) if isinstance(address, dict)]
        towns = [town for address in addresses for town in _strings(address.get("addressLocality"))]
        for fact in (*trades, *_strings(owner.get("description")), *towns):
            add_entry(page.owner_facts, fact)


def add_entry(entries: list[str], entry: str) -> None:
    if entry and len(entries) < MAX_ENTRIES and entry not in entries:
        entries.append(entry)


def _owners(data: Any) -> Iterator[tuple[dict[str, Any], list[str]]]:
    for thing in _as_list(data):
        if not isinstance(thing, dict):
            continue
        types = [name.replace(":", "/").rpartition("/")[2] for name in _strings(thing.get("@type"))]
        has_contact = any(key in thing for key in _CONTACT_KEYS)
        if any(_OWNER_TYPE.search(name) or (has_contact and not _OTHER_TYPE.search(name)) for name in types):
            yield thing, types
        for key in _OWNER_KEYS:
            if key in thing:
                yield from _owners(thing[key])


@lru_cache(maxsize=256)
def _trade(type_name: str) -> str:
    """Turn "AutoRepair" into "auto repair"."""
    return type_name if type_name.isupper() else _CAPITAL.sub(" ", type_name).lower()


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _strings(value: Any) -> list[str]:
    """A value's texts, without the HTML that many hold."""
    items = [item.get("@value") if isinstance(item, dict) else item for item in _as_list(value)]
    return [clean_text(_TAG.sub(" ", unescape(item[:MAX_FIELD_CHARS]))) for item in items if isinstance(item, str)]
