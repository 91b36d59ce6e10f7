"""The noun phrases and names that could be in a site's gist."""

import numpy as np

from extraction.arrays import Bools, Floats, Ints, firsts, following, offsets_of, previous, ranges, sums_between
from extraction.gist.zones import Zones
from extraction.text.corpus import Corpus
from extraction.text.pos import NOUNS, POS, VERB_FORMS, pos_set
from extraction.text.spans import Spans, find_spans
from extraction.text.vocabulary import Trait

SHORTLIST_SIZE = 700
MAX_PLAIN_TOKENS, MAX_LINKED_TOKENS, MAX_LINKING_WORDS = 5, 7, 3


class Chunker:
    """Finds noun phrases within runs of nouns, names and their modifiers.

    Each array says of each token whether it may be a phrase's `first` word, its `head` (last word), a `member` of it or
    a `link` between two runs, and whether it `opens` or `closes` a run.
    """

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        content = corpus.content_words
        # The tagger is least sure of capitalised words, so they all count.
        named = content & corpus.has(Trait.CAPITAL) & (corpus.in_title_case | ~corpus.opens_sentence)
        named |= content & corpus.has(Trait.MIXED) & ~corpus.has(Trait.HYPHEN)
        noun = named | content & corpus.has_pos(NOUNS | pos_set(POS.GERUND))
        self.modifier: Bools = named | content & (corpus.pos <= POS.PARTICIPLE)
        self.first: Bools = self.modifier
        self.head: Bools = noun.copy()
        if corpus.language.adjectives_follow:
            self.first = noun | self.modifier & following(noun)
            self.head |= self.modifier & previous(self.modifier)
        numbers = np.flatnonzero(corpus.has(Trait.NUMBER) & previous(named))
        words = corpus.vocabulary.words
        self.head[numbers] = [words[word].isdigit() for word in corpus.ids[numbers].tolist()]  # ISO 9001

        self.member: Bools = self.modifier | self.head | (corpus.pos == POS.JOINER)
        linking = corpus.has(Trait.LINKING)
        self.link: Bools = linking & previous(self.head | linking) | corpus.has(Trait.CONJUNCTION)
        # A verb form beside a noun is as often outside the phrase as in it.
        firm = self.member & (named | ~corpus.has_pos(VERB_FORMS))
        self.opens: Bools = ~previous(firm)
        self.closes: Bools = ~following(firm & (self.head | following(self.member)))

    def spans(self) -> Spans:
        """Any part of a run; and runs joined by linking words, as in "Friends of the River"."""
        plain_starts, plain_ends = find_spans(self.first, self.member, self.head, 1, MAX_PLAIN_TOKENS)
        starts, ends = find_spans(self.first, self.member | self.link, self.head & self.closes, 1, MAX_LINKED_TOKENS)
        links = sums_between(self.link, starts, ends)
        kept = np.where(links > 0, links <= MAX_LINKING_WORDS, ends - starts > MAX_PLAIN_TOKENS)
        return Spans(self.corpus, np.append(plain_starts, starts[kept]), np.append(plain_ends, ends[kept]))

    def is_not_fragment(self, spans: Spans) -> Bools:
        """False for a phrase that only occurs inside a longer one, as "source heat" in "ground source heat pump"."""
        corpus, before = self.corpus, spans.starts - 1
        stems = corpus.vocabulary.hashes[corpus.ids[before]]
        varies = spans.total(stems != stems[firsts(spans.phrases, len(spans))][spans.phrases]) > 0
        after_adjective = (corpus.pos[before] == POS.ADJECTIVE) & ~corpus.has(Trait.CAPITAL)[before]
        opens = self.opens[spans.starts] | varies[spans.phrases] | after_adjective & (spans.counts < 3)[spans.phrases]
        closes = self.closes[spans.ends - 1] | (spans.ends - spans.starts == 1)
        # Without a tagger a run may be a whole clause, so its edges prove little.
        return (spans.total(opens & closes) > 0) | (not corpus.language.is_tagged)

    def is_cohesive(self, spans: Spans) -> Bools:
        """A phrase with a loose link, such as "boats in winter", must be a name or a line, or recur in other texts."""
        corpus, language = self.corpus, self.corpus.language
        loose = spans.where(sums_between(corpus.is_one_of(language.loose_links), spans.starts, spans.ends) > 0)
        is_line = corpus.opens_sentence[loose.starts] & (corpus.pos[loose.ends] >= POS.PUNCTUATION)
        is_name = loose.edges_have(Trait.CAPITAL) & (not language.capital_nouns)
        in_one_text = loose.count_distinct(corpus.paragraphs[loose.starts]) == 1
        cohesive: Bools = ~in_one_text | (loose.total(is_line | is_name) > 0)
        return cohesive


class SiteCandidates:
    """The phrases with the best `prescore`, in that order.

    `starts`, `ends` and `lengths` give each one's representative occurrence. `tokens` concatenates the tokens of those
    occurrences, and `words` and `is_content` have an entry for each of them.
    """

    def __init__(self, corpus: Corpus, zones: Zones, salience: Floats) -> None:
        self.corpus = corpus
        self.chunker = Chunker(corpus)
        spans = self.chunker.spans()
        prescore = self._prescore(spans, zones, salience)
        outside_small_print = spans.total(~zones.small_print[corpus.paragraphs[spans.starts]]) > 0
        is_phrase = self.chunker.is_not_fragment(spans) & self.chunker.is_cohesive(spans)
        eligible = np.flatnonzero(is_phrase & outside_small_print)
        best = eligible[np.argsort(-prescore[eligible].round(6), kind="stable")[:SHORTLIST_SIZE]]
        self.spans = spans.only(best)
        self.prescore: Floats = prescore[best]

        self.starts: Ints = self.spans.starts[self.spans.representatives]
        self.ends: Ints = self.spans.ends[self.spans.representatives]
        self.lengths: Ints = self.ends - self.starts
        self.offsets: Ints = offsets_of(self.lengths)  # of each candidate in `tokens`
        self.tokens = ranges(self.starts, self.lengths)
        self.words = corpus.ids[self.tokens]
        self.is_content = corpus.content_words[self.tokens]
        self.word_counts = self.sum_over_tokens(self.is_content)

    def _prescore(self, spans: Spans, zones: Zones, salience: Floats) -> Floats:
        """A cheap estimate of relevance: high for a prominent, whole phrase that is made of salient words."""
        corpus, chunker = self.corpus, self.chunker
        wholeness = np.where(chunker.opens[spans.starts], 1, 0.25) * np.where(chunker.closes[spans.ends - 1], 1, 0.1)
        weight = spans.total(zones.prominence[corpus.paragraphs[spans.starts]] * wholeness)
        of_words = sums_between(salience[corpus.ids] * corpus.content_words, spans.starts, spans.ends)
        topical = spans.maximum(of_words / (spans.ends - spans.starts) ** 0.8)
        prescore: Floats = np.log(weight) + 0.5 * topical - 1.5 * (spans.maximum(wholeness) < 1)
        return prescore

    def __len__(self) -> int:
        return len(self.spans)

    def sum_over_tokens(self, values: Floats | Ints | Bools) -> Floats:
        """For each candidate, the sum of its tokens' values. `values` has a row for each of `tokens`."""
        summed: Floats = np.add.reduceat(values, self.offsets, axis=0, dtype=np.float32)
        return summed

    def word_statistics(self, name: str, values: Floats) -> dict[str, Floats]:
        """Five features of each candidate, from a value for each of `tokens`."""
        return {
            f"{name}, first": values[self.offsets],
            f"{name}, last": values[self.offsets + self.lengths - 1],
            f"{name}, mean": self.sum_over_tokens(values * self.is_content) / self.word_counts,
            f"{name}, least": np.minimum.reduceat(np.where(self.is_content, values, np.inf), self.offsets),
            f"{name}, most": np.maximum.reduceat(np.where(self.is_content, values, -np.inf), self.offsets),
        }
