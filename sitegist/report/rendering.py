"""The Jinja environment and its filters. Stored text is always escaped, and addresses are checked before linking."""

import re
from datetime import datetime
from functools import lru_cache

import jinja2
from markupsafe import Markup

from crawler.addresses import AddressError, parse_seed
from sitegist.messages import count

# Control characters, and the marks that would reorder the text around them.
_UNSHOWABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_STATUS_NAMES = {"ok": "Summarised", "tls_error": "TLS error", "http_error": "HTTP error", "not_html": "Not HTML"}


def render(template: str, **values: object) -> str:
    return _UNSHOWABLE.sub(" ", _templates.get_template(template).render(values))


@lru_cache(maxsize=256)  # a site's phrases cite the same few pages
def web_link(address: str) -> str:
    """An http(s) URL that is safe as a link's target, or else an empty string."""
    try:
        return parse_seed(address).url
    except AddressError:
        return ""


def marked(sentence: str, phrase: str) -> Markup:
    """The sentence, escaped, with the phrase marked where it first starts a word."""
    lowered, wanted = sentence.lower(), phrase.lower()
    start = lowered.find(wanted) if wanted and len(lowered) == len(sentence) else -1
    while start > 0 and lowered[start - 1].isalnum():
        start = lowered.find(wanted, start + 1)
    if start < 0:
        return Markup.escape(sentence)
    end = start + len(phrase)
    return Markup("{}<mark>{}</mark>{}").format(sentence[:start], sentence[start:end], sentence[end:])


def _short(address: str) -> str:
    return address.removeprefix("https://").removeprefix("http://").rstrip("/") or address or "(no address)"


def _day(moment: datetime) -> str:
    return f"{moment.day}\N{NO-BREAK SPACE}{moment:%b}\N{NO-BREAK SPACE}{moment.year}"


_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("sitegist.report"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters |= {
    "web_link": web_link,
    "marked": marked,
    "short": _short,
    "day": _day,
    "category_name": lambda path: path.strip("/").replace("_", " ").replace("/", " › "),
    "counted": count,
    "percent_of": lambda part, whole: round(max(1, min(100, 100 * part / whole)), 1) if whole > 0 else 1,
    "status_name": lambda status: _STATUS_NAMES.get(status) or status.replace("_", " ").capitalize(),
}
