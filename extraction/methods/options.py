"""The choices that the phrase methods leave open."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Aggregate = Literal["f", "W", "A"]


@dataclass(frozen=True)
class MethodOptions:
    # How the pages' top fives are joined: by pages, summed weight or average weight. None is each method's best.
    aggregate: Aggregate | None = None
    # Whether `f` counts the pages that contain a phrase, or only those with it in their top five.
    pages_counted: Literal["containing", "top"] = "containing"
    context: bool = True  # NC-value rather than plain C-value
    kea_model: Path | None = None
