"""Spans of tokens in a corpus, grouped into phrases by their stems."""

from functools import cached_property

import numpy as np

from extraction.arrays import (
    Bools,
    Floats,
    Ints,
    distinct_pairs,
    firsts,
    group,
    last_before,
    look_up,
    maxima,
    minima,
    offsets_of,
    ranges,
    totals,
)
from extraction.text.corpus import Corpus
from extraction.text.vocabulary import KEY_BASE, Trait

# An occurrence's vote for a written form, where its capitals or case may be due to its position. Others have 1.
_OPENS_SENTENCE, _IN_TITLE_CASE, _ALL_CAPITALS, _OBLIQUE = 1e-2, 1e-4, 1e-6, 1e-8


class Spans:
    """Occurrences of phrases. Spans with the same stems are occurrences of one phrase.

    `starts`, `ends` and `phrases` (the phrase's number) have an entry for each occurrence. `keys` and the properties
    have one for each phrase.
    """

    def __init__(self, corpus: Corpus, starts: Ints, ends: Ints, grouped: tuple[Ints, Ints] | None = None) -> None:
        self.corpus, self.starts, self.ends = corpus, starts, ends
        self.keys, self.phrases = grouped or group(corpus.keys(starts, ends))

    def __len__(self) -> int:
        return len(self.keys)

    def only(self, phrases: Ints) -> "Spans":
        """The occurrences of these phrases, which are numbered anew in the order given."""
        numbers = np.full(len(self), -1)
        numbers[phrases] = np.arange(len(phrases))
        renumbered = numbers[self.phrases]
        kept = np.flatnonzero(renumbered >= 0)
        return Spans(self.corpus, self.starts[kept], self.ends[kept], (self.keys[phrases], renumbered[kept]))

    def where(self, kept: Bools) -> "Spans":
        """These occurrences. The phrases keep their numbers, though some may be left with none."""
        return Spans(self.corpus, self.starts[kept], self.ends[kept], (self.keys, self.phrases[kept]))

    def total(self, weights: Floats | Ints | Bools | None = None) -> Floats:
        """For each phrase, the sum of its occurrences' weights, or their count."""
        return totals(self.phrases, len(self), weights)

    def maximum(self, values: Floats | Ints) -> Floats:
        """For each phrase, the largest of its occurrences' values, and at least zero."""
        return maxima(self.phrases, len(self), values)

    def edges_have(self, trait: Trait) -> Bools:
        """Whether the first and the last token of each occurrence both have this trait."""
        found: Bools = self.corpus.traits[self.starts] & self.corpus.traits[self.ends - 1] & int(trait) != 0
        return found

    def best_occurrences(self, values: Floats) -> Ints:
        """Each phrase's first occurrence with its highest value. No value may be negative."""
        winners = np.flatnonzero(values == self.maximum(values)[self.phrases])
        return winners[firsts(self.phrases[winners], len(self))]

    def count_distinct(self, values: Ints) -> Floats:
        """How many different values each phrase's occurrences have."""
        return totals(distinct_pairs(self.phrases, values)[0], len(self))

    def nested_pairs(self, starts: Ints, ends: Ints, shortest: int = 1) -> tuple[Ints, Ints]:
        """The numbers of the inner and the outer phrase, wherever one phrase is a proper part of another.

        `starts` and `ends` give one occurrence of each phrase.
        """
        lengths = ends - starts
        part_starts, part_ends = np.triu_indices(lengths.max(initial=0) + 1, shortest)
        fits = (part_ends <= lengths[:, None]) & (part_ends - part_starts < lengths[:, None])
        outer, parts = fits.nonzero()
        keys = self.corpus.keys(starts[outer] + part_starts[parts], starts[outer] + part_ends[parts])
        order = self.keys.argsort(kind="stable")
        inner, found = look_up(self.keys[order], keys)
        return order[inner[found]], outer[found]

    @cached_property
    def counts(self) -> Floats:
        return self.total()

    @cached_property
    def document_counts(self) -> Floats:
        return self.count_distinct(self.corpus.documents[self.starts])

    @cached_property
    def first_starts(self) -> Ints:
        return minima(self.phrases, len(self), self.starts, len(self.corpus))

    @cached_property
    def representatives(self) -> Ints:
        """An occurrence of each phrase in its commonest written form. Running prose counts more than headings."""
        corpus, starts = self.corpus, self.starts
        if not len(starts):
            return starts
        lengths = self.ends - starts
        tokens = ranges(starts, lengths)
        mixed = (corpus.ids[tokens].astype(np.uint64) + 1) * np.uint64(KEY_BASE)
        spelling_hashes = np.add.reduceat(mixed ^ mixed >> 29, offsets_of(lengths))
        forms, form_of = group(spelling_hashes + self.keys[self.phrases])

        opens_with_capital = corpus.opens_sentence[starts] & (corpus.traits[starts] & int(Trait.CAPITAL) != 0)
        votes = np.where(opens_with_capital, _OPENS_SENTENCE, 1)
        all_capitals = self.edges_have(Trait.UPPER)
        votes = np.where(corpus.in_title_case[starts], np.where(all_capitals, _ALL_CAPITALS, _IN_TITLE_CASE), votes)
        votes[corpus.is_oblique[starts]] = _OBLIQUE
        return self.best_occurrences(totals(form_of, len(forms), votes)[form_of])

    def surface_forms(self) -> list[str]:
        """Each phrase as it is most commonly written."""
        spans = zip(self.starts[self.representatives].tolist(), self.ends[self.representatives].tolist(), strict=True)
        return [self.corpus.text(start, end) for start, end in spans]


def find_spans(first: Bools, inside: Bools, last: Bools, shortest: int, longest: int) -> tuple[Ints, Ints]:
    """Starts and ends of all spans of `inside` tokens from a `first` to a `last` one, ordered by end and then start."""
    ends = np.flatnonzero(last) + 1
    reach = np.minimum(ends - 1 - last_before(~inside)[ends - 1], longest)
    choices = np.maximum(reach - shortest + 1, 0)
    starts = ranges(ends - reach, choices)
    kept = first[starts]
    return starts[kept], ends.repeat(choices)[kept]
