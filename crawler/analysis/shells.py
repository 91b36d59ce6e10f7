"""Shells, the pages that scripts are still to fill: how to tell one, and what it says by itself."""

import re

from msgspec.structs import replace

from crawler.analysis.doorways import says_little
from extraction.pages.interstitials.containers import MOUNT_ID, MOUNT_TAG
from extraction.pages.page import Page, Place

ENOUGH_WORDS = 10  # different ones; a name and a slogan say too little
BARE_CHARS = 150  # outside links: a name, an address and a copyright line

# Where scripts put the page that they build.
_MOUNT = (
    rf"""<(?:div|main|section)\s[^<>]{{0,200}}?(?:\bid=["']?(?:{MOUNT_ID})|\b(?:ng|ui)-view)(?=["'\s=>])"""
    rf"""|<(?:{MOUNT_TAG})(?=[\s>])"""
).encode()
_ANY_MOUNT = re.compile(_MOUNT)
_EMPTY_MOUNT = re.compile(rb"(?:%s)[^<]{0,200}</" % _MOUNT)
_EMPTY_CONTENT = re.compile(rb"""<(?:main\b|div\s[^<>]{0,200}?\bid=["']?(?:content|main)["'\s])[^<>]{0,200}>\s*</""")
_PLACEHOLDER = re.compile(r"\{\{[^{}]{1,80}\}\}")
# What a framework's starter project says until someone edits it.
_UNEDITED = re.compile(r"\b(?:created (?:using|with|by)|generated (?:by|with)|built with|starter|boilerplate)\b", re.I)
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{2}|[^\W\d_]{2,}")


def awaits_scripts(page: Page, body: bytes, is_home: bool) -> bool:
    """Whether a page that has some text of its own, such as a header and footer, is a shell all the same."""
    if not (page.scripts and says_little(page)):
        return False
    if _EMPTY_MOUNT.search(body) or _EMPTY_CONTENT.search(body) or any(map(_PLACEHOLDER.search, page.texts)):
        return True
    # A splash screen may fill the mount. A bare home page is worth a try in any case.
    placed, link = zip(page.texts, page.places, strict=True), Place.LINK.value
    is_bare = sum(len(text) for text, place in placed if not place & link) <= BARE_CHARS
    return is_bare and not page.frames and (is_home or bool(_ANY_MOUNT.search(body)))


def self_description(shell: Page) -> Page | None:
    """The page as its title, description and structured data alone, if those say enough for a summary."""
    is_unedited = len(shell.description) < 100 and _UNEDITED.search(shell.description)
    page = replace(shell, texts=[], places=[], kinds=[], description="" if is_unedited else shell.description)
    said = " ".join([page.title, page.description, *page.owner_facts]).lower()
    return page if len(set(_WORD.findall(said))) >= ENOUGH_WORDS else None
