"""The noun phrases and names that could be in a site's gist."""

import numpy as np

from extraction.arrays import Bools, Floats, Ints, offsets_of, ranges, sums_between
from extraction.gist.zones import Zones
from extraction.text.chunker import Chunker
from extraction.text.corpus import Corpus
from extraction.text.spans import Spans

SHORTLIST_SIZE = 700


class SiteCandidates:
    """The phrases with the best `prescore`, in that order.

    `starts`, `ends` and `lengths` give each one's representative occurrence. `tokens` concatenates the tokens of those
    occurrences, and `words` and `is_content` have an entry for each of them.
    """

    def __init__(self, corpus: Corpus, zones: Zones, salience: Floats) -> None:
        self.corpus = corpus
        self.chunker = Chunker(corpus)
        spans = self.chunker.phrases()
        prescore = self._prescore(spans, zones, salience)
        outside_small_print = spans.total(~zones.small_print[corpus.paragraphs[spans.starts]]) > 0
        eligible = np.flatnonzero(self.chunker.is_whole(spans) & outside_small_print)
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
