"""Candidate selection: the spans that each method ranks."""

import numpy as np

from extraction.arrays import Bools, Ints, distinct, firsts, following, look_up, sums_between
from extraction.methods.base import MethodOptions
from extraction.methods.noun_phrases import acronym_numbers, noun_groups, nouns_and_adjectives
from extraction.text.corpus import Corpus
from extraction.text.spans import Spans, find_spans
from extraction.text.vocabulary import Trait

MAX_NGRAM_TOKENS = 3
MAX_GROUP_TOKENS = 5
MAX_TERM_TOKENS = 6


def words(corpus: Corpus) -> Spans:
    """TFIDF's candidates: every word that is not a stop word."""
    starts = np.flatnonzero(corpus.content_words)
    return Spans(corpus, starts, starts + 1)


def ngrams(corpus: Corpus) -> Spans:
    """KEA's candidates: one to three words that neither start nor end with a stop word."""
    edge, inside = corpus.content_words, corpus.has(Trait.WORD | Trait.NUMBER | Trait.POSSESSIVE)
    return Spans(corpus, *find_spans(edge, inside, edge | acronym_numbers(corpus), 1, MAX_NGRAM_TOKENS))


def _words_of_terms(corpus: Corpus) -> tuple[Bools, Bools]:
    """Nouns and adjectives, less the adjectives that only count or point, as in "many lenders"."""
    nouns, adjectives = nouns_and_adjectives(corpus)
    return nouns, adjectives & ~corpus.is_cue("pointer")


def terms(corpus: Corpus, shortest: int = 2) -> Spans:
    """C-value's candidates: every match of (Adjective | Noun)+ Noun, nested ones too."""
    nouns, adjectives = _words_of_terms(corpus)
    inside = nouns | adjectives
    return Spans(corpus, *find_spans(inside & corpus.content_words, inside, nouns, shortest, MAX_TERM_TOKENS))


def whole_groups(corpus: Corpus) -> Spans:
    """KEA's candidates with `--candidates nouns`: the longest matches of (Adjective | Noun)* Noun."""
    starts, ends = noun_groups(*_words_of_terms(corpus))
    short = ends - starts <= MAX_GROUP_TOKENS
    return Spans(corpus, starts[short], ends[short])


def groups_anywhere(corpus: Corpus) -> Spans:
    """TFIDF's candidates with `--candidates nouns`: the whole groups, also counted inside longer ones.

    A single word of one or two letters, such as a formula's "x", is left out unless it is an acronym.
    """
    starts, ends = noun_groups(*_words_of_terms(corpus))
    is_long = np.fromiter(map(len, corpus.vocabulary.words), np.intp)[corpus.ids[starts]] > 2
    kept = (ends - starts <= MAX_GROUP_TOKENS) & (is_long | (ends - starts > 1) | corpus.has(Trait.UPPER)[starts])
    nested = terms(corpus, shortest=1)
    phrases, found = look_up(nested.keys, distinct(corpus.keys(starts[kept], ends[kept])))
    return nested.only(phrases[found])


def of_allowed_length(corpus: Corpus, starts: Ints, ends: Ints, options: MethodOptions) -> Spans:
    """The spans within the limits on length, where "time-course" is two words."""
    lengths = sums_between(corpus.vocabulary.stem_counts[corpus.ids], starts, ends)
    allowed = (options.min_words <= lengths) & (lengths <= options.max_words)
    return Spans(corpus, starts[allowed], ends[allowed])


def is_not_fragment(spans: Spans, options: MethodOptions) -> Bools:
    """False for a phrase that only occurs inside one longer group, as "source heat" in "ground source heat pump"."""
    result = np.ones(len(spans), dtype=bool)
    if options.keep_fragments:
        return result
    corpus = spans.corpus
    nouns, adjectives = _words_of_terms(corpus)
    grouped, several = (nouns | adjectives) & ~corpus.has(Trait.STOP), spans.ends - spans.starts > 1
    continues_group = nouns | grouped & following(nouns)
    example = firsts(spans.phrases, len(spans))[spans.phrases]
    sides = (spans.starts, spans.starts - 1, grouped), (spans.ends - 1, spans.ends, continues_group)
    for edges, neighbours, extends in sides:
        stems = corpus.vocabulary.hashes[corpus.ids[neighbours]]
        bound = several & grouped[edges] & extends[neighbours] & (stems == stems[example])
        result &= spans.total(~bound) > 0
    return result
