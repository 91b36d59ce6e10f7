"""C-value and NC-value: multi-word terms of the whole site, discounted for nesting and raised by their context."""

import numpy as np

from extraction.arrays import Floats, distinct_pairs, firsts, totals
from extraction.methods import candidates
from extraction.methods.base import MethodOptions, Ranking
from extraction.text.corpus import Corpus
from extraction.text.pos import NOUNS_AND_ADJECTIVES, POS, VERB_FORMS, pos_set
from extraction.text.spans import Spans

CONTEXT_TERMS = 100  # how many of the best terms decide the context words' weights
CONTEXT_SHARE = 0.2
_CONTEXT_POS = NOUNS_AND_ADJECTIVES | VERB_FORMS | pos_set(POS.VERB)


def c_values(terms: Spans) -> Floats:
    """For each term, log2(length) times its count less the mean count of the longer terms that contain it."""
    example = firsts(terms.phrases, len(terms))
    starts, ends = terms.starts[example], terms.ends[example]
    nested, outer = distinct_pairs(*terms.nested_pairs(starts, ends, shortest=2))
    inside_others = totals(nested, len(terms), terms.counts[outer]) / np.maximum(totals(nested, len(terms)), 1)
    values: Floats = np.log2(ends - starts) * (terms.counts - inside_others)
    return values


def context_factors(terms: Spans, values: Floats) -> Floats:
    """For each term, the summed weights of the nouns, verbs and adjectives just before and after it."""
    corpus = terms.corpus
    neighbours = np.concatenate([terms.starts - 1, terms.ends])
    counted = (corpus.has_pos(_CONTEXT_POS) & corpus.content_words)[neighbours]
    stems = corpus.vocabulary.stem_numbers[corpus.ids[neighbours[counted]]]
    beside = np.tile(terms.phrases, 2)[counted]

    best = Ranking(terms, values).best(CONTEXT_TERMS)
    is_best = totals(best, len(terms)) > 0
    with_best = distinct_pairs(stems[is_best[beside]], beside[is_best[beside]])[0]
    weights = totals(with_best, len(corpus.vocabulary)) / max(len(best), 1)
    return totals(beside, len(terms), weights[stems])


def rank(corpus: Corpus, options: MethodOptions) -> Ranking:
    terms = candidates.terms(corpus)
    values = c_values(terms)
    if options.context:
        # A term that only ever stands inside one other is no term, whatever its neighbours.
        values = np.where(values > 0, (1 - CONTEXT_SHARE) * values + CONTEXT_SHARE * context_factors(terms, values), 0)
    return Ranking(terms, values * candidates.is_listed(terms, options))
