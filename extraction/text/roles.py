"""The few word classes that phrase patterns are written in, whatever the language's tag set."""

from enum import IntEnum
from functools import cache

import numpy as np

from extraction.arrays import Flags, Ints
from extraction.text.tagger import NounTagger, Tagger


class Role(IntEnum):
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
    Role.NOUN: "NN NNS FW NOUN X",
    Role.NAME: "NNP NNPS PROPN",
    Role.ADJECTIVE: "JJ JJR JJS AFX ADJ",
    Role.GERUND: "VBG",
    Role.PARTICIPLE: "VBN",
    Role.NUMBER: "CD NUM",
    Role.VERB: "VB VBD VBP VBZ MD VERB AUX",
    Role.ADVERB: "RB RBR RBS ADV",
    Role.CONJUNCTION: "CC CCONJ",
    Role.PREPOSITION: "IN TO ADP",
    Role.DETERMINER: "DT PDT PRP$ DET",
    Role.JOINER: "POS",
}


@cache
def roles_of_tags(tagger: Tagger | NounTagger) -> Ints:
    role_of = {tag: role for role, tags in _TAGS.items() for tag in tags.split()}
    return np.array([role_of.get(tag, Role.OTHER) for tag in tagger.tags], dtype=np.uint8)


def role_set(*roles: Role) -> Flags:
    """Indexed by roles, it says which are among these."""
    return np.array([role in roles for role in Role])


NOUNS = role_set(Role.NOUN, Role.NAME)
NOUNS_AND_ADJECTIVES = NOUNS | role_set(Role.ADJECTIVE)
VERB_FORMS = role_set(Role.GERUND, Role.PARTICIPLE)  # which may act as nouns or adjectives
