"""Keep a list's phrases distinct: a phrase counts for little where a better one covers the same words."""

import numpy as np

from extraction.arrays import Floats, maxima
from extraction.gist.document.candidates import LONGEST, Candidates

REPETITION_COST = 0.3  # for each share of a phrase's words that a better, shorter phrase has already said


def discount_overlaps(candidates: Candidates, odds: Floats) -> Floats:
    spans, size = candidates.spans, len(candidates.spans.corpus)
    # Of the ways to cut a phrase that is seen once, only the best stays.
    once = odds * (spans.counts == 1)
    odds = np.where(once > 0, once * (once == maxima(candidates.ends, size, once)[candidates.ends]), odds)

    # For each occurrence, the length of the best phrase that shares its start, and of the best that shares its end.
    lengths = spans.ends - spans.starts
    edges = np.array([spans.starts, spans.ends + size])
    rivals = np.zeros((2 * size, LONGEST + 1), dtype=np.float32)
    rivals[edges, lengths] = odds[spans.phrases]
    best = rivals.argmax(axis=1)[edges] / lengths
    repeated = best * (best < 1)
    worth = (np.maximum(*best) <= 1) * (1 - REPETITION_COST * np.maximum(*repeated))
    discounted: Floats = odds * (spans.total(worth) / spans.counts) ** 2
    return discounted
