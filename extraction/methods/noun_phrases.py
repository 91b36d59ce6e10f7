"""Simple noun phrases: adjectives and nouns that end in a noun, perhaps with a conjunction."""

import numpy as np

from extraction.arrays import Bools, Ints, following, positions_in_groups
from extraction.text.corpus import Corpus
from extraction.text.pos import NOUNS, POS
from extraction.text.vocabulary import Trait


def acronym_numbers(corpus: Corpus) -> Bools:
    """The numbers that complete an acronym, as in "ISO 9001"."""
    found = corpus.has(Trait.NUMBER)
    found[1:] &= (corpus.has(Trait.UPPER) & corpus.content_words)[:-1]
    found[:1] = False
    return found


def nouns_and_adjectives(corpus: Corpus) -> tuple[Bools, Bools]:
    """Which tokens may end a noun group, and which others may be inside one.

    In a language whose adjectives follow the noun, they may end the group, and a linking preposition may continue it,
    as in "four à bois".
    """
    nouns = corpus.has_pos(NOUNS) & corpus.content_words
    nouns[1:] |= nouns[:-1] & acronym_numbers(corpus)[1:]
    adjectives = (corpus.pos == POS.ADJECTIVE) & corpus.content_words
    if corpus.language.adjectives_follow:
        nouns |= adjectives & nouns[last_before(~adjectives)]
        links = corpus.has(Trait.LINKING) & (corpus.pos == POS.PREPOSITION)
        adjectives[1:-1] |= nouns[:-2] & links[1:-1] & nouns[2:]
    return nouns, adjectives


def last_before(flags: Bools) -> Ints:
    """For each token, the nearest flagged one at or before it, or -1."""
    return np.maximum.accumulate(np.where(flags, np.arange(len(flags)), -1))


def noun_groups(nouns: Bools, modifiers: Bools) -> tuple[Ints, Ints]:
    """Starts and ends of the longest matches of (modifier | noun)* noun."""
    inside = np.concatenate([[False], nouns | modifiers])
    edges = np.flatnonzero(inside[1:] != inside[:-1])
    starts, ends = edges[::2], last_before(nouns)[edges[1::2] - 1] + 1
    return starts[ends > starts], ends[ends > starts]


def noun_phrases(corpus: Corpus) -> tuple[Ints, Ints]:
    """Starts and ends of the longest matches of Liu's pattern: a conjunction may join adjectives, or two groups."""
    nouns, modifiers = nouns_and_adjectives(corpus)
    conjunctions = corpus.pos == POS.CONJUNCTION
    modifiers[1:-1] |= modifiers[:-2] & conjunctions[1:-1] & modifiers[2:]
    starts, ends = noun_groups(nouns, modifiers)
    continues = np.zeros(len(starts), dtype=bool)
    continues[1:] = (starts[1:] == ends[:-1] + 1) & conjunctions[ends[:-1]]
    is_second = positions_in_groups((~continues).cumsum()) % 2 == 1
    return starts[~is_second], ends[~following(is_second)]
