"""How a site's summary differs from the one before it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from difflib import SequenceMatcher
from typing import NamedTuple

from sitegist.queries.wording import stems, weight
from storage.records import Move as Move


@dataclass(frozen=True)
class Changes:
    before: datetime
    after: datetime
    amount: float  # 0 if nothing changed, 1 if no phrase stayed
    came: list[Move]
    went: list[Move]
    moved: list[Move]


class _RankedPhrase(NamedTuple):
    rank: int
    phrase: str


def changes_in(history: Sequence[tuple[datetime, list[str]]]) -> Changes | None:
    """Compare the two newest summaries, which come first in `history`. None if there is only one."""
    if len(history) < 2:
        return None
    (after, new_phrases), (before, old_phrases) = history[:2]
    if new_phrases == old_phrases:
        return Changes(before, after, 0.0, [], [], [])
    old, new = _by_stems(old_phrases), _by_stems(new_phrases)
    stayed = [Move(ranked.phrase, old[key].rank, ranked.rank) for key, ranked in new.items() if key in old]
    kept_weight = sum(weight(max(old[key].rank, new[key].rank)) for key in new if key in old)
    whole_weight = sum(weight(ranked.rank) for ranked in max(old, new, key=len).values())
    return Changes(
        before,
        after,
        amount=round(1 - kept_weight / whole_weight, 4),
        came=[Move(ranked.phrase, None, ranked.rank) for key, ranked in new.items() if key not in old],
        went=[Move(ranked.phrase, ranked.rank, None) for key, ranked in old.items() if key not in new],
        moved=_out_of_order(stayed),
    )


def _by_stems(phrases: list[str]) -> dict[tuple[str, ...], _RankedPhrase]:
    return {stems(phrase): _RankedPhrase(rank, phrase) for rank, phrase in enumerate(phrases, 1)}


def _out_of_order(stayed: list[Move]) -> list[Move]:
    """The phrases whose order has changed. One that was only pushed up or down by others is left out."""
    earlier_order = sorted(stayed, key=lambda move: move.before or 0)
    blocks = SequenceMatcher(None, earlier_order, stayed, autojunk=False).get_matching_blocks()
    in_place = {move for _, start, size in blocks for move in stayed[start : start + size]}
    return [move for move in stayed if move not in in_place and move.before != move.after]
