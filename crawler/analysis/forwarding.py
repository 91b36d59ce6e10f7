"""Pages that send their visitors on with neither a redirect nor a refresh: by a line of script, or in a frame."""

import re

from crawler.walk.urls import host_of, page_key, resolve
from extraction.pages.metadata import MAX_REFRESH_SECONDS
from extraction.pages.notices import Notice, notice_of
from extraction.pages.page import Page

MAX_CHARACTERS = 250  # of text: enough for "We have moved" and "Your browser does not support frames"
MAX_MARKUP = 20_000

_SHORT_SCRIPT = re.compile(
    r"""<script\b[^<>]*>(.{0,600}?)</script|<body\b[^<>]*?\sonload=(?:"([^"]*)|'([^']*))""", re.IGNORECASE | re.DOTALL
)
_COMMENT = re.compile(r"(?<!\S)//.*|/\*(?s:.*?)\*/")
_MOVE = re.compile(
    r"""(?<![\w.])(?:(?:window|document|top|self|parent)\.)*location(?:\.href)?"""
    r"""(?:\s*=|\.(?:replace|assign)\s*\()\s*(["'])([^"'\s]+)\1(?!\s*\+)"""
)
# Code with these before its redirect does not redirect every visitor. Setting a cookie marks a browser check.
_CONDITION = re.compile(r"\b(?:if|switch|catch|cookie)\b|click|change|submit|\?\s|&&|\|\|")
_FUNCTION = re.compile(r"\bfunction\b|=>")
_FUNCTION_THAT_RUNS = re.compile(
    r"""
    (?: onload \s* = | (?:load|DOMContentLoaded) ["'] \s* ,     # once the page is there
      | (?:setTimeout|ready|jQuery) \s* \( | (?<!\w) \( )       # or soon, or at once
    \s* (?: function \b | (?: \( \w* \) | \w+ ) \s* => )
    """,
    re.VERBOSE,
)
_OTHERWISE = re.compile(r"\belse\s*\{?\s*$")
_WAIT = re.compile(r",\s*(\d{1,9})\s*\)")
_WIDGET = re.compile(r"//player\.|[/=](?:embed|plugins|widgets?)\b")  # a film, map or feed is not where a site lives
_FILLS_WINDOW = re.compile(r"<frameset|<iframe\b[^<>]*height\W{1,4}100(?:%|vh)", re.IGNORECASE)


def forwarding_address(page: Page, html: str) -> str:
    """Where a page with next to no text forwards to, as the page writes it; else nothing."""
    if len(html) > MAX_MARKUP or sum(map(len, page.texts)) > MAX_CHARACTERS:
        return ""
    address = _by_script(html) or _by_frame(page, html)
    # A domain for sale forwards to its broker.
    return "" if address and notice_of(page) in (Notice.PARKED, Notice.BLOCKED) else address


def _by_script(html: str) -> str:
    for found in _SHORT_SCRIPT.finditer(html):
        if _is_in_comment(html, found.start()):
            continue
        script = _COMMENT.sub("", found[found.lastindex or 0])
        for move in _MOVE.finditer(script):
            wait = _WAIT.search(script, move.end())
            is_soon = not wait or int(wait[1]) <= 1000 * MAX_REFRESH_SECONDS
            if is_soon and _is_always_reached(script[: move.start()]):
                return move[2].replace("\\/", "/")
    return ""


def _is_always_reached(before: str) -> bool:
    """Whether an ordinary visit gets to the code that follows this."""
    if _FUNCTION.search(_FUNCTION_THAT_RUNS.sub("", before)):
        return False
    return bool(_OTHERWISE.search(before) or not _CONDITION.search(before))


def _is_in_comment(html: str, position: int) -> bool:
    """Whether a script is inside an HTML comment, as those for old browsers are in `<!--[if IE]>`."""
    return html.rfind("<!--", 0, position) > html.rfind("-->", 0, position)


def _by_frame(page: Page, html: str) -> str:
    """The address of the frame that fills the page. Registrars forward a domain so, to keep its name in view."""
    framed = [url for frame in page.frames if (url := resolve(page.base, frame))]
    if len(framed) != 1 or host_of(framed[0]) == host_of(page.url) or _WIDGET.search(framed[0]):
        return ""
    return framed[0] if _FILLS_WINDOW.search(html) and not _links_to_own_pages(page) else ""


def _links_to_own_pages(page: Page) -> bool:
    linked = (url for target in page.link_targets if (url := resolve(page.base, target)))
    return any(host_of(url) == host_of(page.url) and page_key(url) != page_key(page.url) for url in linked)
