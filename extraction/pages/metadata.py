"""What a page declares about itself, outside its text."""

import re

from extraction.pages.attributes import clean_address, clean_field
from extraction.pages.owner import add_entry, read_linked_data
from extraction.pages.page import Page

MAX_ROBOTS_CHARS = 200
MAX_REFRESH_SECONDS = 60  # a later one ends an idle session or renews the page; it is no redirect
MAX_TRANSLATIONS = 200

_REFRESH = re.compile(
    r"""\s*(?=[\d.])(\d{0,9})(?:\.[\d.]*)?[\s;,]+(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))""", re.IGNORECASE | re.DOTALL
)


def read_declaration(page: Page, tag: str, attributes: dict[str, str], in_noscript: bool) -> None:
    """Read a meta, link, base or html tag."""
    if tag == "meta":
        _read_meta(page, attributes, in_noscript)
    elif tag == "link":
        _read_link(page, attributes)
    elif tag == "base":
        page.base = page.base or clean_address(attributes.get("href", ""))
    elif language := attributes.get("lang") or attributes.get("xml:lang"):
        page.declared_language = clean_field(language)


def read_unread(page: Page, tag: str, attributes: dict[str, str], content: str) -> None:
    """Read an element whose content is not shown."""
    if tag == "title":
        page.title = page.title or clean_field(content)
    elif tag == "script" and "ld+json" in attributes.get("type", "").lower():
        read_linked_data(page, content)
    elif tag == "script":
        page.scripts += 1


def _read_meta(page: Page, attributes: dict[str, str], in_noscript: bool) -> None:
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
            add_entry(page.owner_names, clean_field(content))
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


def _read_link(page: Page, attributes: dict[str, str]) -> None:
    relations = attributes.get("rel", "").lower().split()
    if "canonical" in relations:
        page.canonical = page.canonical or clean_address(attributes.get("href", ""))
    elif "alternate" in relations and len(page.translations) < MAX_TRANSLATIONS:
        language = clean_field(attributes.get("hreflang", "")).lower()
        if language and (address := clean_address(attributes.get("href", ""))):
            page.translations.setdefault(language, address)
