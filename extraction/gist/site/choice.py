"""Choose phrases that are good and unlike each other, the owner's name first."""

import re
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats, Ints
from extraction.gist.site.owner import owner_name
from extraction.gist.site.reading import Reading
from extraction.text.vocabulary import Trait, stems_of

WORTH_LISTING, _NOISE = 0.25, 0.05
NESTED = 0.25  # the cost of holding, or being held in, a phrase that is already chosen
OVERLAPPING = 0.08  # the cost of having two words of one
LINKED = 0.05  # the cost of joining two phrases that could each be listed
SHARED = 0.08  # the cost of a phrase made wholly of words that are already used
_FURTHER_USES = 0.7  # the power by which that cost grows with their uses
_NAME_AHEAD = 0.01
_CONSIDERED, _CONSIDERED_A_PLACE = 200, 8  # candidates
_YEAR = re.compile(r"(?:19|20)\d\d")
_LEGAL_FORMS = frozenset(
    {"inc", "llc", "llp", "pllc", "corp", "co", "ltd", "limited", "plc", "pty", "pvt", "cic"}
    | {"gmbh", "ggmbh", "ag", "kg", "ev", "bv", "nv", "sa", "sas", "sarl", "sl", "srl", "ltda", "lda"}
)
_ROOT = 6  # letters; phrases whose words all begin alike are variants of one


class Choice(NamedTuple):
    phrases: Ints
    scores: Floats  # each one's worth, less its overlap with those before it
    name: int | None  # the candidate that names the owner


def _words(reading: Reading, phrases: Ints) -> list[list[str]]:
    """Each phrase's content words and numbers, less a firm's legal form."""
    candidates, corpus = reading.candidates, reading.corpus
    tokens = [corpus.vocabulary.words[word] for word in candidates.words.tolist()]
    telling = (candidates.is_content | corpus.has(Trait.NUMBER)[candidates.tokens]).tolist()
    found = []
    for start, length in zip(candidates.offsets[phrases].tolist(), candidates.lengths[phrases].tolist(), strict=True):
        words = list(compress(tokens[start : start + length], telling[start : start + length]))
        while len(words) > 1 and words[-1].lower().replace(".", "") in _LEGAL_FORMS:
            words.pop()
        found.append(words)
    return found


def _variant_keys(words: list[str], stems: list[str]) -> set[object]:
    """Phrases that share a key differ only in order, spacing, endings or a year."""
    timeless = [stem for stem in stems if not _YEAR.fullmatch(stem)]
    roots = frozenset(stem[:_ROOT] if len(timeless) > 1 else stem for stem in timeless)
    return {roots, "".join(timeless), "".join(words).lower().replace("-", "")}


def _holdings(stems: list[list[str]]) -> Floats:
    """A row a phrase and a column a stem, with 1 where the phrase has the stem."""
    columns = {stem: column for column, stem in enumerate(dict.fromkeys(chain.from_iterable(stems)))}
    holds = np.zeros((len(stems), len(columns)))
    for row, phrase in enumerate(stems):
        holds[row, [columns[stem] for stem in phrase]] = 1
    return holds


def choose(reading: Reading, worth: Floats, count: int) -> Choice:
    name, candidates = owner_name(reading, worth), reading.candidates
    worth = worth - LINKED * (candidates.sum_over_tokens(candidates.runs.link[candidates.tokens]) > 0)
    if name is not None:
        worth[name] = worth.max() + _NAME_AHEAD
    considered = np.argsort(-worth, kind="stable")[: max(_CONSIDERED, _CONSIDERED_A_PLACE * count)]
    worth, words = worth[considered], _words(reading, considered)
    stems = [[stem for word in phrase for stem in stems_of(word, reading.site.language)] for phrase in words]
    holds = _holdings(stems)
    sizes = holds.sum(axis=1)

    chosen: dict[int, float] = {}
    taken: set[object] = set()
    uses = np.zeros(holds.shape[1])  # of each stem, in the chosen phrases
    # A word said twice betrays labels that were run together.
    costs = np.where((sizes < list(map(len, stems))) & (considered != name), np.inf, 0)
    floor = np.clip(worth.max() / 2, _NOISE, WORTH_LISTING)  # lower on a site where nothing is good
    while len(chosen) < count:
        gains = (worth - costs - SHARED * (holds @ uses**_FURTHER_USES) / sizes).round(4)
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
