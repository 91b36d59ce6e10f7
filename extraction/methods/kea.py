"""KEA: Naive Bayes on a phrase's TFIDF and first position; each page's five likeliest, joined over the site."""

import numpy as np

from extraction.arrays import Floats, totals
from extraction.methods.kea_model import load_kea_model
from extraction.methods.options import MethodOptions
from extraction.methods.pages import PageCounts
from extraction.methods.ranking import Ranking
from extraction.text.corpus import Corpus
from extraction.text.spans import Spans, find_spans
from extraction.text.vocabulary import Trait

LONGEST = 3


def candidates(corpus: Corpus) -> Spans:
    """One to three words that neither start nor end with a stop word."""
    edge = corpus.content_words
    return find_spans(corpus, edge, corpus.has(Trait.WORD | Trait.NUMBER | Trait.POSSESSIVE), edge, 1, LONGEST)


def features(counts: PageCounts, rarity: Floats) -> tuple[Floats, Floats]:
    """TFIDF, and the share of the page's words that come before the phrase."""
    corpus = counts.spans.corpus
    is_word = corpus.has(Trait.WORD | Trait.NUMBER)
    sizes = totals(corpus.documents, corpus.document_count, is_word)
    before = is_word.cumsum()[counts.first_starts] - 1 - (sizes.cumsum() - sizes)[counts.pages]
    return counts.counts / sizes[counts.pages] * rarity[counts.phrases], before / sizes[counts.pages]


def rank(corpus: Corpus, options: MethodOptions) -> Ranking:
    model = load_kea_model(options.kea_model)
    counts = PageCounts(candidates(corpus))
    rarity = np.log2(counts.page_count / counts.pages_with_phrase)
    if not rarity.any():
        rarity = model.rarity(counts.spans.keys)
    tfidf, position = features(counts, rarity)
    return counts.join(model.probability(tfidf, position), tfidf, options, usual="W")
