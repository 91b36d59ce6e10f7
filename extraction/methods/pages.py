"""Phrases counted page by page, and the paper's way of joining each page's top five into one list."""

import numpy as np

from extraction.arrays import Floats, Ints, group_pairs, maxima, minima, places_within, run_starts, totals
from extraction.methods.options import Aggregate, MethodOptions
from extraction.methods.ranking import Ranking
from extraction.text.spans import Spans

PHRASES_A_PAGE = 5


class PageCounts:
    """One entry for each pair of a page and a phrase on it, ordered by page."""

    def __init__(self, spans: Spans) -> None:
        self.spans = spans
        self.pages, self.phrases, pair_of = group_pairs(spans.corpus.documents[spans.starts], spans.phrases)
        self.counts = totals(pair_of, len(self.pages))
        self.first_starts = minima(pair_of, len(self.pages), spans.starts, len(spans.corpus))
        self.page_count = int(run_starts(self.pages).sum())
        self.pages_with_phrase = totals(self.phrases, len(spans))
        self.rarity: Floats = np.log2(self.page_count / self.pages_with_phrase)
        self.tells_pages_apart = bool(self.rarity.any())  # on one page, or on copies of it, every IDF is zero

    def page_totals(self, values: Floats) -> Floats:
        """For each pair, the sum of the values on its page."""
        return totals(self.pages, self.spans.corpus.document_count, values)[self.pages]

    def join(self, weights: Floats, ties: Floats, options: MethodOptions, usual: Aggregate) -> Ranking:
        """Rank by `f`, `W` or `A` over each page's best five. A lone page is ranked whole, by its weights."""
        size = len(self.spans)
        if not self.tells_pages_apart:
            return Ranking(self.spans, totals(self.phrases, size, weights), totals(self.phrases, size, ties))
        best = self._best_of_each_page(weights, ties)
        summed = totals(self.phrases[best], size, weights[best])
        pages = totals(self.phrases[best], size)
        aggregate = options.aggregate or usual
        if aggregate == "W":
            return Ranking(self.spans, summed)
        if options.pages_counted == "containing":
            pages = np.where(pages > 0, self.pages_with_phrase, 0)
        return Ranking(self.spans, pages if aggregate == "f" else summed / np.maximum(pages, 1), summed)

    def _best_of_each_page(self, weights: Floats, ties: Floats) -> Ints:
        # Sorting every pair is slow. The fifth highest distinct weight of a page bounds its best five.
        remaining = weights.copy()
        for _ in range(PHRASES_A_PAGE):
            floor = maxima(self.pages, self.spans.corpus.document_count, remaining)[self.pages]
            remaining[remaining >= floor] = 0
        near = np.flatnonzero((weights >= floor) & (weights > 0))
        near = near[np.lexsort((self.first_starts[near], -ties[near], -weights[near], self.pages[near]))]
        return near[places_within(self.pages[near]) < PHRASES_A_PAGE]
