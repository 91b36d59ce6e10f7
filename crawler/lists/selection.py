"""Choosing part of a list: by category, then a seeded sample, then a limit."""

import itertools
import random
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import msgspec

from crawler.lists.entry import ListError, Row
from storage.categories import category_key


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
        if category_key(self.category):
            rows = _within(rows, self.category)
        if self.sample:
            rows = _sample(rows, self.sample, random.Random(self.seed))
        return itertools.islice(rows, self.limit and min(self.limit, sys.maxsize))


def _within(rows: Iterable[Row], category: str) -> Iterator[Row]:
    wanted = category_key(category)
    found, example = False, ""
    for row in rows:
        example = example or row.category
        if category_key(row.category).startswith(wanted):
            found = True
            yield row
    if not found:
        hint = f"its categories look like {example[:80]!r}" if example else "it has no categories"
        raise ListError(f"no site is in the category {category!r}; {hint}")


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
