"""Recognise the usual kinds of page, such as about and legal pages, by the names in page_names.toml."""

import re
from functools import cache
from typing import Literal

from extraction.wordlists import load_wordlist

PageType = Literal["about", "offer", "legal", "utility", "paging"]

# Not `\b`, since Chinese and Japanese put no spaces around a word.
_LETTER = "[0-9a-zà-žа-я]"


@cache
def page_names(*types: PageType) -> re.Pattern[str]:
    """A pattern for the names of these types of page in any language, as whole words in lower case."""
    entries = (entry for page_type in types for entry in load_wordlist("page_names")[page_type].values())
    names = "|".join(entries).replace("\n", "").replace(" ", "[-_ ]?")
    return re.compile(f"(?<!{_LETTER})(?:{names})(?!{_LETTER})")
