"""Choose phrases that are good and unlike each other, the owner's name first."""

import re
from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats, Ints
from extraction.gist.site.owner import owner_name
from extraction.gist.site.reading import Reading
from extraction.text.vocabulary import Trait, stems_of

WORTH_LISTING = 0.25
NESTED = 0.25  # the cost of holding, or being held in, a phrase that is already chosen
OVERLAPPING = 0.08  # the cost of having two words of one
LINKED = 0.05  # the cost of joining two phrases that could each be listed
SHARED = 0.07  # the cost of a phrase made wholly of words that are already used
_CONSIDERED = 8  # candidates for each place
_YEAR = re.compile(r"(?:19|20)\d\d")
_ROOT = 6  # letters; phrases whose words all begin alike are variants of one


class Choice(NamedTuple):
    phrases: Ints
    scores: Floats  # each one's worth, less its overlap with those before it
    name: int | None  # the candidate that names the owner


def _words(reading: Reading, phrases: Ints) -> list[list[str]]:
    """Each phrase's content words and numbers."""
    candidates, words = reading.candidates, reading.corpus.vocabulary.words
    telling = np.where(candidates.is_content | reading.corpus.has(Trait.NUMBER)[candidates.tokens], candidates.words, 0)
    ids = telling.tolist()
    return [
        [words[word] for word in ids[offset : offset + length] if word]
        for offset, length in zip(
            candidates.offsets[phrases].tolist(), candidates.lengths[phrases].tolist(), strict=True
        )
    ]


def _variant_keys(words: list[str], stems: list[str]) -> set[object]:
    """Phrases that share a key differ only in order, spacing, endings or a year."""
    timeless = [stem for stem in stems if not _YEAR.fullmatch(stem)]
    roots = frozenset(stem[:_ROOT] if len(timeless) > 1 else stem for stem in timeless)
    return {roots, "".join(timeless), "".join(words).lower().replace("-", "")}


def choose(reading: Reading, worth: Floats, count: int) -> Choice:
    name, candidates = owner_name(reading, worth), reading.candidates
    worth = worth - LINKED * (candidates.sum_over_tokens(candidates.runs.link[candidates.tokens]) > 0)
    if name is not None:
        worth[name] = worth.max() + 0.01
    considered = np.argsort(-worth, kind="stable")[: _CONSIDERED * max(count, 25)]
    worth, words = worth[considered], _words(reading, considered)
    stems = [[stem for word in phrase for stem in stems_of(word, reading.site.language)] for phrase in words]
    columns = {stem: column for column, stem in enumerate(dict.fromkeys(stem for phrase in stems for stem in phrase))}
    holds = np.zeros((len(stems), len(columns)))
    for row, phrase in enumerate(stems):
        holds[row, [columns[stem] for stem in phrase]] = 1
    sizes = holds.sum(axis=1)

    chosen: dict[int, float] = {}
    taken: set[object] = set()
    uses = np.zeros(len(columns))
    # A word said twice betrays labels that were run together.
    costs = np.where((sizes < list(map(len, stems))) & (considered != name), np.inf, 0)
    floor = min(WORTH_LISTING, max(worth.max() / 2, 0.05))
    while len(chosen) < count:
        gains = (worth - costs - SHARED * (holds @ uses**0.7) / sizes).round(4)
        best = int(gains.argmax())
        if gains[best] < floor:
            break
        costs[best] = np.inf
        if taken.isdisjoint(keys := _variant_keys(words[best], stems[best])):
            taken |= keys
            chosen[best] = gains[best]
            uses += holds[best]
            shared = holds @ holds[best]
            nested = (shared == sizes) | (shared == sizes[best])
            costs = np.maximum(costs, np.where(nested, NESTED, OVERLAPPING * (shared > 1)))
    return Choice(considered[list(chosen)], np.array(list(chosen.values())), name)
