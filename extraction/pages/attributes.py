"""The values of a page's attributes, made fit to keep."""

import re
from urllib.parse import urlsplit

from extraction.text.clean import clean_text

MAX_ADDRESS_CHARS = 4096
MAX_FIELD_CHARS = 2000  # of a title, a description or the like

_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:")
_CONTROLS = dict.fromkeys([*range(32), 127])


def clean_field(raw: str) -> str:
    return clean_text(raw[:MAX_FIELD_CHARS])


def clean_address(raw: str) -> str:
    """Return a link's target without padding or fragment, or "" if it cannot lead to a web page."""
    address = raw.partition("#")[0]
    if not address.isprintable():
        address = address.translate(_CONTROLS)
    address = address.strip()
    if len(address) > MAX_ADDRESS_CHARS:
        return ""
    if ":" in address and (scheme := _SCHEME.match(address)) and scheme[0].lower() not in ("http:", "https:"):
        return ""
    if "[" in address or "]" in address or not address.isascii():
        try:
            urlsplit(address)
        except ValueError:
            return ""
    return address
