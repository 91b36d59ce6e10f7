"""TFIDF keywords: each page's five weightiest stems, joined over the site."""

from dataclasses import replace

import numpy as np

from extraction.methods import candidates
from extraction.methods.kea_model import load_kea_model
from extraction.methods.options import MethodOptions
from extraction.methods.pages import PageCounts
from extraction.methods.ranking import Ranking
from extraction.text.corpus import Corpus


def rank(corpus: Corpus, options: MethodOptions) -> Ranking:
    model = options.kea_model and load_kea_model(options.kea_model)
    kind = options.candidates or (model and model.candidates)
    spans = candidates.groups_anywhere(corpus) if kind == "nouns" else candidates.words(corpus)
    counts = PageCounts(spans)
    covered = counts.counts * spans.most(spans.ends - spans.starts)[counts.phrases]  # a group counts as its words
    weights = covered / counts.page_totals(covered)
    if counts.tells_pages_apart:
        weights *= counts.rarity[counts.phrases]
    elif model:
        weights *= model.rarity(spans.keys)[counts.phrases]
    weights /= np.maximum(np.sqrt(counts.page_totals(weights**2)), np.finfo(float).tiny)
    return replace(counts.join(weights, counts.counts, options, usual="f"), ties_by_stem=counts.tells_pages_apart)
