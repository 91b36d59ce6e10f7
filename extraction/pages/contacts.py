"""Keep a page's telephone links, e-mail addresses and order forms, which its paragraphs and links do not show."""

import re
from urllib.parse import unquote

from extraction.pages.page import Page
from extraction.text.clean import clean_text

MAX_CONTACTS = 20  # of each kind
MAX_CONTACT_CHARS = 200

_SCHEMES = {"tel": "tel", "callto": "tel", "mailto": "mailto"}
_MAILBOX = re.compile(r"(?<![\w.+%-])[\w.+-]{1,64}$", re.ASCII)
# The last label's case tells it from a word that runs on, as in "info@example.org.Thanks".
_DOMAIN = re.compile(r"(?:[a-zA-Z0-9-]{1,63}\.){1,5}(?:[a-z]{2,24}|[A-Z]{2,24}|[A-Z][a-z]{1,2})(?![\w@-])", re.ASCII)
# What shows that a match is only a piece of an address, or is a handle or a password within a web address.
_SPELLED_DOT = r" ?[\[({](?:dot|DOT)[\])}] ?"
_PIECE_BEFORE = re.compile(rf"(?:[À-ɏ@]|[a-zA-Z]['’&]|//[^\s/]*|{_SPELLED_DOT})$")
_PIECE_AFTER = re.compile(rf"(?:\.[a-z]*)?[À-ɏ]|:[a-z]|{_SPELLED_DOT}")
_HIDING = re.compile(rb"""style=["'][^"'<>]*(?:display\s*:\s*none|visibility\s*:\s*hidden|bidi-override)""", re.I)
_USES_CHECKED = 10
_NAMING_ATTRIBUTES = ("action", "name", "id", "class", "value")
_ORDER_ACTION = re.compile(r"(?:cart|basket)[/_-]?add|add[_-]?(?:to)?[_-]?(?:cart|basket)", re.IGNORECASE)


def read_contact_link(page: Page, href: str) -> None:
    """Keep a link if it is a telephone number or an e-mail address."""
    scheme, _, rest = href[:MAX_CONTACT_CHARS].strip().partition(":")
    match _SCHEMES.get(scheme.lower()):
        case "tel":
            _add(page.phone_links, clean_text(unquote(rest)).strip("/"))
        case "mailto":
            for address in email_addresses(unquote(rest.partition("?")[0]).lstrip("/")):
                _add(page.emails, address)


def keep_plain_emails(page: Page, html: bytes) -> None:
    """Add the addresses in a page's text, and drop any that the HTML disguises with entities, tags or styles."""
    for text in page.texts:
        if "@" in text and len(page.emails) < MAX_CONTACTS:
            for address in email_addresses(text):
                _add(page.emails, address)
    page.emails = [address for address in page.emails if _is_shown(address.encode(), html)]
    for contact in page.contacts:
        contact.email = contact.email if contact.email.encode(errors="ignore") in html else ""


def _is_shown(address: bytes, html: bytes) -> bool:
    """Whether the HTML spells out the address outside an element whose style hides or reverses it."""
    use = -1
    for _ in range(_USES_CHECKED):
        if (use := html.find(address, use + 1)) < 0:
            break
        if not _HIDING.search(html[max(use - 300, 0) : use].rpartition(b"</")[2]):
            return True
    return False


def email_addresses(text: str) -> list[str]:
    """The first addresses in a text. The search starts from each "@", so it is quick on any text."""
    found, at = [], -1
    for _ in range(MAX_CONTACTS):
        if (at := text.find("@", at + 1)) < 0:
            break
        if (domain := _DOMAIN.match(text, at + 1)) and (mailbox := _MAILBOX.search(text, max(at - 65, 0), at)):
            before = text[max(mailbox.start() - 100, 0) : mailbox.start()]
            if not (_PIECE_BEFORE.search(before) or _PIECE_AFTER.match(text, domain.end())):
                found.append(f"{mailbox[0].lstrip('.+-')}@{domain[0]}")
    return [address for address in found if not address.startswith("@")]


def is_order_control(attributes: dict[str, str]) -> bool:
    """Whether a form, button or input puts goods in a basket, by the names that shop software gives to them."""
    names = " ".join([attributes[key][:MAX_CONTACT_CHARS] for key in _NAMING_ATTRIBUTES if key in attributes])
    return ("add" in names or "Add" in names) and ("snipcart-add-item" in names or bool(_ORDER_ACTION.search(names)))


def _add(entries: list[str], entry: str) -> None:
    if entry and len(entries) < MAX_CONTACTS and entry not in entries:
        entries.append(entry)
