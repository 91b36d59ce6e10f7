"""The stretches of text that a method may choose from."""

import numpy as np

from extraction.arrays import Flags, Ints, distinct, firsts, following, look_up, sums_between
from extraction.methods.noun_phrases import designations, noun_groups, nouns_and_adjectives
from extraction.methods.options import MethodOptions
from extraction.text.corpus import Corpus
from extraction.text.spans import Spans, stretches
from extraction.text.vocabulary import Trait

LONGEST_NGRAM = 3
LONGEST_GROUP = 5
LONGEST_TERM = 6


def words(corpus: Corpus) -> Spans:
    """TFIDF's: every word that is not a stop word."""
    starts = np.flatnonzero(corpus.content_words)
    return Spans(corpus, starts, starts + 1)


def ngrams(corpus: Corpus) -> Spans:
    """KEA's: one to three words that neither start nor end with a stop word."""
    edge, inside = corpus.content_words, corpus.has(Trait.WORD | Trait.NUMBER | Trait.POSSESSIVE)
    return Spans(corpus, *stretches(edge, inside, edge | designations(corpus), 1, LONGEST_NGRAM))


def _words_of_terms(corpus: Corpus) -> tuple[Flags, Flags]:
    """Nouns and adjectives, less the adjectives that only count or point, as in "many lenders"."""
    nouns, adjectives = nouns_and_adjectives(corpus)
    return nouns, adjectives & ~corpus.cue("pointer")


def terms(corpus: Corpus, shortest: int = 2) -> Spans:
    """C-value's: every match of (Adjective | Noun)+ Noun, nested ones too."""
    nouns, adjectives = _words_of_terms(corpus)
    inside = nouns | adjectives
    return Spans(corpus, *stretches(inside & corpus.content_words, inside, nouns, shortest, LONGEST_TERM))


def whole_groups(corpus: Corpus) -> Spans:
    """In place of TFIDF's or KEA's own: the longest matches of (Adjective | Noun)* Noun."""
    starts, ends = noun_groups(*_words_of_terms(corpus))
    short = ends - starts <= LONGEST_GROUP
    return Spans(corpus, starts[short], ends[short])


def groups_anywhere(corpus: Corpus) -> Spans:
    """The whole groups, also where they stand inside longer ones. A word as short as a formula's "x" is none."""
    starts, ends = noun_groups(*_words_of_terms(corpus))
    telling = np.fromiter(map(len, corpus.vocabulary.words), np.intp)[corpus.ids[starts]] > 2
    kept = (ends - starts <= LONGEST_GROUP) & (telling | (ends - starts > 1) | corpus.has(Trait.UPPER)[starts])
    nested = terms(corpus, shortest=1)
    phrases, found = look_up(nested.keys, distinct(corpus.keys(starts[kept], ends[kept])))
    return nested.only(phrases[found])


def of_allowed_length(corpus: Corpus, starts: Ints, ends: Ints, options: MethodOptions) -> Spans:
    """The spans within the limits on length, where "time-course" is two words."""
    lengths = sums_between(corpus.vocabulary.stem_counts[corpus.ids], starts, ends)
    allowed = (options.min_words <= lengths) & (lengths <= options.max_words)
    return Spans(corpus, starts[allowed], ends[allowed])


def listable(spans: Spans, options: MethodOptions) -> Flags:
    """False for a fragment: several words that only ever stand in one longer group, as "source heat" may."""
    result = np.ones(len(spans), dtype=bool)
    if options.keep_fragments:
        return result
    corpus = spans.corpus
    nouns, adjectives = _words_of_terms(corpus)
    grouped, several = (nouns | adjectives) & ~corpus.has(Trait.STOP), spans.ends - spans.starts > 1
    leads_on = nouns | grouped & following(nouns)
    example = firsts(spans.phrases, len(spans))[spans.phrases]
    sides = (spans.starts, spans.starts - 1, grouped), (spans.ends - 1, spans.ends, leads_on)
    for edges, neighbours, extends in sides:
        stems = corpus.vocabulary.hashes[corpus.ids[neighbours]]
        bound = several & grouped[edges] & extends[neighbours] & (stems == stems[example])
        result &= spans.total(~bound) > 0
    return result
