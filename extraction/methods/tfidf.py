"""TFIDF keywords: each page's five weightiest stems, joined over the site."""

import numpy as np

from extraction.methods.options import MethodOptions
from extraction.methods.pages import PageCounts
from extraction.methods.ranking import Ranking
from extraction.text.corpus import Corpus
from extraction.text.spans import Spans


def rank(corpus: Corpus, options: MethodOptions) -> Ranking:
    starts = np.flatnonzero(corpus.content_words)
    counts = PageCounts(Spans(corpus, starts, starts + 1))
    weights = counts.counts / counts.page_totals(counts.counts)
    rarity = np.log2(counts.page_count / counts.pages_with_phrase[counts.phrases])
    if rarity.any():  # on one page, or on copies of it, every IDF is zero
        weights *= rarity
    weights /= np.maximum(np.sqrt(counts.page_totals(weights**2)), np.finfo(float).tiny)
    return counts.join(weights, counts.counts, options, usual="f")
