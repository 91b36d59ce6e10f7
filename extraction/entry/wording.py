"""The patterns of wordlists/entry.toml."""

import re
from functools import cache

from extraction.text.tagger import lower_case
from extraction.wordlists import load_wordlist

_WHOLE_WORDS = r"\b(?:{})\b"


@cache
def wording(name: str, template: str = _WHOLE_WORDS, flags: int = re.IGNORECASE) -> re.Pattern[str]:
    """A pattern for the words of one table in any language and case, placed in `template`."""
    words = "|".join(load_wordlist("entry")[name].values()).replace("\n", "")
    return re.compile(template.format(words), flags)


def count_wording(name: str, text: str) -> int:
    """How often a text has the words of one table. Lowering the text is much quicker than ignoring its case."""
    return len(wording(name, flags=re.NOFLAG).findall(lower_case(text).replace("\u0131", "i")))
