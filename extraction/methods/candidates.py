"""Candidate selection: the spans that each method's paper prescribes, in the terms of the `Chunker`."""

import numpy as np

from extraction.arrays import (
    Bools,
    Ints,
    distinct,
    following,
    group,
    last_before,
    look_up,
    positions_in_groups,
    previous,
    sums_between,
    totals,
)
from extraction.methods.base import MethodOptions
from extraction.text.chunker import Chunker
from extraction.text.corpus import Corpus
from extraction.text.pos import POS
from extraction.text.spans import Spans, find_spans
from extraction.text.vocabulary import Trait

MAX_NGRAM_TOKENS = 3
MAX_GROUP_TOKENS = 5
MAX_TERM_TOKENS = 6


def words(corpus: Corpus) -> Spans:
    """TFIDF's candidates: every word that is not a stop word."""
    starts = np.flatnonzero(corpus.content_words)
    hashes, stems = group(corpus.vocabulary.hashes)  # a word's key is its hash, so the tokens need no sorting
    stems = stems[corpus.ids[starts]]
    is_used = totals(stems, len(hashes)) > 0
    return Spans(corpus, starts, starts + 1, (hashes[is_used], (is_used.cumsum() - 1)[stems]))


def ngrams(corpus: Corpus) -> Spans:
    """KEA's candidates: one to three words that neither start nor end with a stop word."""
    edge, inside = corpus.content_words, corpus.has(Trait.WORD | Trait.NUMBER | Trait.POSSESSIVE)
    return Spans(corpus, *find_spans(edge, inside, edge | Chunker(corpus).numbers_of_names, 1, MAX_NGRAM_TOKENS))


def terms(corpus: Corpus, shortest: int = 2) -> Spans:
    """C-value's candidates: every match of (Adjective | Noun)+ Noun, nested ones too."""
    chunker = Chunker(corpus)
    first = chunker.in_group & corpus.content_words
    return Spans(corpus, *find_spans(first, chunker.in_group, chunker.nouns, shortest, MAX_TERM_TOKENS))


def whole_groups(corpus: Corpus) -> Spans:
    """KEA's candidates with `--candidates nouns`: the longest matches of (Adjective | Noun)* Noun."""
    chunker = Chunker(corpus)
    starts, ends = _longest_matches(chunker.in_group, chunker.nouns)
    short = ends - starts <= MAX_GROUP_TOKENS
    return Spans(corpus, starts[short], ends[short])


def groups_anywhere(corpus: Corpus) -> Spans:
    """TFIDF's candidates with `--candidates nouns`: the whole groups, also counted inside longer ones.

    A single word of one or two letters, such as a formula's "x", is left out unless it is an acronym.
    """
    groups, nested = whole_groups(corpus), terms(corpus, shortest=1)
    is_long = np.fromiter(map(len, corpus.vocabulary.words), np.intp)[corpus.ids[groups.starts]] > 2
    kept = is_long | (groups.ends - groups.starts > 1) | corpus.has(Trait.UPPER)[groups.starts]
    phrases, found = look_up(nested.keys, distinct(groups.keys[groups.phrases[kept]]))
    return nested.only(phrases[found])


def noun_phrases(corpus: Corpus) -> tuple[Ints, Ints]:
    """Starts and ends of the longest matches of Liu's pattern: a conjunction may join adjectives, or two groups."""
    chunker, conjunctions = Chunker(corpus), corpus.pos == POS.CONJUNCTION
    adjectives = chunker.all_adjectives
    inside = chunker.in_group | adjectives | previous(adjectives) & conjunctions & following(adjectives)
    starts, ends = _longest_matches(inside, chunker.nouns)
    continues = np.zeros(len(starts), dtype=bool)
    continues[1:] = (starts[1:] == ends[:-1] + 1) & conjunctions[ends[:-1]]
    is_second = positions_in_groups((~continues).cumsum()) % 2 == 1
    return starts[~is_second], ends[~following(is_second)]


def _longest_matches(inside: Bools, last: Bools) -> tuple[Ints, Ints]:
    """Starts and ends of each run of `inside` tokens, up to its last `last` token."""
    edges = np.flatnonzero(inside != previous(inside))
    starts, ends = edges[::2], last_before(last)[edges[1::2] - 1] + 1
    return starts[ends > starts], ends[ends > starts]


def of_allowed_length(corpus: Corpus, starts: Ints, ends: Ints, options: MethodOptions) -> Spans:
    """The spans within the limits on length, where "time-course" is two words."""
    lengths = sums_between(corpus.vocabulary.stem_counts[corpus.ids], starts, ends)
    allowed = (options.min_words <= lengths) & (lengths <= options.max_words)
    return Spans(corpus, starts[allowed], ends[allowed])


def is_listed(spans: Spans, options: MethodOptions) -> Bools:
    """False for a fragment of several words, unless the options keep those, as the papers do."""
    if options.keep_fragments:
        return np.ones(len(spans), dtype=bool)
    chunker = Chunker(spans.corpus)
    # The papers' patterns stop at a possessive, so what follows one is as whole as they can give it.
    is_owned = spans.corpus.has(Trait.POSSESSIVE)[spans.starts - 1] & chunker.closes[spans.ends - 1]
    is_word = spans.maximum(spans.ends - spans.starts) == 1
    found: Bools = chunker.is_not_fragment(spans) | (spans.total(is_owned) > 0) | is_word
    return found
