"""What a page declares about itself and its owner: meta and link tags, and schema.org data."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from html import unescape
from typing import Any

from extraction.pages.clean import clean_address, clean_text
from extraction.pages.page import Page

MAX_FIELD_CHARS = 2000
MAX_ROBOTS_CHARS = 200
MAX_REFRESH_SECONDS = 60  # a later one ends an idle session or renews the page; it is no redirect
MAX_ENTRIES = 200  # owner names, owner facts and translations, each

_REFRESH = re.compile(
    r"""\s*(?=[\d.])(\d{0,9})(?:\.[\d.]*)?[\s;,]+(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))""", re.IGNORECASE | re.DOTALL
)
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


def clean_field(raw: str) -> str:
    return clean_text(raw[:MAX_FIELD_CHARS])


def read_meta(page: Page, attributes: dict[str, str], in_noscript: bool) -> None:
    get = attributes.get
    content = get("content", "")
    match (get("name") or get("property") or get("http-equiv") or "").strip().lower():
        case "description":
            page.description = clean_field(content) or page.description
        case "og:description" | "twitter:description":
            page.description = page.description or clean_field(content)
        case "keywords":
            page.keywords = page.keywords or clean_field(content)
        case "og:site_name" | "application-name":
            _add(page.owner_names, clean_field(content))
        case "content-language":
            page.declared_language = page.declared_language or clean_field(content)
        case "robots" if len(page.robots) < MAX_ROBOTS_CHARS:
            page.robots = clean_field(f"{page.robots} {content}").lower()
        case "refresh" if not in_noscript and not page.refresh:
            page.refresh = refresh_address(content)


def refresh_address(content: str) -> str:
    """Where a refresh, in a meta tag or a header, leads without a long wait."""
    found = _REFRESH.match(content)
    if not found or int(found[1] or 0) > MAX_REFRESH_SECONDS:
        return ""
    return clean_address(found[2] or found[3] or found[4] or "")


def read_link(page: Page, attributes: dict[str, str]) -> None:
    relations = attributes.get("rel", "").lower().split()
    if "canonical" in relations:
        page.canonical = page.canonical or clean_address(attributes.get("href", ""))
    elif "alternate" in relations and len(page.translations) < MAX_ENTRIES:
        language = clean_field(attributes.get("hreflang", "")).lower()
        if language and (address := clean_address(attributes.get("href", ""))):
            page.translations.setdefault(language, address)


def read_linked_data(page: Page, source: str) -> None:
    """Take the owner's names and facts from a JSON-LD script. A broken script is passed over."""
    try:
        owners = list(_owners(json.loads(source, strict=False)))
    except (ValueError, RecursionError):
        return
    for owner, types in owners:
        for key in ("name", "legalName", "alternateName"):
            for name in _strings(owner.get(key)):
                _add(page.owner_names, name)
        trades = [_trade(name) for name in types if name not in _GENERIC_TYPES]
        addresses = [address for address in _as_list(owner.get("address")) if isinstance(address, dict)]
        towns = [town for address in addresses for town in _strings(address.get("addressLocality"))]
        for fact in (*trades, *_strings(owner.get("description")), *towns):
            _add(page.owner_facts, fact)


def _owners(data: Any) -> Iterator[tuple[dict[str, Any], list[str]]]:
    for thing in _as_list(data):
        if not isinstance(thing, dict):
            continue
        types = [name.rpartition("/")[2] for name in _strings(thing.get("@type"))]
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
    return [clean_text(unescape(item[:MAX_FIELD_CHARS])) for item in _as_list(value) if isinstance(item, str)]


def _add(entries: list[str], entry: str) -> None:
    if entry and len(entries) < MAX_ENTRIES and entry not in entries:
        entries.append(entry)
