"""The choices that the phrase methods leave open."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Aggregate = Literal["f", "W", "A"]
Candidates = Literal["paper", "nouns"]


@dataclass(frozen=True)
class MethodOptions:
    keep_fragments: bool = False  # list "source heat" though it only ever stands in "ground source heat pump"

    # TFIDF and KEA
    aggregate: Aggregate | None = None  # join the pages' top fives by pages, summed or average weight
    pages_counted: Literal["containing", "top"] = "containing"  # pages with the phrase, or with it in their top five
    candidates: Candidates | None = None  # by default those of the model
    kea_model: Path | None = None

    # C-value
    context: bool = True  # NC-value rather than plain C-value

    # Sequitur and the frequency baseline
    min_words: int = 2
    max_words: int = 6
    min_frequency: int = 1  # of a rule; of a phrase in the baseline
    start_rule: bool = False  # all noun phrases, not only those of repeated text
