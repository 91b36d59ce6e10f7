"""Count phrases page by page, and aggregate each page's best five into one list, as the 2005 paper does."""

import numpy as np

from extraction.arrays import Floats, Ints, group_pairs, maxima, minima, positions_in_groups, run_starts, totals
from extraction.methods.base import Aggregate, MethodOptions, Ranking
from extraction.text.spans import Spans

PHRASES_PER_PAGE = 5


class PageCounts:
    """`pages`, `phrases`, `counts` and `first_starts` have an entry for each phrase of each page, ordered by page."""

    def __init__(self, spans: Spans) -> None:
        self.spans = spans
        self.pages, self.phrases, pair_of = group_pairs(spans.corpus.documents[spans.starts], spans.phrases)
        self.counts = totals(pair_of, len(self.pages))
        self.first_starts = minima(pair_of, len(self.pages), spans.starts, len(spans.corpus))
        self.page_count = int(run_starts(self.pages).sum())
        self.pages_with_phrase = totals(self.phrases, len(spans))
        self.idf: Floats = np.log2(self.page_count / self.pages_with_phrase)
        self.has_idf = bool(self.idf.any())  # on one page, or on copies of it, every IDF is zero

    def page_totals(self, values: Floats) -> Floats:
        """For each pair, the sum of the values on its page."""
        return totals(self.pages, self.spans.corpus.document_count, values)[self.pages]

    def aggregate(self, weights: Floats, ties: Floats, options: MethodOptions, default: Aggregate) -> Ranking:
        """Rank the pages' best phrases by their number of pages (`f`), summed weight (`W`) or average weight (`A`).

        On a lone page, all phrases are ranked by their weights.
        """
        size = len(self.spans)
        if not self.has_idf:
            return Ranking(self.spans, totals(self.phrases, size, weights), totals(self.phrases, size, ties))
        best = self._best_of_each_page(weights, ties)
        summed = totals(self.phrases[best], size, weights[best])
        pages = totals(self.phrases[best], size)
        aggregate = options.aggregate or default
        if aggregate == "W":
            return Ranking(self.spans, summed)
        if options.pages_counted == "containing":
            pages = np.where(pages > 0, self.pages_with_phrase, 0)
        return Ranking(self.spans, pages if aggregate == "f" else summed / np.maximum(pages, 1), summed)

    def _best_of_each_page(self, weights: Floats, ties: Floats) -> Ints:
        # Sorting every pair is slow. The fifth highest distinct weight of a page bounds its best five.
        remaining = weights.copy()
        for _ in range(PHRASES_PER_PAGE):
            floor = maxima(self.pages, self.spans.corpus.document_count, remaining)[self.pages]
            remaining[remaining >= floor] = 0
        near = np.flatnonzero((weights >= floor) & (weights > 0))
        near = near[np.lexsort((self.first_starts[near], -ties[near], -weights[near], self.pages[near]))]
        return near[positions_in_groups(self.pages[near]) < PHRASES_PER_PAGE]
