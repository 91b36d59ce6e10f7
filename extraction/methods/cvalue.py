"""C-value and NC-value: multi-word terms of the whole site, discounted for nesting and raised by their context."""

import numpy as np

from extraction.arrays import Floats, distinct, firsts, look_up, totals
from extraction.methods import candidates
from extraction.methods.options import MethodOptions
from extraction.methods.ranking import Ranking
from extraction.text.corpus import Corpus
from extraction.text.roles import NOUNS_AND_ADJECTIVES, Role, role_set
from extraction.text.spans import Spans

CONTEXT_TERMS = 100  # how many of the best terms decide the context words' weights
CONTEXT_SHARE = 0.2
_CONTEXT_ROLES = NOUNS_AND_ADJECTIVES | role_set(Role.VERB, Role.GERUND, Role.PARTICIPLE)


def c_values(terms: Spans) -> Floats:
    example = firsts(terms.phrases, len(terms))
    starts, lengths = terms.starts[example], terms.ends[example] - terms.starts[example]
    pairs = [np.zeros(0, dtype=np.intp)]
    for length in range(3, candidates.LONGEST_TERM + 1):
        longer = np.flatnonzero(lengths == length)
        for inner in range(2, length):
            outer = np.repeat(longer, length - inner + 1)
            begin = starts[outer] + np.tile(np.arange(length - inner + 1), len(longer))
            nested, found = look_up(terms.keys, terms.corpus.keys(begin, begin + inner))
            pairs.append((nested << 32 | outer)[found])
    nestings = distinct(np.concatenate(pairs))
    nested, outer = nestings >> 32, nestings & 0xFFFFFFFF
    inside_others = totals(nested, len(terms), terms.counts[outer]) / np.maximum(totals(nested, len(terms)), 1)
    values: Floats = np.log2(lengths) * (terms.counts - inside_others)
    return values


def context_factors(terms: Spans, values: Floats) -> Floats:
    """For each term, the summed weights of the nouns, verbs and adjectives just before and after it."""
    corpus = terms.corpus
    neighbours = np.concatenate([terms.starts - 1, terms.ends])
    counted = (corpus.plays(_CONTEXT_ROLES) & corpus.content_words)[neighbours]
    stems = corpus.vocabulary.stem_numbers[corpus.ids[neighbours[counted]]]
    beside = np.tile(terms.phrases, 2)[counted]

    best = Ranking(terms, values).best(CONTEXT_TERMS)
    is_best = totals(best, len(terms)) > 0
    with_best = distinct((stems << 32 | beside)[is_best[beside]]) >> 32
    weights = totals(with_best, len(corpus.vocabulary)) / max(len(best), 1)
    return totals(beside, len(terms), weights[stems])


def rank(corpus: Corpus, options: MethodOptions) -> Ranking:
    terms = candidates.terms(corpus)
    values = c_values(terms)
    if options.context:
        # A term that only ever stands inside one other is no term, whatever its neighbours.
        values = np.where(values > 0, (1 - CONTEXT_SHARE) * values + CONTEXT_SHARE * context_factors(terms, values), 0)
    return Ranking(terms, values * candidates.listable(terms, options))
