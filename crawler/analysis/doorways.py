"""Pages that only lead elsewhere: by a refresh, or by a choice of language or region."""

from typing import NamedTuple

from crawler.walk.languages import edition, names_english, names_language_or_region
from crawler.walk.links import LAST, link_to
from crawler.walk.urls import page_key, resolve, split_key
from extraction.pages.page import Page, Place

MAX_WORDS = 80  # outside links
CHARACTERS_A_WORD = 6
PROSE_CHARACTERS = 100  # of a paragraph that is more than a greeting
CHOICES_A_LINK = 4  # a page of choices may have one other link for this many


class _Choice(NamedTuple):
    url: str
    edition: str
    is_english: bool


def refresh_target(page: Page) -> str:
    """Where a page without text of its own refreshes to. A page that merely reloads itself goes nowhere."""
    if not page.refresh or not says_little(page):
        return ""
    target = resolve(page.base, page.refresh)
    return target if target and target != page.url else ""


def chosen_edition(page: Page) -> str:
    """On a page that only offers editions: the one in the page's own language, else English, else the first."""
    if len(page.link_targets) < 2 or not says_little(page):
        return ""
    own_key = page_key(page.url)
    own_host = split_key(own_key)[0]
    if edition("", *split_key(own_key)[1:]):
        return ""
    choices, other_links = [], 0
    for target, text in zip(page.link_targets, page.link_texts, strict=True):
        if not (link := link_to(page.base, target, text)) or link.key == own_key:
            continue
        host, path, query = split_key(link.key)
        tag = edition(host if host != own_host else "", path, query)
        if (tag or names_language_or_region(text)) and is_related_host(host, own_host):
            choices.append(_Choice(link.url, tag or text, tag[:2] == "en" or names_english(text)))
        else:
            other_links += host == own_host and link.cost < LAST
    if len({choice.edition for choice in choices}) < 2 or other_links > len(choices) // CHOICES_A_LINK:
        return ""
    own = page.declared_language.lower()[:2] or "en"
    best = min(choices, key=lambda choice: (choice.edition[:2] != own, not choice.is_english))
    # A page with prose that offers only other languages is itself an edition.
    has_prose = any(len(text) > PROSE_CHARACTERS for text in page.texts)
    return "" if has_prose and best.edition[:2] != own and not best.is_english else best.url


def says_little(page: Page) -> bool:
    words, link = 0, Place.LINK.value
    for text, place in zip(page.texts, page.places, strict=True):
        words += 0 if place & link else len(text) // CHARACTERS_A_WORD + 1
        if words > MAX_WORDS:
            return False
    return True


def is_related_host(host: str, own_host: str) -> bool:
    """Whether a host is the site's own, a subdomain of it, or its name under another country's ending."""
    return host == own_host or host.endswith(f".{own_host}") or host.partition(".")[0] == own_host.partition(".")[0]
