"""Read what a page declares about itself: its title, meta and link tags, and schema.org data in JSON-LD."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from extraction.pages.contacts import MAX_CONTACT_CHARS, MAX_CONTACTS
from extraction.pages.leftovers import without_leftovers
from extraction.pages.links import clean_address
from extraction.pages.markup import is_in_noscript
from extraction.pages.page import Contact, Page
from extraction.text.clean import clean_text

MAX_FIELD_CHARS = 2000  # of a title, a description or the like
MAX_ROBOTS_CHARS = 200
MAX_REFRESH_SECONDS = 60  # a later one ends an idle session or renews the page; it is no redirect
MAX_TRANSLATIONS = 200

_REFRESH = re.compile(
    r"""\s*(?=[\d.])(\d{0,9})(?:\.[\d.]*)?[\s;,]+(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))""", re.IGNORECASE | re.DOTALL
)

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
_DECODER = json.JSONDecoder(strict=False)


def read_declaration(page: Page, tag: str, attributes: dict[str, str], open_tags: list[str]) -> None:
    """Read a meta, link, base or html tag."""
    if tag == "link":
        _read_link(page, attributes)
    elif tag == "meta":
        _read_meta(page, attributes, open_tags)
    elif tag == "base":
        page.base = page.base or clean_address(attributes.get("href", ""))
    elif language := attributes.get("lang") or attributes.get("xml:lang"):
        page.declared_language = _clean_field(language)


def read_non_text(page: Page, tag: str, attributes: dict[str, str], content: str) -> None:
    """Read an element whose content is not shown."""
    if tag == "title":
        page.title = page.title or _own_words(content)
    elif tag == "script" and "ld+json" in attributes.get("type", "").lower():
        _read_json_ld(page, content)
    elif tag == "script":
        page.scripts += 1


def _read_meta(page: Page, attributes: dict[str, str], open_tags: list[str]) -> None:
    get = attributes.get
    content = get("content", "")
    match (get("name") or get("property") or get("http-equiv") or "").strip().lower():
        case "description":
            page.description = _own_words(content) or page.description
        case "og:description" | "twitter:description":
            page.description = page.description or _own_words(content)
        case "keywords":
            page.keywords = page.keywords or _own_words(content)
        case "og:site_name" | "application-name":
            _add_entry(page.owner_names, _own_words(content))
        case "content-language":
            page.declared_language = page.declared_language or _clean_field(content)
        case "robots" if len(page.robots) < MAX_ROBOTS_CHARS:
            page.robots = _clean_field(f"{page.robots} {content}").lower()
        case "refresh" if not (page.refresh or is_in_noscript(open_tags)):
            page.refresh = refresh_address(content)


def refresh_address(content: str) -> str:
    """Where a refresh, in a meta tag or a header, leads without a long wait."""
    found = _REFRESH.match(content)
    if not found or int(found[1] or 0) > MAX_REFRESH_SECONDS:
        return ""
    return clean_address(found[2] or found[3] or found[4] or "")


def _read_link(page: Page, attributes: dict[str, str]) -> None:
    relations = attributes.get("rel", "").lower().split()
    if "canonical" in relations:
        page.canonical = page.canonical or clean_address(attributes.get("href", ""))
    elif "alternate" in relations and len(page.translations) < MAX_TRANSLATIONS:
        language = _clean_field(attributes.get("hreflang", "")).lower()
        if language and (address := clean_address(attributes.get("href", ""))):
            page.translations.setdefault(language, address)


def _clean_field(raw: str) -> str:
    return clean_text(raw[:MAX_FIELD_CHARS])


def _own_words(raw: str) -> str:
    return without_leftovers(raw[:MAX_FIELD_CHARS])


def _read_json_ld(page: Page, source: str) -> None:
    """Take the owner's names and facts from a script. A broken script is ignored."""
    if not (start := _DATA_START.search(source)):
        return
    try:
        owners = list(_owners(_DECODER.raw_decode(source, start.start())[0]))
    except (ValueError, RecursionError):
        return
    for owner, types in owners:
        for key in ("name", "legalName", "alternateName"):
            for name in _strings(owner.get(key)):
                _add_entry(page.owner_names, name)
        business_types = [_business_type(name) for name in types if name not in _GENERIC_TYPES]
        addresses = [address for address in _as_list(owner.get("address")) if isinstance(address, dict)]
        towns = [town for address in addresses for town in _strings(address.get("addressLocality"))]
        for fact in (*business_types, *_strings(owner.get("description")), *towns):
            _add_entry(page.owner_facts, fact)
        if len(page.contacts) < MAX_CONTACTS and (contact := _contact(owner)) not in (Contact(), *page.contacts):
            page.contacts.append(contact)


def _contact(owner: dict[str, Any]) -> Contact:
    address, point = owner.get("address"), owner.get("contactPoint")
    return Contact(
        phone=_first(owner, "telephone") or _first(point, "telephone"),
        email=_first(owner, "email") or _first(point, "email"),
        town=_first(address, "addressLocality"),
        country=_first(address, "addressCountry"),
        profiles=list(filter(None, map(clean_address, _strings(owner.get("sameAs"))[:MAX_CONTACTS]))),
    )


def _first(things: Any, key: str) -> str:
    """The first text under a key of the first of some objects. An object in its place gives its name."""
    thing = next(iter(_as_list(things)), None)
    value = thing.get(key) if isinstance(thing, dict) else None
    if isinstance(value, dict):
        value = value.get("name", value)
    return next(iter(_strings(value)), "")[:MAX_CONTACT_CHARS]


def _add_entry(entries: list[str], entry: str) -> None:
    if entry and len(entries) < MAX_ENTRIES and entry not in entries:
        entries.append(entry)


def _owners(data: Any) -> Iterator[tuple[dict[str, Any], list[str]]]:
    """The objects that describe the site's owner, each with its schema.org types."""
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
def _business_type(type_name: str) -> str:
    """Turn "AutoRepair" into "auto repair"."""
    return type_name if type_name.isupper() else _CAPITAL.sub(" ", type_name).lower()


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _strings(value: Any) -> list[str]:
    """A value's texts, without the HTML that many hold."""
    items = [item.get("@value") if isinstance(item, dict) else item for item in _as_list(value)]
    return [_own_words(item) for item in items if isinstance(item, str)]
