"""What can be had of a script-built page without running its scripts."""

import re

from msgspec.structs import replace

from extraction.pages.page import Page

ENOUGH_WORDS = 10  # different ones; a name and a slogan say too little

# What a framework's starter project says until someone edits it.
_UNEDITED = re.compile(r"\b(?:created (?:using|with|by)|generated (?:by|with)|built with|starter|boilerplate)\b", re.I)
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{2}|[^\W\d_]{2,}")


def self_description(shell: Page) -> Page | None:
    """The page as its title, description and structured data alone, if those say enough for a summary."""
    is_unedited = len(shell.description) < 100 and _UNEDITED.search(shell.description)
    page = replace(shell, texts=[], places=[], kinds=[], description="" if is_unedited else shell.description)
    said = " ".join([page.title, page.description, *page.owner_facts]).lower()
    return page if len(set(_WORD.findall(said))) >= ENOUGH_WORDS else None
