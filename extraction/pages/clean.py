"""Text and addresses as a page writes them, made fit to keep."""

import re
from collections.abc import Iterable
from unicodedata import category, is_normalized, normalize
from urllib.parse import urlsplit

MAX_ADDRESS_CHARS = 4096
MAX_FIELD_CHARS = 2000  # of a title, a description or the like

_INVISIBLE_CATEGORIES = frozenset({"Cc", "Cf", "Co", "Cs"})  # control, format, private use, surrogate
# Invisible too, though Unicode files them as marks: the grapheme joiner and the variation selectors.
_INVISIBLE_MARKS = re.compile("[\u034f\ufe00-\ufe0f]")
# Normalising takes quadratic time in a run of combining marks, so a run longer than any language needs is broken up.
_PILED_MARKS = re.compile(r"[^\w\s!-~]{30}(?=\S)")
_NOT_PLAIN = re.compile("[^ -~\\n\\t]")
_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:")
_CONTROLS = dict.fromkeys([*range(32), 127])


def clean_text(raw: str) -> str:
    """Return one line in NFC, with single spaces and no invisible characters."""
    text = raw.strip()
    if "  " in text or not text.isprintable():  # no other white space is printable
        text = " ".join(text.split())
        if not text.isprintable():
            text = " ".join(drop_invisible(text).split())
    if text.isascii():
        return text
    if _INVISIBLE_MARKS.search(text):
        text = " ".join(_INVISIBLE_MARKS.sub("", text).split())
    return text if is_normalized("NFC", text) else normalize("NFC", _PILED_MARKS.sub(r"\g<0> ", text))


def clean_field(raw: str) -> str:
    return clean_text(raw[:MAX_FIELD_CHARS])


def clean_lines(lines: Iterable[str]) -> str:
    return "\n".join(filter(None, map(clean_text, lines)))


def drop_invisible(text: str) -> str:
    """Remove control and format characters, but not tabs or line ends."""
    return _NOT_PLAIN.sub(_keep_visible, text)


def _keep_visible(match: re.Match[str]) -> str:
    return "" if category(match[0]) in _INVISIBLE_CATEGORIES else match[0]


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
