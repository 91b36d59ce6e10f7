"""What two summaries share, and what sets each apart."""

from dataclasses import dataclass

from sitegist.queries.wording import stems
from storage.records import Row


@dataclass(frozen=True)
class Comparison:
    a: Row
    b: Row
    shared: list[str]
    only_a: list[str]
    only_b: list[str]


def compare(a: Row, b: Row) -> Comparison:
    ours, theirs = ({stems(item.phrase): item.phrase for item in row.phrases} for row in (a, b))
    return Comparison(
        a,
        b,
        shared=[phrase for key, phrase in ours.items() if key in theirs],
        only_a=[phrase for key, phrase in ours.items() if key not in theirs],
        only_b=[phrase for key, phrase in theirs.items() if key not in ours],
    )
