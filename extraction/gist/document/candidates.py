"""A document's noun phrases, and which of them are whole."""

import numpy as np

from extraction.arrays import Flags, Floats, Ints, firsts, ranges
from extraction.text.corpus import Corpus
from extraction.text.roles import Role
from extraction.text.spans import Spans
from extraction.text.vocabulary import Trait

LONGEST = 6
_JOINING_WORDS = frozenset({"of", "&"})
# English adjectives that count or point, as determiners do, and so are no part of a phrase.
_POINTERS = frozenset(
    """certain different few fewer following former further last latter less many more most much next numerous other
    own particular previous recent same several such various""".split()  # noqa: SIM905
)


def _role_table(*roles: Role) -> Flags:
    """Indexed by roles, it says which are among these. On a short text that is quicker than `Corpus.plays`."""
    return np.array([role in roles for role in Role])


_NAME = _role_table(Role.NAME)
ADJECTIVE = _role_table(Role.ADJECTIVE)
VERB_FORM = _role_table(Role.GERUND, Role.PARTICIPLE)
_NOUN = _role_table(Role.NOUN, Role.NAME)
_MODIFIER = _NOUN | ADJECTIVE | VERB_FORM
_JOINER = _role_table(Role.JOINER)
_CLOSES_GROUP = _role_table(Role.VERB, Role.CONJUNCTION, Role.PUNCTUATION, Role.END)

# By the roles before, of and after a token: whether it ends a phrase as in "ISO 14001" or "glass blowing is".
_ACTS_AS_NOUN = np.zeros((len(Role),) * 3, dtype=bool)
_ACTS_AS_NOUN[Role.NAME, Role.NUMBER] = True
_ACTS_AS_NOUN[_NOUN | ADJECTIVE, Role.GERUND] = _CLOSES_GROUP


class Candidates:
    """Every run of modifiers that ends in a noun, nested ones too. Occurrences are ordered by end, then start."""

    def __init__(self, corpus: Corpus) -> None:
        # One entry a token.
        roles = corpus.roles.astype(np.intp)
        self.roles: Ints = roles
        self.modifiers: Flags = _MODIFIER[roles] & corpus.content_words & (_NAME[roles] | ~_among(corpus, _POINTERS))
        nouns = _NOUN[roles] & self.modifiers
        nouns[1:-1] |= _ACTS_AS_NOUN[roles[:-2], roles[1:-1], roles[2:]]
        joiners = _JOINER[roles] | _among(corpus, _JOINING_WORDS)
        if corpus.language.adjectives_follow:  # as in "moulin à vent restauré"
            nouns[1:] |= nouns[:-1] & (ADJECTIVE[roles] & self.modifiers)[1:]
            joiners |= corpus.has(Trait.LINKING)
        # A joiner between names, as in "Bank of Tarn", binds them as tightly as two nouns are bound.
        names, binds = _NAME[roles], nouns.copy()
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
        running = np.zeros((len(values) + 1, *values.shape[1:]))
        values.cumsum(axis=0, out=running[1:])
        sums: Floats = running.take(self.ends, axis=0) - running.take(self.starts, axis=0)
        return sums


def _among(corpus: Corpus, words: frozenset[str]) -> Flags:
    folded = corpus.vocabulary.folded
    found: Flags = np.frombuffer(bytes(map(words.__contains__, folded)), bool)[corpus.ids]
    return found


def _spans(corpus: Corpus, first: Flags, inside: Flags, last: Flags) -> Spans:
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
