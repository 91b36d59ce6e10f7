"""Simple noun phrases: adjectives and nouns that end in a noun, perhaps with a conjunction."""

import numpy as np

from extraction.arrays import Flags, Ints, following, places_within
from extraction.text.corpus import Corpus
from extraction.text.roles import NOUNS, Role
from extraction.text.vocabulary import Trait


def designations(corpus: Corpus) -> Flags:
    """The numbers that complete an acronym, as in "ISO 9001"."""
    found = corpus.has(Trait.NUMBER)
    found[1:] &= (corpus.has(Trait.UPPER) & corpus.content_words)[:-1]
    found[:1] = False
    return found


def nouns_and_adjectives(corpus: Corpus) -> tuple[Flags, Flags]:
    """The words that may end a group, and the others that may stand in one.

    Where adjectives follow their noun they end its group, and a linking preposition carries it on: "four à bois".
    """
    nouns = corpus.plays(NOUNS) & corpus.content_words
    nouns[1:] |= nouns[:-1] & designations(corpus)[1:]
    adjectives = (corpus.roles == Role.ADJECTIVE) & corpus.content_words
    if corpus.language.adjectives_follow:
        nouns |= adjectives & nouns[last_before(~adjectives)]
        links = corpus.has(Trait.LINKING) & (corpus.roles == Role.PREPOSITION)
        adjectives[1:-1] |= nouns[:-2] & links[1:-1] & nouns[2:]
    return nouns, adjectives


def last_before(flags: Flags) -> Ints:
    """For each token, the nearest flagged one at or before it, or -1."""
    return np.maximum.accumulate(np.where(flags, np.arange(len(flags)), -1))


def noun_groups(nouns: Flags, modifiers: Flags) -> tuple[Ints, Ints]:
    """Starts and ends of the longest matches of (modifier | noun)* noun."""
    inside = np.concatenate([[False], nouns | modifiers])
    edges = np.flatnonzero(inside[1:] != inside[:-1])
    starts, ends = edges[::2], last_before(nouns)[edges[1::2] - 1] + 1
    return starts[ends > starts], ends[ends > starts]


def noun_phrases(corpus: Corpus) -> tuple[Ints, Ints]:
    """Starts and ends of the longest matches of Liu's pattern: a conjunction may join adjectives, or two groups."""
    nouns, modifiers = nouns_and_adjectives(corpus)
    conjunctions = corpus.roles == Role.CONJUNCTION
    modifiers[1:-1] |= modifiers[:-2] & conjunctions[1:-1] & modifiers[2:]
    starts, ends = noun_groups(nouns, modifiers)
    continues = np.zeros(len(starts), dtype=bool)
    continues[1:] = (starts[1:] == ends[:-1] + 1) & conjunctions[ends[:-1]]
    is_second = places_within((~continues).cumsum()) % 2 == 1
    return starts[~is_second], ends[~following(is_second)]
