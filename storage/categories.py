"""Categories as they are compared, when rows are chosen from a list and when they are read back."""

import re
import unicodedata
from functools import lru_cache


@lru_cache(maxsize=1024)  # a list's rows come in runs of one category
def category_key(category: str) -> str:
    """Equal for `Top/Arts/Visual_Arts` and `arts > visual arts`, and the start of the key of every category below."""
    folded = unicodedata.normalize("NFC", category.casefold()).replace("_", " ")
    steps = [step.strip() for step in re.split("[/>]", folded) if step.strip()]
    if steps[:1] == ["top"]:
        del steps[0]
    return "".join(f"{step}/" for step in steps)
