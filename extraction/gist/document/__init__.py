"""The `gist` method for a lone document."""

import numpy as np

from extraction.methods.options import MethodOptions
from extraction.methods.ranking import Ranking
from extraction.text.corpus import Corpus
from extraction.text.roles import NOUNS, NOUNS_AND_ADJECTIVES
from extraction.text.spans import find_spans


def rank(corpus: Corpus, options: MethodOptions) -> Ranking:
    inside = corpus.plays(NOUNS_AND_ADJECTIVES) & corpus.content_words
    last = inside & corpus.plays(NOUNS)
    spans = find_spans(corpus, inside & ~np.roll(inside, 1), inside, last & ~np.roll(last, -1), 1, 5)
    return Ranking(spans, spans.total(spans.ends - spans.starts) / np.log(spans.first_starts + 10))
