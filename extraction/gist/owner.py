"""Find the candidate phrase that is the name of the site's owner."""

import numpy as np

from extraction.arrays import Bools, Floats
from extraction.gist.analysis import SiteAnalysis
from extraction.text.pos import POS
from extraction.text.vocabulary import Trait
from extraction.text.word_classes import CLASSES

MIN_RELEVANCE = 0.45
_MIN_DECLARED = 0.2
_INSIDE_A_TITLE = 0.25  # what an occurrence counts for if it does not end a part of the title
# The weight of each kind of evidence, which is from 0 to 1. A name needs _MIN_DECLARED from the first group.
_DECLARED_WEIGHTS = {"titles": 3, "home title": 1, "structured data": 2, "subject of the description": 1}
_OTHER_WEIGHTS = {
    "relevance": 3,
    "in prose": 2,
    "in the footer": 0.5,
    "small letters": -2,
    "file name": -2,
    "place": -2,
}


def owner_name(analysis: SiteAnalysis, relevance: Floats) -> int | None:
    """The relevant candidate that the site's titles and structured data most clearly give as its name, if any."""
    evidence = {"relevance": relevance} | _evidence_for(analysis) | _evidence_against(analysis)
    declared = np.sum([weight * evidence[name] for name, weight in _DECLARED_WEIGHTS.items()], axis=0)
    score = declared + np.sum([weight * evidence[name] for name, weight in _OTHER_WEIGHTS.items()], axis=0)
    score[(relevance < MIN_RELEVANCE) | (declared < _MIN_DECLARED)] = 0
    return int(score.argmax()) if score.max() > 0 else None


def _evidence_for(analysis: SiteAnalysis) -> dict[str, Floats]:
    spans, pos, zones = analysis.spans, analysis.corpus.pos, analysis.zones.of_texts
    before, after = pos[spans.starts - 1], pos[spans.ends]
    several = spans.ends - spans.starts > 1
    # "Welcome to the Oxbeck Museum" names the owner nearly as clearly as "Visit | Oxbeck Museum" does.
    ends_part = (after >= POS.PUNCTUATION) & (before >= np.where(several, POS.PREPOSITION, POS.PUNCTUATION))
    strength = np.where(ends_part, 1, _INSIDE_A_TITLE)
    is_subject = (before == POS.END) & (after == POS.VERB)

    def found(zone: str, weights: Floats | Bools | int = 1) -> Floats:
        return spans.total(zones[zone][analysis.texts] * weights)

    return {
        "titles": found("title", strength) / (zones["title"].sum() + 2),  # one or two titles prove little
        "home title": found("home title", strength).clip(max=1),
        "structured data": found("owner name", strength) / max(zones["owner name"].sum(), 1),
        "subject of the description": found("home description", is_subject).clip(max=1),
        "in prose": (found("narrative") / 2).clip(max=1),
        "in the footer": found("footer", strength).clip(max=1),
    }


def _evidence_against(analysis: SiteAnalysis) -> dict[str, Floats]:
    corpus, starts, candidates = analysis.corpus, analysis.spans.starts, analysis.candidates
    small = ~corpus.in_title_case & ~corpus.has(Trait.CAPITAL | Trait.MIXED | Trait.DIGIT)
    place = analysis.word_features.classes(corpus.ids[candidates.starts])[:, CLASSES.index("place")]
    return {
        "small letters": analysis.share(small[starts]),
        "file name": analysis.share(corpus.has(Trait.CODE)[starts]),
        "place": place * (candidates.lengths == 1),
    }
