"""The patterns of wordlists/entry.toml."""

import re
from functools import cache

from extraction.wordlists import load_wordlist


@cache
def wording(name: str, template: str = r"\b(?:{})\b") -> re.Pattern[str]:
    """A pattern for the words of one table in any language and case, placed in `template`."""
    words = "|".join(load_wordlist("entry")[name].values()).replace("\n", "")
    return re.compile(template.format(words), re.IGNORECASE)
