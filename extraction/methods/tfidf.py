"""TFIDF keywords: each page's five stems of highest weight, aggregated over the site."""

from dataclasses import replace

import numpy as np

from extraction.methods import candidates
from extraction.methods.base import MethodOptions, Ranking
from extraction.methods.kea import load_kea_model
from extraction.methods.page_counts import PageCounts
from extraction.text.corpus import Corpus


def rank(corpus: Corpus, options: MethodOptions) -> Ranking:
    model = options.kea_model and load_kea_model(options.kea_model)
    kind = options.candidates or (model and model.candidates)
    spans = candidates.groups_anywhere(corpus) if kind == "nouns" else candidates.words(corpus)
    counts = PageCounts(spans)
    covered = counts.counts * spans.maximum(spans.ends - spans.starts)[counts.phrases]  # a group counts as its words
    weights = covered / counts.page_totals(covered)
    if counts.has_idf:
        weights *= counts.idf[counts.phrases]
    elif model:
        weights *= model.idf(spans.keys)[counts.phrases]
    weights /= np.maximum(np.sqrt(counts.page_totals(weights**2)), np.finfo(float).tiny)
    return replace(counts.aggregate(weights, counts.counts, options, default="f"), ties_by_stem=counts.has_idf)
