"""The features of a site's candidate phrases, in named groups.

The shipped rankers know features by their position, so adding, removing or moving one needs retraining.
"""

from functools import lru_cache

import numpy as np

from extraction.arrays import (
    Bools,
    Floats,
    Ints,
    distinct,
    following,
    group_pairs,
    look_up,
    maxima,
    previous,
    totals,
    unit_vectors,
    values_of,
)
from extraction.gist.analysis import SiteAnalysis
from extraction.gist.ranker import FeatureGroups, Features, as_matrices
from extraction.meaning.site_vector import load_centroids
from extraction.methods.base import TOP_KEYS
from extraction.text.corpus import phrase_keys
from extraction.text.language import Language
from extraction.text.pos import POS
from extraction.text.vocabulary import FEATURE_DIMENSIONS, Trait
from extraction.text.word_classes import CLASSES
from extraction.wordlists.stock_phrases import stock_phrases

METHODS_GROUP = "TFIDF, KEA, C-value"
_WORD_ZONES = {
    "identity": ("home title", "home description", "owner name", "owner fact"),
    "introduction": ("home opening", "about opening"),
    "titles": ("title", "top heading"),
    "home": ("home body", "home link"),
}

_TRAITS = sorted(set(Trait) - {Trait.WORD, Trait.STOP, Trait.CAPITAL, Trait.FULL_STOP, Trait.DOT, Trait.LOWER})
_EDGE_POS = (POS.NOUN, POS.NAME, POS.ADJECTIVE, POS.GERUND, POS.PARTICIPLE, POS.VERB)

_CONTEXT_COLUMNS = ("web", "legal", "time", "praise", "surname", "street", "subject", "salience")
_TOPIC_SHARPNESS = 15
_TOP_CANDIDATES = 30
_NEIGHBOURS, _NEIGHBOURHOOD = 8, 150  # a candidate's nearest neighbours are sought among this many of the best
_GENERIC_CLASSES = CLASSES.index("given")  # the classes before this one are of words that name no subject


def _count_features(analysis: SiteAnalysis) -> Features:
    spans, pages = analysis.spans, len(analysis.site.pages)
    prominence = analysis.zones.prominence[analysis.texts]
    weight = spans.total(prominence)
    return {
        "count": np.log(spans.counts),
        "relative count": np.log(spans.counts / spans.counts.max()),
        "pages": np.log(spans.document_counts),
        "share of pages": spans.document_counts / pages,
        "repeats": spans.maximum(analysis.zones.repeats[analysis.texts]) / pages,
        "weight": np.log(weight / weight.max()),
        "most prominent": spans.maximum(prominence),
        "prescore": analysis.candidates.prescore,
        "rank by prescore": np.log1p(np.arange(len(spans))),
        "first seen": np.log1p(spans.first_starts),
        "site's size": np.full(len(spans), np.log(len(analysis.corpus))),
    }


def _method_features(analysis: SiteAnalysis) -> Features:
    """The rank of the candidate, and of its words, under each of the papers' methods."""
    candidates = analysis.candidates
    hashes = analysis.corpus.vocabulary.hashes[candidates.words]
    features: Features = {}
    for name, keys in analysis.top_keys.items():
        ranks = keys.argsort()
        rank_scores = np.log((TOP_KEYS + 1) / (ranks + 1))
        features[name] = values_of(keys[ranks], rank_scores, analysis.spans.keys)
        of_words = candidates.sum_over_tokens(values_of(keys[ranks], rank_scores, hashes))
        features[f"{name} of its words"] = of_words / candidates.word_counts
    return features


def _zone_features(analysis: SiteAnalysis) -> Features:
    """Where in the site the candidate occurs."""
    spans, of_texts = analysis.spans, analysis.zones.of_texts
    found = {name: spans.total(texts[analysis.texts]) for name, texts in of_texts.items()}
    features: Features = {name: np.log1p(count) for name, count in found.items()}
    for name in ("narrative", "boilerplate", "link", "table or code", "dated page", "linked body"):
        features[f"share in {name}"] = found[name] / spans.counts
    features["zones"] = np.count_nonzero(list(found.values()), axis=0)
    features["share of titles"] = found["title"] / max(1, of_texts["title"].sum())
    return features


def _word_features(analysis: SiteAnalysis) -> Features:
    """How rare the candidate's words are, and where in the site they occur."""
    candidates = analysis.candidates
    features: Features = {}
    features |= candidates.word_statistics("Zipf", analysis.word_features.zipf[candidates.words])
    features |= candidates.word_statistics("salience", analysis.salience[candidates.words])
    for name, names in _WORD_ZONES.items():
        uses = analysis.stem_totals(analysis.zones.any_of(*names)[analysis.corpus.paragraphs])
        features |= candidates.word_statistics(name, np.log1p(uses))
    return features


def _spelling_features(analysis: SiteAnalysis) -> Features:
    """Length, capitals, digits and parts of speech."""
    candidates, corpus, spans, capitals = analysis.candidates, analysis.corpus, analysis.spans, analysis.capitals
    traits, words = corpus.traits[candidates.tokens], corpus.vocabulary.words
    features: Features = {
        "tokens": candidates.lengths,
        "words": candidates.word_counts,
        "characters": candidates.sum_over_tokens(np.array([len(words[word]) for word in candidates.words.tolist()])),
        "capitals": candidates.sum_over_tokens(capitals[candidates.tokens]) / candidates.lengths,
    }
    for trait in _TRAITS:
        features[trait.name] = candidates.sum_over_tokens(traits & int(trait) != 0) / candidates.lengths
    first, last = corpus.pos[spans.starts], corpus.pos[spans.ends - 1]
    for part in _EDGE_POS:
        features[f"first is {part.name}"] = analysis.share(first == int(part))
        features[f"last is {part.name}"] = analysis.share(last == int(part))

    for part in (POS.GERUND, POS.PARTICIPLE, POS.VERB, POS.ADJECTIVE):
        features[f"has {part.name}"] = candidates.sum_over_tokens(corpus.pos[candidates.tokens] == int(part))
    features["oblique"] = corpus.is_oblique[candidates.starts]

    prose = ~corpus.in_title_case & ~corpus.opens_sentence
    in_prose = spans.total(prose[spans.starts])
    as_name = spans.total((prose & capitals)[spans.starts] & capitals[spans.ends - 1])
    features |= {"in prose": in_prose / spans.counts, "name in prose": (as_name + 0.05) / (in_prose + 0.1)}
    uses = analysis.stem_totals(prose) + 0.5
    features |= candidates.word_statistics("capitalised", (analysis.stem_totals(prose & capitals) + 0.25) / uses)
    features |= candidates.word_statistics(
        "verb", (analysis.stem_totals(prose & (corpus.pos == POS.VERB)) + 0.1) / uses
    )
    return features


def _wholeness_features(analysis: SiteAnalysis) -> Features:
    """Whether the candidate occurs as a whole phrase or as part of a longer one."""
    spans, corpus, chunker, share = analysis.spans, analysis.corpus, analysis.candidates.chunker, analysis.share
    starts, ends, capitals = spans.starts, spans.ends, analysis.capitals
    opens, closes = chunker.opens[starts], chunker.closes[ends - 1]
    before, after = corpus.pos[starts - 1], corpus.pos[ends]
    apart = (before >= POS.PUNCTUATION) & (after >= POS.PUNCTUATION)
    is_comma = corpus.is_one_of([",", "、", "，"])
    name_before = capitals[starts - 1] | chunker.link[starts - 1] & capitals[starts - 2]
    name_after = capitals[ends] | chunker.link[ends] & capitals.take(ends + 1, mode="clip")
    features: Features = {
        "opens": share(opens),
        "closes": share(closes),
        "whole": share(opens & closes),
        "times whole": np.log1p(spans.total(opens & closes)),
        "apart": share(apart),
        "times apart": np.log1p(spans.total(apart)),
        "a line of its own": share((before == POS.END) & (after == POS.END)),
        "menu item": spans.total(apart & analysis.zones.of_texts["menu"][analysis.texts]) > 0,
        "part of a title": np.log1p(spans.total(apart & analysis.zones.of_texts["title"][analysis.texts])),
        "link before": share(chunker.link[starts - 1]),
        "link after": share(chunker.link[ends]),
        "name began before": share(capitals[starts] & name_before),
        "name goes on": share(capitals[ends - 1] & name_after),
        "we before": share(corpus.is_cue("we")[starts - 1]),
        "you before": share(corpus.is_cue("reader")[starts - 1]),
        "is a": spans.total(corpus.is_cue("is")[starts - 2] & corpus.is_cue("article")[starts - 1]) > 0,
        "offered": np.log1p(spans.total(corpus.is_cue("offer")[starts - 1] | corpus.is_cue("offer")[starts - 2])),
        "in a series": share(is_comma[starts - 1] & (is_comma[ends] | (after == POS.CONJUNCTION))),
        "noun before": share(before <= POS.NAME),
    }
    for part in (POS.ADJECTIVE, POS.PREPOSITION, POS.NUMBER, POS.DETERMINER, POS.VERB, POS.CONJUNCTION):
        features[f"{part.name} before"] = share(before == int(part))
    for part in (POS.DETERMINER, POS.NUMBER, POS.VERB, POS.ADJECTIVE, POS.GERUND, POS.PREPOSITION, POS.ADVERB):
        features[f"{part.name} after"] = share(after == int(part))
    for side, neighbours in (("before", starts - 1), ("after", ends)):
        attached = chunker.member[neighbours] | chunker.link[neighbours]
        phrases, _, pair_of = group_pairs(spans.phrases[attached], analysis.stems[neighbours[attached]])
        commonest = maxima(phrases, len(spans), totals(pair_of, len(phrases)))
        features[f"same word {side}"] = commonest / (spans.counts + 0.5)
        features[f"different words {side}"] = np.log1p(totals(phrases, len(spans)))
    candidates, uses = analysis.candidates, analysis.stem_totals() + 0.5
    first, last = candidates.offsets, candidates.offsets + candidates.lengths - 1
    features["first word goes back"] = (analysis.stem_totals(previous(chunker.member)) / uses)[first]
    features["last word goes on"] = (analysis.stem_totals(following(chunker.head)) / uses)[last]
    cohesion = spans.counts.repeat(candidates.lengths) / uses
    return features | candidates.word_statistics("cohesion", cohesion)


def _nesting_features(analysis: SiteAnalysis) -> Features:
    """How the candidate compares with the candidates that contain it, or that it contains."""
    candidates, spans, size = analysis.candidates, analysis.spans, len(analysis.candidates)
    inner, outer = spans.nested_pairs(candidates.starts, candidates.ends)
    prescore = candidates.prescore - candidates.prescore.min()
    return {
        "containers": np.log1p(totals(inner, size)),
        "share in one container": maxima(inner, size, spans.counts[outer] / spans.counts[inner]),
        "container's prescore": maxima(inner, size, prescore[outer]) - prescore,
        "parts": totals(outer, size),
        "part's prescore": maxima(outer, size, prescore[inner] * (candidates.lengths[inner] > 1)) - prescore,
    }


def _closeness_features(analysis: SiteAnalysis) -> Features:
    """The cosine similarity of the candidate to the site's text and to other candidates."""
    corpus, zones, candidates = analysis.corpus, analysis.zones, analysis.candidates
    word_vectors = analysis.word_features.vectors(candidates.words)
    features: Features = {}
    centroids: dict[str, Floats | Bools] = {
        "site": zones.prominence,
        "identity": zones.any_of("home title", "home description", "owner fact", "home opening", "about opening"),
        "titles": zones.any_of("title", "top heading"),
    }
    for name, weights in centroids.items():
        uses = totals(corpus.ids, len(corpus.vocabulary), weights[corpus.paragraphs] * candidates.chunker.modifier)
        centroid = analysis.word_features.centroid(uses**0.8 * analysis.rarity * analysis.salience)
        near = analysis.vectors @ centroid
        features |= {f"to {name}": near, f"to {name}, standardised": (near - near.mean()) / (near.std() + 1e-6)}
        features |= candidates.word_statistics(f"word to {name}", word_vectors @ centroid)

    similarity = analysis.vectors @ analysis.vectors[:_NEIGHBOURHOOD].T
    np.fill_diagonal(similarity, 0)
    features["to neighbours"] = np.sort(similarity, axis=1)[:, -_NEIGHBOURS:].mean(axis=1)
    features["to top candidates"] = similarity[:, :_TOP_CANDIDATES].mean(axis=1)
    return features


def _word_class_features(analysis: SiteAnalysis) -> Features:
    """How likely the candidate's words are to be in each of `CLASSES`."""
    candidates = analysis.candidates
    likely = analysis.word_features.classes(candidates.words) * candidates.is_content[:, None]
    views = {
        "first": likely[candidates.offsets] * (candidates.lengths > 1)[:, None],
        "last": likely[candidates.offsets + candidates.lengths - 1],
        "mean": candidates.sum_over_tokens(likely) / candidates.word_counts[:, None],
    }
    generic = likely[:, :_GENERIC_CLASSES].max(axis=1)
    features: Features = {"specific words": candidates.word_counts - candidates.sum_over_tokens(generic)}
    for view, values in views.items():
        features |= {f"{name}, {view}": column for name, column in zip(CLASSES, values.T, strict=True)}
    return features | candidates.word_statistics("generic", generic)


def _stock_features(analysis: SiteAnalysis) -> Features:
    """Whether the candidate is, or holds, wording that any website has; and how much of that is around it."""
    corpus, candidates = analysis.corpus, analysis.candidates
    pairs = corpus.keys(candidates.tokens, candidates.tokens + 2)
    is_inside = candidates.tokens + 1 < candidates.ends.repeat(candidates.lengths)
    features: Features = {}
    for kind, keys in _stock_keys(corpus.language).items():
        of_words = look_up(keys, corpus.vocabulary.hashes)[1]
        features[f"is {kind}"] = look_up(keys, analysis.spans.keys)[1]
        features[f"{kind} words"] = candidates.sum_over_tokens(of_words[candidates.words]) / candidates.lengths
        features[f"{kind} pairs"] = candidates.sum_over_tokens(look_up(keys, pairs)[1] & is_inside)
        features[f"{kind} around"] = analysis.in_its_texts(of_words)
    return features


@lru_cache(maxsize=32)
def _stock_keys(language: Language) -> dict[str, Ints]:
    return {kind: distinct(phrase_keys(list(found), language)) for kind, found in stock_phrases(language.code).items()}


def _context_features(analysis: SiteAnalysis) -> Features:
    """What the texts that hold the candidate are like, judging by those of their words that are in any candidate."""
    candidates, words = analysis.candidates, analysis.word_features
    known = distinct(candidates.words[candidates.is_content])
    columns = dict(zip(CLASSES, words.classes(known).T, strict=True))
    columns |= {"subject": words.vectors(known) @ analysis.subject, "salience": analysis.salience[known]}
    size = len(analysis.corpus.vocabulary)
    features: Features = {
        f"{name} around": analysis.in_its_texts(totals(known, size, columns[name])) for name in _CONTEXT_COLUMNS
    }
    features["capitals around"] = analysis.in_its_texts(analysis.corpus.vocabulary.has(Trait.CAPITAL))
    features["size of its texts"] = analysis.share(np.log(analysis.corpus.paragraph_sizes)[analysis.texts])
    return features


def _topic_features(analysis: SiteAnalysis) -> Features:
    """How well the candidate fits the site's subject, and the topics that are nearest to that."""
    candidates = analysis.candidates
    topics = unit_vectors(load_centroids()[:, :FEATURE_DIMENSIONS])
    subject = analysis.subject
    of_site, to_topics = _shares(topics @ subject), analysis.vectors @ topics.T
    word_vectors = analysis.word_features.vectors(candidates.words)
    features: Features = {
        "to any topic": to_topics.max(axis=1),
        "same topic": np.log(_shares(to_topics) @ of_site),
        "topic's rank": np.log1p((to_topics > to_topics[:, [of_site.argmax()]]).sum(axis=1)),
    }
    for name, vector in (("subject", subject), ("topic", unit_vectors(of_site @ topics))):
        features[f"to {name}"] = analysis.vectors @ vector
        features |= candidates.word_statistics(f"word to {name}", word_vectors @ vector)
    return features | candidates.word_statistics("word to any topic", (word_vectors @ topics.T).max(axis=1))


def _shares(similarities: Floats) -> Floats:
    """A softmax over the last axis."""
    odds = np.exp(similarities * _TOPIC_SHARPNESS)
    shares: Floats = odds / odds.sum(axis=-1, keepdims=True)
    return shares


def _meaning_features(analysis: SiteAnalysis) -> Features:
    return {f"dimension {number}": column for number, column in enumerate(analysis.vectors.T)}


GROUPS = {
    "counts": _count_features,
    METHODS_GROUP: _method_features,
    "zones": _zone_features,
    "words": _word_features,
    "spelling": _spelling_features,
    "wholeness": _wholeness_features,
    "nesting": _nesting_features,
    "closeness": _closeness_features,
    "word classes": _word_class_features,
    "stock phrases": _stock_features,
    "context": _context_features,
    "topic": _topic_features,
    "meaning": _meaning_features,
}


def phrase_features(analysis: SiteAnalysis) -> FeatureGroups:
    return as_matrices({name: describe(analysis) for name, describe in GROUPS.items()})
