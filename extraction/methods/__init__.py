"""The papers' phrase methods, by name. Each is a module with `rank(corpus, options) -> Ranking`."""

from collections.abc import Callable

from extraction.methods import cvalue, frequency, kea, sequitur, tfidf
from extraction.methods.base import MethodOptions, Ranking
from extraction.text.corpus import Corpus

Method = Callable[[Corpus, MethodOptions], Ranking]

METHODS: dict[str, Method] = {
    "tfidf": tfidf.rank,
    "kea": kea.rank,
    "cvalue": cvalue.rank,
    "sequitur": sequitur.rank,
    "frequency": frequency.rank,
}
