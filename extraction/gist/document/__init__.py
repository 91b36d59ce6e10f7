"""The `gist` method for a lone document: find its noun phrases, describe them, weigh them and discount overlaps."""

from functools import cache

import numpy as np

from extraction.arrays import Floats
from extraction.gist.document.candidates import Candidates
from extraction.gist.document.features import describe, stack
from extraction.gist.document.overlap import discount_overlaps
from extraction.methods import tfidf
from extraction.methods.options import MethodOptions
from extraction.methods.ranking import Ranking
from extraction.models import MODELS
from extraction.network import Network
from extraction.text.corpus import Corpus

MODEL_PATH = MODELS / "gist-document.npz"


@cache
def load_network() -> Network:
    with np.load(MODEL_PATH) as arrays:
        return Network(**arrays)


def rank(corpus: Corpus, options: MethodOptions) -> Ranking:
    """The paragraphs are in reading order, any title first. A text with no noun phrase has its words ranked."""
    candidates = Candidates(corpus)
    if not candidates.whole.any():
        return tfidf.rank(corpus, options)
    return weigh(candidates, load_network().log_odds(stack(describe(candidates)))[0])


def weigh(candidates: Candidates, log_odds: Floats) -> Ranking:
    odds = discount_overlaps(candidates, np.exp(log_odds, dtype=float) * candidates.whole)
    return Ranking(candidates.spans, odds / (1 + odds))
