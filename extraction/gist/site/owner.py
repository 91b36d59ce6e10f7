"""Which candidate is the name of the site's owner."""

import numpy as np

from extraction.arrays import Flags, Floats
from extraction.gist.site.reading import Reading
from extraction.text.roles import Role
from extraction.text.vocabulary import Trait
from extraction.text.word_table import CLASSES

WORTH_OF_A_NAME = 0.45
_LEAST_SIGNED = 0.2
_INSIDE_A_PART = 0.25  # how much a phrase signs a title, where it is not the end of one of its parts
# What each kind of evidence, from 0 to 1, counts for.
_SIGNS = {"titles": 3, "home title": 1, "structured data": 2, "subject of the description": 1}
_OTHER_EVIDENCE = {"worth": 3, "in prose": 2, "in the footer": 0.5, "small letters": -2, "file name": -2, "place": -2}


def owner_name(reading: Reading, worth: Floats) -> int | None:
    """The good phrase that the site signs its titles and structured data with, and uses as a name in its prose."""
    evidence = {"worth": worth} | _signs(reading) | _doubts(reading)
    signed = np.sum([weight * evidence[name] for name, weight in _SIGNS.items()], axis=0)
    score = signed + np.sum([weight * evidence[name] for name, weight in _OTHER_EVIDENCE.items()], axis=0)
    score[(worth < WORTH_OF_A_NAME) | (signed < _LEAST_SIGNED)] = 0
    return int(score.argmax()) if score.max() > 0 else None


def _signs(reading: Reading) -> dict[str, Floats]:
    spans, roles, zones = reading.spans, reading.corpus.roles, reading.zones.of_texts
    before, after = roles[spans.starts - 1], roles[spans.ends]
    several = spans.ends - spans.starts > 1
    # "Welcome to the Oxbeck Museum" signs nearly as well as "Visit | Oxbeck Museum" does.
    ends_part = (after >= Role.PUNCTUATION) & (before >= np.where(several, Role.PREPOSITION, Role.PUNCTUATION))
    signs = np.where(ends_part, 1, _INSIDE_A_PART)
    is_subject = (before == Role.END) & (after == Role.VERB)

    def found(zone: str, weights: Floats | Flags | int = 1) -> Floats:
        return spans.total(zones[zone][reading.texts] * weights)

    return {
        "titles": found("title", signs) / (zones["title"].sum() + 2),  # one or two titles prove little
        "home title": found("home title", signs).clip(max=1),
        "structured data": found("owner name", signs) / max(zones["owner name"].sum(), 1),
        "subject of the description": found("home description", is_subject).clip(max=1),
        "in prose": (found("narrative") / 2).clip(max=1),
        "in the footer": found("footer", signs).clip(max=1),
    }


def _doubts(reading: Reading) -> dict[str, Floats]:
    corpus, starts, candidates = reading.corpus, reading.spans.starts, reading.candidates
    small = ~corpus.in_title_case & ~corpus.has(Trait.CAPITAL | Trait.MIXED | Trait.DIGIT)
    place = reading.usage.classes(corpus.ids[candidates.starts])[:, CLASSES.index("place")]
    return {
        "small letters": reading.share(small[starts]),
        "file name": reading.share(corpus.has(Trait.CODE)[starts]),
        "place": place * (candidates.lengths == 1),
    }
