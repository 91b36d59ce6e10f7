"""Choosing part of a list: by category, then a seeded sample, then a limit."""

import itertools
import random
import re
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import msgspec

from crawler.lists.entry import ListError, Row


@dataclass(frozen=True, slots=True)
class Selection:
    """Which rows of a list to take. The default takes them all."""

    category: str = ""
    limit: int | None = None
    sample: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        for name, count in (("limit", self.limit), ("sample", self.sample)):
            if count is not None and count < 1:
                raise ListError(f"the {name} must be 1 or more, not {count}")

    def apply(self, rows: Iterable[Row]) -> Iterator[Row]:
        """The chosen rows, in the list's order."""
        if wanted := _steps(self.category):
            rows = (row for row in rows if _steps(row.category)[: len(wanted)] == wanted)
        if self.sample:
            rows = _sample(rows, self.sample, random.Random(self.seed))
        return itertools.islice(rows, self.limit)


def _steps(category: str) -> list[str]:
    """A category's path, such that `Top/Arts/Visual_Arts` equals `arts > visual arts`."""
    steps = [step.strip() for step in re.split("[/>]", category.casefold().replace("_", " ")) if step.strip()]
    return steps[1:] if steps[:1] == ["top"] else steps


def _sample(rows: Iterable[Row], wanted: int, chance: random.Random) -> Iterator[Row]:
    """Knuth's selection sampling. Rows wait on disk to be counted, so a sample of any size takes no memory."""
    with tempfile.TemporaryFile() as waiting:
        left = 0
        for row in rows:
            waiting.write(msgspec.json.encode(row) + b"\n")
            left += 1
        waiting.seek(0)
        for line in waiting:
            if chance.random() * left < wanted:
                wanted -= 1
                yield msgspec.json.decode(line, type=Row)
            left -= 1
