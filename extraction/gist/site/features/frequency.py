"""How often and where a candidate and its words are used."""

import numpy as np

from extraction.arrays import values_of
from extraction.gist.site.ranker import Features
from extraction.gist.site.reading import Reading
from extraction.methods.ranking import RANKED

_WORD_ZONES = {
    "identity": ("home title", "home description", "owner name", "owner fact"),
    "introduction": ("home opening", "about opening"),
    "titles": ("title", "top heading"),
    "home": ("home body", "home link"),
}


def counts(reading: Reading) -> Features:
    spans, pages = reading.spans, len(reading.site.pages)
    prominence = reading.zones.prominence[reading.texts]
    weight = spans.total(prominence)
    return {
        "count": np.log(spans.counts),
        "relative count": np.log(spans.counts / spans.counts.max()),
        "pages": np.log(spans.document_counts),
        "share of pages": spans.document_counts / pages,
        "repeats": spans.most(reading.zones.repeats[reading.texts]) / pages,
        "weight": np.log(weight / weight.max()),
        "most prominent": spans.most(prominence),
        "promise": reading.candidates.promise,
        "rank by promise": np.log1p(np.arange(len(spans))),
        "first seen": np.log1p(spans.first_starts),
        "site's size": np.full(len(spans), np.log(len(reading.corpus))),
    }


def methods(reading: Reading) -> Features:
    candidates = reading.candidates
    hashes = reading.corpus.vocabulary.hashes[candidates.words]
    features: Features = {}
    for name, keys in reading.leaders.items():
        ranks = keys.argsort()
        standing = np.log((RANKED + 1) / (ranks + 1))
        features[name] = values_of(keys[ranks], standing, reading.spans.keys)
        of_words = candidates.sum_over_tokens(values_of(keys[ranks], standing, hashes))
        features[f"{name} of its words"] = of_words / candidates.word_counts
    return features


def zones(reading: Reading) -> Features:
    spans, of_texts = reading.spans, reading.zones.of_texts
    found = {name: spans.total(texts[reading.texts]) for name, texts in of_texts.items()}
    features: Features = {name: np.log1p(count) for name, count in found.items()}
    for name in ("narrative", "boilerplate", "link", "table or code", "dated page", "linked body"):
        features[f"share in {name}"] = found[name] / spans.counts
    features["zones"] = np.count_nonzero(list(found.values()), axis=0)
    features["share of titles"] = found["title"] / max(1, of_texts["title"].sum())
    return features


def words(reading: Reading) -> Features:
    candidates = reading.candidates
    features: Features = {}
    features |= candidates.over_words("Zipf", reading.usage.zipf[candidates.words])
    features |= candidates.over_words("salience", reading.salience[candidates.words])
    for name, names in _WORD_ZONES.items():
        uses = reading.stem_totals(reading.zones.any_of(*names)[reading.corpus.paragraphs])
        features |= candidates.over_words(name, np.log1p(uses))
    return features
