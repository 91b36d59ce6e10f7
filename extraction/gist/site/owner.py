"""Which candidate is the name of the site's owner."""

import numpy as np

from extraction.arrays import Floats
from extraction.gist.site.reading import Reading
from extraction.text.roles import Role
from extraction.text.vocabulary import Trait
from extraction.text.word_table import CLASSES

WORTH_OF_A_NAME = 0.45
_LEAST_SIGNED = 0.2


def owner_name(reading: Reading, worth: Floats) -> int | None:
    """The good phrase that the site signs its titles and structured data with, and uses as a name in its prose."""
    spans, corpus, zones = reading.spans, reading.corpus, reading.zones.of_texts
    before, after = corpus.roles[spans.starts - 1], corpus.roles[spans.ends]
    several = spans.ends - spans.starts > 1
    # "Welcome to the Oxbeck Museum" signs nearly as well as "Visit | Oxbeck Museum" does.
    ends_part = (after >= Role.PUNCTUATION) & (before >= np.where(several, Role.PREPOSITION, Role.PUNCTUATION))
    signs = np.where(ends_part, 1, 0.25)

    def found(zone: str, weights: Floats) -> Floats:
        return spans.total(zones[zone][reading.texts] * weights)

    signed = (
        3 * found("title", signs) / (zones["title"].sum() + 2)
        + np.minimum(found("home title", signs), 1)
        + 2 * found("owner name", signs) / max(zones["owner name"].sum(), 1)
        + np.minimum(found("home description", (before == Role.END) * (after == Role.VERB) * 1.0), 1)
    )
    in_prose = np.minimum(found("narrative", np.ones(len(signs))), 2) / 2
    unnamed = ~corpus.in_title_case & ~corpus.has(Trait.CAPITAL | Trait.MIXED | Trait.DIGIT)
    doubts = 2 * reading.share(unnamed[spans.starts]) + 2 * reading.share(corpus.has(Trait.CODE)[spans.starts])
    candidates = reading.candidates
    doubts += (
        2 * (candidates.lengths == 1) * reading.usage.classes(corpus.ids[candidates.starts])[:, CLASSES.index("place")]
    )
    score = signed + 2 * in_prose + 0.5 * np.minimum(found("footer", signs), 1) + 3 * worth - doubts
    score[(worth < WORTH_OF_A_NAME) | (signed < _LEAST_SIGNED)] = 0
    return int(score.argmax()) if score.max() > 0 else None
