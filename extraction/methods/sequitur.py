"""Liu's key noun phrases: those in the most frequent rules of the text's Sequitur grammar."""

import numpy as np

from extraction.arrays import Ints, distinct_pairs, last_before, ranges
from extraction.methods.base import MethodOptions, Ranking
from extraction.methods.candidates import is_listed, noun_phrases, of_allowed_length
from extraction.methods.grammar import infer_grammar
from extraction.text.chunker import Chunker
from extraction.text.corpus import Corpus
from extraction.text.pos import POS

DELIMITER = 0


def symbols_of(corpus: Corpus) -> Ints:
    """A number for the stem of each noun, adjective and conjunction, and the delimiter for every other token."""
    chunker = Chunker(corpus)
    kept = chunker.in_group | chunker.all_adjectives | (corpus.pos == POS.CONJUNCTION)
    return np.where(kept, corpus.vocabulary.stem_numbers[corpus.ids] + 1, DELIMITER)


def phrases_within(corpus: Corpus, rule_starts: Ints, rule_ends: Ints) -> tuple[Ints, Ints]:
    """The noun phrases that these uses of rules hold, whole or cut at a rule's edge. Each occurrence comes once."""
    starts, ends = noun_phrases(corpus)
    reach = np.zeros(len(corpus) + 1, dtype=np.intp)
    np.maximum.at(reach, rule_starts, rule_ends)
    whole = np.maximum.accumulate(reach)[starts] >= ends
    found = [(starts[whole], ends[whole])]

    phrase_at = np.full(len(corpus), -1)
    phrase_at[ranges(starts, ends - starts)] = np.repeat(np.arange(len(starts)), ends - starts)
    last_noun = last_before(Chunker(corpus).nouns)
    for phrases in (phrase_at[rule_starts], phrase_at[rule_ends - 1]):
        cut = phrases >= 0
        first = np.maximum(rule_starts[cut], starts[phrases[cut]])
        first += ~corpus.content_words[first]  # a phrase does not open with "and"
        end = last_noun[np.minimum(rule_ends[cut], ends[phrases[cut]]) - 1] + 1
        found.append((first[end > first], end[end > first]))
    return distinct_pairs(*map(np.concatenate, zip(*found, strict=True)))


def rank(corpus: Corpus, options: MethodOptions) -> Ranking:
    grammar = infer_grammar(symbols_of(corpus))
    rules, starts = grammar.derivation
    chosen = (grammar.frequencies >= options.min_frequency) & (grammar.lengths > 0)
    chosen[0] &= options.start_rule
    rules, starts = rules[chosen[rules]], starts[chosen[rules]]
    spans = of_allowed_length(corpus, *phrases_within(corpus, starts, starts + grammar.lengths[rules]), options)
    return Ranking(spans, spans.counts * is_listed(spans, options))
