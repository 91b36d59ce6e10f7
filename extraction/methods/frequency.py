"""Liu's baseline: whole noun phrases by how often they occur."""

from extraction.methods.base import MethodOptions, Ranking
from extraction.methods.candidates import noun_phrases, of_allowed_length
from extraction.text.corpus import Corpus


def rank(corpus: Corpus, options: MethodOptions) -> Ranking:
    spans = of_allowed_length(corpus, *noun_phrases(corpus), options)
    return Ranking(spans, spans.counts * (spans.counts >= options.min_frequency))
