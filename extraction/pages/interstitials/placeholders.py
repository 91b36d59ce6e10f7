"""Pages that stand in a site's place: a password page, a notice of maintenance or a parking page."""

import re
from itertools import pairwise, takewhile
from urllib.parse import unquote_plus, urlsplit

from extraction.pages.interstitials.outline import Outline
from extraction.pages.interstitials.prompts import MAX_LABEL
from extraction.pages.interstitials.stems import has
from extraction.pages.page import Place
from extraction.pages.wording import sentences_of, size_of

# In characters: what such a page says beside its subject, if the signs are few or many.
LITTLE, SOME = 70, 300
GREETING = 20
MAX_CLOSED_SHOP = 600
MAX_ABOVE, MAX_IN_FOOTER = 200, 800
MAX_PARKING_MENU = 20
FEWEST_SEARCHES = 3
OPENING_SENTENCES = 4

_PARKING_SUBJECTS = ("searches", "links", "parking", "search_talk")
_NOT_BEFORE_LONE_PASSWORD = ("text", "email", "tel", "password")
_SEARCH = re.compile(r"[?&](?:q|s|k|kw|query|search\w*|keywords?|terms?)=[^&]|/search/.")
_DOMAIN_NAME = re.compile(r"(?:^|\s)(?:[\w-]+\.)+[a-z]{2,}(?:$|\s)")


def is_password_page(outline: Outline) -> bool:
    """It asks for a password with no user name, which unlocks a whole site or page."""
    kinds = pairwise(["form", *(control.kind for control in outline.layout.controls)])
    if not any(kind == "password" and before not in _NOT_BEFORE_LONE_PASSWORD for before, kind in kinds):
        return False
    if size_of(outline.prose) > MAX_CLOSED_SHOP or not _is_bare(outline):
        return False
    page = outline.page
    if page.url.endswith("/password") or "/admin" in page.link_targets:
        return True
    # A page that first tells of other things is a site with an area for members.
    opening = list(takewhile(lambda text: not _says_closed(text), outline.prose))
    if any(map(_says_closed, [outline.title, *outline.texts])) and size_of(opening) <= LITTLE:
        return True
    said = size_of(outline.prose) - size_of(outline.at(Place.FORM, outline.content))
    return said <= LITTLE and not outline.has_menu


def is_maintenance_page(outline: Outline) -> bool:
    """It opens by saying that the site is away, and says little else but apologies."""
    headlines, said = sentences_of(outline.headlines), sentences_of(outline.prose)
    opening = " \n".join([*headlines, *said[:OPENING_SENTENCES]])
    is_headline = any(has("away", text) for text in headlines)
    is_away = is_headline or any(has("away", text) for text in said[:OPENING_SENTENCES])
    if not (is_away or (has("apology", opening) and has("outage", opening))) or not _is_bare(outline):
        return False
    off_subject = size_of(text for text in said if not (_says_away(text) or has("away_talk", text)))
    if is_headline:
        return off_subject <= min(SOME, max(LITTLE, size_of(said) / 2))
    # A real site says what it is before it mentions a holiday or repairs.
    before = takewhile(lambda text: not _says_away(text), (text for text in said if text not in headlines))
    return off_subject <= LITTLE and size_of(before) <= GREETING


def is_parking_page(outline: Outline) -> bool:
    """It has two signs of these: links that are searches, their heading, a domain for a name, and its small print."""
    if len(outline.at(Place.MENU)) > MAX_PARKING_MENU:
        return False
    labels = [text for text in [outline.title, *outline.texts] if len(text) <= MAX_LABEL]
    heading = 2 if any(has("searches", text) for text in labels) else any(has("links", text) for text in labels)
    searches = sum(_is_search(outline, target, text) for target, text, _ in outline.links)
    lists_searches = searches >= max(FEWEST_SEARCHES, len(outline.links) - searches)
    if not (heading or lists_searches) or (heading == 1 and len(outline.links) < FEWEST_SEARCHES):
        return False
    is_domain = any(map(_DOMAIN_NAME.search, outline.headlines))
    has_small_print = any(has("parking", text) for text in outline.prose + outline.at(Place.FOOTER))
    signs = heading + lists_searches + is_domain + has_small_print
    if signs < 2 or not outline.margins_within(MAX_ABOVE, MAX_IN_FOOTER):
        return False
    said = [text for text in outline.prose if not any(has(subject, text) for subject in _PARKING_SUBJECTS)]
    if heading < 2 and not has_small_print:  # real sites have the other signs too
        names = outline.headlines + outline.at(Place.FORM)
        return all(text in names or _DOMAIN_NAME.search(text) for text in said)
    return size_of(said) <= (SOME if signs > 2 else LITTLE)


def _says_away(sentence: str) -> bool:
    return any(has(subject, sentence) for subject in ("away", "outage", "apology"))


def _says_closed(paragraph: str) -> bool:
    return any(len(text) <= MAX_LABEL and has("closed", text) for text in sentences_of([paragraph]))


def _is_bare(outline: Outline) -> bool:
    return outline.margins_within(MAX_ABOVE, MAX_IN_FOOTER) and not outline.is_directory


def _is_search(outline: Outline, target: str, text: str) -> bool:
    """Whether a link searches for something, or hands its own text to another site."""
    if "?" not in target and "/search/" not in target:
        return False
    repeats_text = bool(text) and text in unquote_plus(urlsplit(target).query).lower()
    return bool(_SEARCH.search(target)) or (repeats_text and outline.is_outward(target))
