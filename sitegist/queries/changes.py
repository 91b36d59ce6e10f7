"""How a site's summary differs from the one before it."""

from collections.abc import Sequence
from datetime import datetime
from difflib import SequenceMatcher

from msgspec import Struct

from sitegist.queries.wording import stems, weight


class Move(Struct, frozen=True):
    phrase: str
    before: int | None  # the earlier rank; None for a phrase that came
    after: int | None  # None for a phrase that went


class Changes(Struct, frozen=True):
    before: datetime
    after: datetime
    amount: float  # 0 if nothing changed, 1 if no phrase stayed
    came: list[Move]
    went: list[Move]
    moved: list[Move]


def changes_in(history: Sequence[tuple[datetime, list[str]]]) -> Changes | None:
    """Between the last two summaries of a history that starts with the newest; None if there is only one."""
    if len(history) < 2:
        return None
    (after, new_phrases), (before, old_phrases) = history[:2]
    if new_phrases == old_phrases:
        return Changes(before, after, 0.0, [], [], [])
    old, new = (
        {stems(phrase): (rank, phrase) for rank, phrase in enumerate(phrases, 1)}
        for phrases in (old_phrases, new_phrases)
    )

    # A phrase that only made room for others has not moved.
    blocks = SequenceMatcher(
        None, [key for key in old if key in new], kept := [key for key in new if key in old], autojunk=False
    )
    in_place = {key for _, start, size in blocks.get_matching_blocks() for key in kept[start : start + size]}

    stayed = sum(weight(max(old[key][0], new[key][0])) for key in kept)
    whole = sum(weight(rank) for rank, _ in max(old, new, key=len).values())
    return Changes(
        before,
        after,
        round(1 - stayed / whole, 4),
        came=[Move(phrase, None, rank) for key, (rank, phrase) in new.items() if key not in old],
        went=[Move(phrase, rank, None) for key, (rank, phrase) in old.items() if key not in new],
        moved=[
            Move(new[key][1], old[key][0], new[key][0])
            for key in kept
            if key not in in_place and old[key][0] != new[key][0]
        ],
    )
