"""What a candidate means: how near it is to the site's subject, and what kinds of word it is made of."""

import numpy as np

from extraction.arrays import Flags, Floats, totals
from extraction.gist.site.ranker import Features
from extraction.gist.site.reading import Reading
from extraction.text.usage import unit
from extraction.text.word_table import CLASSES

_LEADERS, _NEIGHBOURHOOD, _NEIGHBOURS = 30, 150, 8  # candidates, by promise
_EMPTY_CLASSES = CLASSES.index("given")  # those before it say nothing of a subject


def closeness(reading: Reading) -> Features:
    corpus, zones, candidates, vectors = reading.corpus, reading.zones, reading.candidates, reading.usage.vectors
    features: Features = {}
    centres: dict[str, Floats | Flags] = {
        "site": zones.prominence,
        "identity": zones.any_of("home title", "home description", "owner fact", "home opening", "about opening"),
        "titles": zones.any_of("title", "top heading"),
    }
    for name, weights in centres.items():
        uses = totals(corpus.ids, len(corpus.vocabulary), weights[corpus.paragraphs] * candidates.runs.modifier)
        centre = unit((uses**0.8 * reading.rarity * reading.salience).astype(np.float32) @ vectors)
        near = reading.vectors @ centre
        features |= {f"to {name}": near, f"to {name}, standardised": (near - near.mean()) / (near.std() + 1e-6)}
        features |= candidates.over_words(f"word to {name}", vectors[candidates.words] @ centre)

    similarity = reading.vectors @ reading.vectors[:_NEIGHBOURHOOD].T
    np.fill_diagonal(similarity, 0)
    features["to neighbours"] = np.sort(similarity, axis=1)[:, -_NEIGHBOURS:].mean(axis=1)
    features["to leaders"] = similarity[:, :_LEADERS].mean(axis=1)
    return features


def classes(reading: Reading) -> Features:
    candidates = reading.candidates
    likely = reading.usage.classes(candidates.words) * candidates.is_content[:, None]
    views = {
        "first": likely[candidates.offsets] * (candidates.lengths > 1)[:, None],
        "last": likely[candidates.offsets + candidates.lengths - 1],
        "mean": candidates.sum_over_tokens(likely) / candidates.word_counts[:, None],
    }
    empty = likely[:, :_EMPTY_CLASSES].max(axis=1)
    features: Features = {"telling words": candidates.word_counts - candidates.sum_over_tokens(empty)}
    for view, values in views.items():
        features |= {f"{name}, {view}": column for name, column in zip(CLASSES, values.T, strict=True)}
    return features | candidates.over_words("empty", empty)
