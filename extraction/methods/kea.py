"""KEA: Naive Bayes on a phrase's TFIDF and first position; each page's five likeliest, joined over the site."""

from dataclasses import replace

import numpy as np

from extraction.arrays import Floats, offsets_of, totals
from extraction.methods import candidates
from extraction.methods.kea_model import load_kea_model
from extraction.methods.options import Candidates, MethodOptions
from extraction.methods.pages import PageCounts
from extraction.methods.ranking import Ranking
from extraction.text.corpus import Corpus
from extraction.text.vocabulary import Trait

_COUNTED = Trait.WORD | Trait.NUMBER
RENORMALISED = 25  # a site's best phrases, whose weights are scaled to unit length


def count_candidates(corpus: Corpus, kind: Candidates) -> PageCounts:
    return PageCounts(candidates.whole_groups(corpus) if kind == "nouns" else candidates.ngrams(corpus))


def page_sizes(corpus: Corpus) -> Floats:
    return totals(corpus.documents, corpus.document_count, corpus.has(_COUNTED))


def features(counts: PageCounts, rarity: Floats, least_size: float = 0) -> tuple[Floats, Floats]:
    """TFIDF, and the share of the page's words that come before the phrase."""
    corpus = counts.spans.corpus
    sizes = page_sizes(corpus)
    before = corpus.has(_COUNTED).cumsum()[counts.first_starts] - 1 - offsets_of(sizes.astype(np.intp))[counts.pages]
    tfidf = counts.counts / np.maximum(sizes, least_size)[counts.pages] * rarity[counts.phrases]
    return tfidf, before / sizes[counts.pages]


def rank(corpus: Corpus, options: MethodOptions) -> Ranking:
    model = load_kea_model(options.kea_model)
    kind = options.candidates or model.candidates
    counts = count_candidates(corpus, kind)
    if counts.tells_pages_apart:
        tfidf, position = features(counts, counts.rarity)
    else:  # in a text far shorter than the model knows, every phrase would fall in the highest range of TFIDF
        tfidf, position = features(counts, model.rarity(counts.spans.keys), float(model.short_document))
    weights = model.probability(tfidf, position)
    if kind == "paper":
        weights *= candidates.listable(counts.spans, options)[counts.phrases]
    ranking = counts.join(weights, tfidf, options, usual="W")
    if counts.tells_pages_apart and options.aggregate != "f" and ranking.scores.any():
        return replace(ranking, scores=ranking.scores / np.linalg.norm(ranking.scores[ranking.best(RENORMALISED)]))
    return ranking
