"""Choose phrases that are good and unlike each other, the owner's name first."""

from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats, Ints
from extraction.gist.site.reading import Reading
from extraction.text.roles import Role
from extraction.text.vocabulary import Trait, stems_of

WORTH_LISTING = 0.25
WORTH_OF_A_NAME = 0.6
NESTED = 0.3  # the cost of holding, or being held in, a phrase that is already chosen
SHARED = 0.07  # the cost of a phrase made wholly of words that are already used
_CONSIDERED = 8  # candidates for each place
_ROOT = 6  # letters; phrases whose words all begin alike are variants of one


class Choice(NamedTuple):
    phrases: Ints
    scores: Floats  # each one's worth, less its overlap with those before it
    name: int | None  # the candidate that names the owner


def owner_name(reading: Reading, worth: Floats) -> int | None:
    """The good phrase that the site signs its titles and structured data with."""
    spans, roles, zones = reading.spans, reading.corpus.roles, reading.zones.of_texts
    apart = (roles[spans.starts - 1] >= Role.PREPOSITION) & (roles[spans.ends] >= Role.PUNCTUATION)
    titles, home_title, declared, footer = (
        spans.total(zones[name][reading.texts] * np.where(apart, 1, 0.4))
        for name in ("title", "home title", "owner name", "footer")
    )
    signed = 3 * titles / (zones["title"].sum() + 2) + np.minimum(home_title, 1) + 1.5 * np.minimum(declared, 1)
    in_prose = ~reading.corpus.in_title_case[spans.starts]
    lower_case = spans.total(in_prose & ~reading.corpus.has(Trait.CAPITAL | Trait.MIXED | Trait.DIGIT)[spans.starts])
    score = signed + 0.5 * np.minimum(footer, 1) + 2 * worth - 2 * lower_case / spans.counts
    score[(worth < WORTH_OF_A_NAME) | (signed < 0.4)] = 0
    return int(score.argmax()) if score.max() > 0 else None


def _stems(reading: Reading, phrases: Ints) -> list[list[str]]:
    candidates, words = reading.candidates, reading.corpus.vocabulary.words
    telling = np.where(candidates.is_content | reading.corpus.has(Trait.NUMBER)[candidates.tokens], candidates.words, 0)
    ids, language = telling.tolist(), reading.site.language
    return [
        [stem for word in ids[offset : offset + length] if word for stem in stems_of(words[word], language)]
        for offset, length in zip(
            candidates.offsets[phrases].tolist(), candidates.lengths[phrases].tolist(), strict=True
        )
    ]


def _variant_keys(stems: list[str]) -> set[object]:
    """Phrases that share a key differ only in order, spacing, endings or a year."""
    words = [stem for stem in stems if not (len(stem) == 4 and stem.isdigit() and stem[:2] in ("19", "20"))]
    return {frozenset(word[:_ROOT] if len(words) > 1 else word for word in words), "".join(words)}


def choose(reading: Reading, worth: Floats, count: int) -> Choice:
    name = owner_name(reading, worth)
    if name is not None:
        worth = worth.copy()
        worth[name] = worth.max() + 0.01
    considered = np.argsort(-worth, kind="stable")[: _CONSIDERED * max(count, 25)]
    worth, stems = worth[considered], _stems(reading, considered)
    columns = {stem: column for column, stem in enumerate(dict.fromkeys(stem for phrase in stems for stem in phrase))}
    holds = np.zeros((len(stems), len(columns)))
    for row, phrase in enumerate(stems):
        holds[row, [columns[stem] for stem in phrase]] = 1
    sizes = holds.sum(axis=1)

    chosen: dict[int, float] = {}
    taken: set[object] = set()
    uses, costs = np.zeros(len(columns)), np.zeros(len(stems))
    floor = min(WORTH_LISTING, max(worth.max() / 2, 0.05))
    while len(chosen) < count:
        gains = (worth - costs - SHARED * (holds @ uses**0.7) / sizes).round(4)
        best = int(gains.argmax())
        if gains[best] < floor:
            break
        costs[best] = np.inf
        if taken.isdisjoint(keys := _variant_keys(stems[best])):
            taken |= keys
            chosen[best] = gains[best]
            uses += holds[best]
            shared = holds @ holds[best]
            costs = np.maximum(costs, NESTED * ((shared == sizes) | (shared == sizes[best])))
    return Choice(considered[list(chosen)], np.array(list(chosen.values())), name)
