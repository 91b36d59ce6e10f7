"""A document's noun phrases, and which of them are whole."""

import numpy as np

from extraction.arrays import Flags, Floats, Ints, firsts, ranges, sums_between
from extraction.text.corpus import Corpus
from extraction.text.roles import NOUNS, NOUNS_AND_ADJECTIVES, VERB_FORMS, Role, role_set
from extraction.text.spans import Spans
from extraction.text.vocabulary import Trait

LONGEST = 6
_MODIFIERS = NOUNS_AND_ADJECTIVES | VERB_FORMS
_CLOSES_GROUP = role_set(Role.VERB, Role.CONJUNCTION, Role.PUNCTUATION, Role.END)

# By the roles before, of and after a token: whether it ends a phrase as in "ISO 14001" or "glass blowing is".
_ACTS_AS_NOUN = np.zeros((len(Role),) * 3, dtype=bool)
_ACTS_AS_NOUN[Role.NAME, Role.NUMBER] = True
_ACTS_AS_NOUN[NOUNS_AND_ADJECTIVES, Role.GERUND] = _CLOSES_GROUP


class Candidates:
    """Every run of modifiers that ends in a noun, nested ones too. Occurrences are ordered by end, then start."""

    def __init__(self, corpus: Corpus) -> None:
        # One entry a token.
        roles = corpus.roles.astype(np.intp)
        names = roles == int(Role.NAME)
        self.modifiers: Flags = _MODIFIERS[roles] & corpus.content_words & (names | ~corpus.cue("pointer"))
        nouns = NOUNS[roles] & self.modifiers
        nouns[1:-1] |= _ACTS_AS_NOUN[roles[:-2], roles[1:-1], roles[2:]]
        joiners = (roles == int(Role.JOINER)) | corpus.spelt(["&", *corpus.language.cues.get("of", ())])
        if corpus.language.adjectives_follow:  # as in "moulin à vent restauré"
            nouns[1:] |= nouns[:-1] & ((roles == int(Role.ADJECTIVE)) & self.modifiers)[1:]
            joiners |= corpus.has(Trait.LINKING)
        # A joiner between names, as in "Bank of Tarn", binds them as tightly as two nouns are bound.
        binds = nouns.copy()
        binds[1:-1] |= joiners[1:-1] & names[:-2] & names[2:]

        # One entry a phrase.
        self.spans = spans = _spans(corpus, self.modifiers, self.modifiers | nouns | joiners, nouns)
        example = firsts(spans.phrases, len(spans))
        self.starts: Ints = spans.starts[example]
        self.ends: Ints = spans.ends[example]
        self.left_longer, self.right_longer = _counts_of_longer(spans)
        stands_alone = spans.total(~(binds[spans.starts - 1] | binds[spans.ends])) > 0

        # Seen once, a phrase needs tight joins. Seen more often, it must not always be part of one longer phrase.
        is_loose = self.sums(joiners & ~binds) > 0
        is_part = np.maximum(self.left_longer, self.right_longer) >= spans.counts
        self.whole: Flags = stands_alone & ~np.where(spans.counts > 1, is_part, is_loose)

    def sums(self, values: Floats | Flags) -> Floats:
        """For each phrase, the sum of its tokens' values. The first axis has one entry a token."""
        return sums_between(values, self.starts, self.ends)


def _spans(corpus: Corpus, first: Flags, inside: Flags, last: Flags) -> Spans:
    """As `stretches`, but in the order that lets neighbours in the arrays be nested phrases."""
    ends = last.nonzero()[0] + 1
    run_starts = np.maximum.accumulate(np.arange(1, len(corpus) + 1) * ~inside)
    reach = np.minimum(ends - run_starts[last], LONGEST)
    starts = ranges(ends - reach, reach)
    kept = first[starts]
    return Spans(corpus, starts[kept], ends.repeat(reach)[kept])


def _counts_of_longer(spans: Spans) -> tuple[Floats, Floats]:
    """For each phrase, the mean count of the next longer phrase around it: extended leftward, and rightward."""
    counts, size = spans.counts[spans.phrases], len(spans)
    leftward = np.bincount(spans.phrases[1:], counts[:-1] * (spans.ends[1:] == spans.ends[:-1]), size)
    order = spans.starts.argsort(kind="stable")
    starts, shorter, longer = spans.starts[order], order[:-1], order[1:]
    rightward = np.bincount(spans.phrases[shorter], counts[longer] * (starts[1:] == starts[:-1]), size)
    return leftward / spans.counts, rightward / spans.counts
