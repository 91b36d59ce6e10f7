"""Shells, the pages that scripts are still to fill: how to tell one, and what it says by itself."""

import re

from msgspec.structs import replace

from crawler.analysis.doorways import says_little
from extraction.pages.page import Page

ENOUGH_WORDS = 10  # different ones; a name and a slogan say too little

# Where frameworks put the page that they build, still empty.
_EMPTY_MOUNT = re.compile(
    rb"""<(?:div|main|section)\s[^<>]{0,200}?\bid=["']?(?:_{0,3}(?:next|nuxt|gatsby)|(?:[\w]{1,20}-)?(?:app|root))"""
    rb"""["'\s>][^<]{0,200}</|<app-root[\s>][^<]{0,200}</"""
)
# What a framework's starter project says until someone edits it.
_UNEDITED = re.compile(r"\b(?:created (?:using|with|by)|generated (?:by|with)|built with|starter|boilerplate)\b", re.I)
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{2}|[^\W\d_]{2,}")


def awaits_scripts(page: Page, body: bytes) -> bool:
    """Whether a page that has some text of its own, such as a header and footer, is a shell all the same."""
    return bool(page.scripts) and says_little(page) and bool(_EMPTY_MOUNT.search(body))


def self_description(shell: Page) -> Page | None:
    """The page as its title, description and structured data alone, if those say enough for a summary."""
    is_unedited = len(shell.description) < 100 and _UNEDITED.search(shell.description)
    page = replace(shell, texts=[], places=[], kinds=[], description="" if is_unedited else shell.description)
    said = " ".join([page.title, page.description, *page.owner_facts]).lower()
    return page if len(set(_WORD.findall(said))) >= ENOUGH_WORDS else None
