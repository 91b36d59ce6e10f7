"""The Jinja environment and its filters. Stored text is always escaped, and addresses are checked before linking."""

import re
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from crawler.addresses import AddressError, parse_seed
from extraction.results import Evidence
from sitegist.messages import count
from sitegist.queries.digest import HEADINGS
from sitegist.report.directory import Entry
from storage.records import OK, EventKind

# Control characters, and the marks that would reorder the text around them.
_UNSHOWABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_STATUS_NAMES = {"ok": "Summarised", "tls_error": "TLS error", "http_error": "HTTP error", "not_html": "Not HTML"}


class Notice(NamedTuple):
    """What a reader must know before trusting a site's summary."""

    label: str
    reason: str
    details: str
    is_trouble: bool


def render(template: str, **values: object) -> str:
    return _UNSHOWABLE.sub(" ", _templates.get_template(template).render(values))


@lru_cache(maxsize=256)  # a site's phrases cite the same few pages
def web_link(address: str) -> str:
    """An http(s) URL that is safe as a link's target, or else an empty string."""
    try:
        return parse_seed(address).url
    except AddressError:
        return ""


def marked(evidence: Evidence) -> Markup:
    """The sentence, escaped, with the phrase marked."""
    if not evidence.span:
        return Markup.escape(evidence.sentence)
    sentence, (start, end) = evidence.sentence, evidence.span
    return Markup("{}<mark>{}</mark>{}").format(sentence[:start], sentence[start:end], sentence[end:])


def notice(entry: Entry) -> Notice | None:
    """Why the site's last crawl failed or stopped early, or what it shows if it has lately taken a new subject."""
    row = entry.row
    if row.status != OK:
        dates = [f"Tried on {day(row.checked_at)}."] if row.checked_at else []
        if row.phrases and row.crawled_at:
            dates.append(f"Its summary is old: it is from the last good crawl, on {day(row.crawled_at)}.")
        return Notice(status_name(row.status), row.reason, " ".join(dates), is_trouble=True)
    for event in entry.events:
        if event.event == EventKind.NEW_SUBJECT and not event.is_over:
            details = f"Found on {day(event.after)}." + (row.reason and f" Read in part: {row.reason}.")
            return Notice(HEADINGS[EventKind.NEW_SUBJECT], event.reason, details, is_trouble=True)
    return Notice("Read in part", row.reason, "", is_trouble=False) if row.reason else None


def status_name(status: str) -> str:
    return _STATUS_NAMES.get(status) or status.replace("_", " ").capitalize()


def short(address: str) -> str:
    return address.removeprefix("https://").removeprefix("http://").rstrip("/") or address or "(no address)"


def day(moment: datetime) -> str:
    return f"{moment.day}\N{NO-BREAK SPACE}{moment:%b}\N{NO-BREAK SPACE}{moment.year}"


def _ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("sitegist.report"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
_templates.filters |= {
    "web_link": web_link,
    "marked": marked,
    "notice": notice,
    "short": short,
    "day": day,
    "ordinal": _ordinal,
    "steps": lambda path: path.replace("/", " › "),
    "counted": count,
    "percent_of": lambda part, whole: round(max(1, min(100, 100 * part / whole))) if whole > 0 else 1,
    "status_name": status_name,
}
