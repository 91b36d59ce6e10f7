"""Choosing part of a list: by category, then a seeded sample, then a limit."""

import itertools
import random
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import msgspec

from crawler.lists.entry import ListError, ListRow
from storage.records import category_key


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

    def apply(self, rows: Iterable[ListRow]) -> Iterator[ListRow]:
        """The chosen rows, in the list's order."""
        if category_key(self.category):
            rows = _in_category(rows, self.category)
        if self.sample:
            rows = _sample(rows, self.sample, random.Random(self.seed))
        return itertools.islice(rows, self.limit and min(self.limit, sys.maxsize))


def _in_category(rows: Iterable[ListRow], category: str) -> Iterator[ListRow]:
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


def _sample(rows: Iterable[ListRow], wanted: int, rng: random.Random) -> Iterator[ListRow]:
    """Knuth's selection sampling. The rows are counted in a temporary file, so that memory use stays flat."""
    with tempfile.TemporaryFile() as spool:
        left = 0
        for row in rows:
            spool.write(msgspec.json.encode(row) + b"\n")
            left += 1
        spool.seek(0)
        for line in spool:
            if rng.random() * left < wanted:
                wanted -= 1
                yield msgspec.json.decode(line, type=ListRow)
            left -= 1
