"""The coarse parts of speech in which phrase patterns are written, whatever a language's tag set."""

from enum import IntEnum
from functools import cache

import numpy as np

from extraction.arrays import Bools, Ints
from extraction.text.tagger import NounTagger, Tagger


class POS(IntEnum):
    """The order matters: code compares these, as in `pos <= POS.NAME` for "a noun or a name"."""

    NOUN = 0
    NAME = 1
    ADJECTIVE = 2
    GERUND = 3
    PARTICIPLE = 4
    NUMBER = 5
    VERB = 6
    ADVERB = 7
    CONJUNCTION = 8
    PREPOSITION = 9
    DETERMINER = 10
    JOINER = 11  # a possessive ending, or the dot of a middle initial
    OTHER = 12
    PUNCTUATION = 13
    END = 14  # of a line or paragraph


_TAGS = {
    POS.NOUN: "NN NNS FW NOUN X",
    POS.NAME: "NNP NNPS PROPN",
    POS.ADJECTIVE: "JJ JJR JJS AFX ADJ",
    POS.GERUND: "VBG",
    POS.PARTICIPLE: "VBN",
    POS.NUMBER: "CD NUM",
    POS.VERB: "VB VBD VBP VBZ MD VERB AUX",
    POS.ADVERB: "RB RBR RBS ADV",
    POS.CONJUNCTION: "CC CCONJ",
    POS.PREPOSITION: "IN TO ADP",
    POS.DETERMINER: "DT PDT PRP$ DET",
    POS.JOINER: "POS",
}


@cache
def pos_of_tags(tagger: Tagger | NounTagger) -> Ints:
    """The `POS` of each of a tagger's tags."""
    pos_of = {tag: part for part, tags in _TAGS.items() for tag in tags.split()}
    return np.array([pos_of.get(tag, POS.OTHER) for tag in tagger.tags], dtype=np.uint8)


def pos_set(*members: POS) -> Bools:
    """A set of parts of speech, as a Boolean array that is indexed by `POS`."""
    return np.array([part in members for part in POS])


NOUNS = pos_set(POS.NOUN, POS.NAME)
NOUNS_AND_ADJECTIVES = NOUNS | pos_set(POS.ADJECTIVE)
VERB_FORMS = pos_set(POS.GERUND, POS.PARTICIPLE)  # which may act as nouns or adjectives
