"""What the sentences around a candidate do with it: offer it, define something by it, list it."""

import numpy as np

from extraction.arrays import Flags
from extraction.gist.site.reading import Features, Reading
from extraction.text.roles import Role
from extraction.text.vocabulary import Trait


def context(reading: Reading) -> Features:
    spans, corpus, share = reading.spans, reading.corpus, reading.share
    sentences = corpus.opens_sentence.cumsum()

    def follows(cues: Flags, within: int) -> Flags:
        """Whether each occurrence has one of these tokens shortly before it in its sentence."""
        positions = np.concatenate([[-1], np.flatnonzero(cues)])
        latest = positions[positions.searchsorted(spans.starts) - 1]
        near: Flags = (latest >= 0) & (spans.starts - latest <= within) & (sentences[latest] == sentences[spans.starts])
        return near

    we, is_, a, the = map(reading.cue, ("we", "is", "a", "the"))
    separator = corpus.has(Trait.CONJUNCTION) | reading.spelt({","})
    before, after = spans.starts - 1, spans.ends
    prominence = reading.zones.prominence[reading.texts]
    return {
        "said of us": share(follows(we, 25)),
        "offered": share(follows(reading.cue("offer"), 15)),
        "after our": share(we[before]),
        "after a": share(a[before]),
        "after the": share(the[before]),
        "after at": share(reading.cue("at")[before]),
        "defines": np.log1p(spans.total(follows(a & np.roll(is_, 1), 6) * prominence)),
        "is defined": np.log1p(spans.total((is_ & np.roll(a | the, -1))[after] * prominence)),
        "listed": share(separator[before] & (separator[after] | (corpus.roles[after] >= Role.PUNCTUATION))),
    }
