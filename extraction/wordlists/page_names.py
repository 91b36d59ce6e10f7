"""Recognise the usual kinds of page, such as about and legal pages, by the names in page_names.toml."""

import re
from typing import Literal

from extraction.wordlists import word_pattern

PageType = Literal["about", "contact", "imprint", "offer", "legal", "utility", "paging"]


def page_names(*types: PageType) -> re.Pattern[str]:
    """A pattern for the names of these types of page in any language, as whole words in lower case."""
    return word_pattern("page_names", *types)
