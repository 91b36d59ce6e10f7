"""Pages that only lead elsewhere: by a refresh, or by a choice of language or region."""

from crawler.walk.languages import edition, names_a_choice, names_english
from crawler.walk.urls import page_key, resolve, split_key
from extraction.pages.page import Page, Place

MAX_WORDS = 80  # outside links


def refresh_target(page: Page) -> str:
    """Where a page without text of its own refreshes to. A page that merely reloads itself goes nowhere."""
    if not page.refresh or not _says_little(page):
        return ""
    target = resolve(page.base, page.refresh)
    return target if target and target != page.url else ""


def chosen_edition(page: Page) -> str:
    """On a page that only offers editions: the one in the page's own language, else English, else the first."""
    if len(page.link_targets) < 2 or not _says_little(page):
        return ""
    own_key = page_key(page.url)
    own_host = split_key(own_key)[0]
    if edition("", *split_key(own_key)[1:]):
        return ""
    choices, other_links = [], 0
    for target, text in zip(page.link_targets, page.link_texts, strict=True):
        if not (url := resolve(page.base, target)) or (key := page_key(url)) == own_key:
            continue
        host, path, query = split_key(key)
        tag = edition(host if host != own_host else "", path, query)
        if (tag or names_a_choice(text)) and _is_kin(host, own_host):
            choices.append((url, tag, text))
        else:
            other_links += host == own_host
    if len({(tag or url) for url, tag, _ in choices}) < 2 or other_links > len(choices):
        return ""
    own = page.declared_language.lower()[:2] or "en"
    return min(choices, key=lambda c: (c[1][:2] != own, not (c[1][:2] == "en" or names_english(c[2]))))[0]


def _says_little(page: Page) -> bool:
    words = 0
    for text, place in zip(page.texts, page.places, strict=True):
        words += 0 if place & Place.LINK.value else len(text) // 6 + 1
        if words > MAX_WORDS:
            return False
    return True


def _is_kin(host: str, own_host: str) -> bool:
    """Whether a host is the site's own, a subdomain of it, or its name under another country's ending."""
    return host == own_host or host.endswith(f".{own_host}") or host.partition(".")[0] == own_host.partition(".")[0]
