"""The installer of a content management system, which a site shows until someone has set it up."""

import re

from extraction.pages.interstitials.stems import has, stems
from extraction.pages.page import Layout, Page, Place
from extraction.pages.wording import plain, size_of

MAX_LINKS = 15
STEP_LINKS = 2  # on a page with no more, a link may lead to the next step
MAX_CHARS, MAX_FORM, MAX_FIRST_STEP = 4000, 1000, 300

_TEXT_FIELDS = ("text", "email", "search")
_DATABASE_FIELD = re.compile(r"(?:db|database|mysql)[\W_]{0,2}(?:host|name|user|pass|server|prefix)|weblog_title", re.I)
_SCRIPT = re.compile(r"/(?:install(?:er)?|setup(?:-config)?|(?:install(?:er|ation)?|setup|mw-config)/index)\.php\b")
_PATH = re.compile(r"/(?:install(?:er|ation)?|setup)(?:[/?\s]|$)")


def is_installer(page: Page, layout: Layout) -> bool:
    """It has the address or the fields of one, and its words agree."""
    if len(page.link_targets) > MAX_LINKS or (size := size_of(page.texts)) > MAX_CHARS:
        return False
    actions = [control.name for control in layout.controls if control.kind == "form"]
    addresses = " /".join([page.url, *actions, *(page.link_targets if len(page.link_targets) <= STEP_LINKS else [])])
    is_certain = _SCRIPT.search(addresses) or any(_DATABASE_FIELD.search(each.name) for each in layout.controls)
    has_path = bool(_PATH.search(addresses))
    has_password = any(control.kind == "password" for control in layout.controls)
    only_offers_choices = bool(actions) and not any(control.kind in _TEXT_FIELDS for control in layout.controls)
    if not (is_certain or has_path or has_password or only_offers_choices):
        return False
    headings = [text for text, place in zip(page.texts, page.places, strict=True) if place & Place.HEADING.value]
    is_named = any(has("install", plain(text)) for text in [page.title, *headings[:2]])
    steps = len({step for text in [page.title, *page.texts] for step in stems("install_step").findall(plain(text))})
    if is_certain:
        return steps + is_named >= 2 or (steps + is_named > 0 and size <= MAX_FIRST_STEP)
    if has_path and is_named and size <= MAX_FIRST_STEP:
        return steps > 0
    if only_offers_choices and size <= MAX_FIRST_STEP and steps + is_named >= 3:
        return True
    if not (layout.controls or _PATH.search(page.url)):  # it only links to a guide
        return False
    return steps >= 2 and is_named + has_path + has_password >= 2 and (has_path or size <= MAX_FORM)
