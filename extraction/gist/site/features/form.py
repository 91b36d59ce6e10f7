"""How a candidate is written, and whether it is a whole phrase."""

import numpy as np

from extraction.arrays import group_pairs, maxima, totals
from extraction.gist.site.ranker import Features
from extraction.gist.site.reading import Reading
from extraction.text.roles import Role
from extraction.text.vocabulary import Trait

_TRAITS = sorted(set(Trait) - {Trait.WORD, Trait.STOP, Trait.CAPITAL, Trait.FULL_STOP, Trait.DOT, Trait.LOWER})
_EDGE_ROLES = (Role.NOUN, Role.NAME, Role.ADJECTIVE, Role.GERUND, Role.PARTICIPLE, Role.VERB)


def spelling(reading: Reading) -> Features:
    candidates, corpus, spans, capitals = reading.candidates, reading.corpus, reading.spans, reading.capitals
    traits, words = corpus.traits[candidates.tokens], corpus.vocabulary.words
    features: Features = {
        "tokens": candidates.lengths,
        "words": candidates.word_counts,
        "characters": candidates.sum_over_tokens(np.array([len(words[word]) for word in candidates.words.tolist()])),
        "capitals": candidates.sum_over_tokens(capitals[candidates.tokens]) / candidates.lengths,
    }
    for trait in _TRAITS:
        features[trait.name] = candidates.sum_over_tokens(traits & int(trait) != 0) / candidates.lengths
    first, last = corpus.roles[spans.starts], corpus.roles[spans.ends - 1]
    for role in _EDGE_ROLES:
        features[f"first is {role.name}"] = reading.share(first == int(role))
        features[f"last is {role.name}"] = reading.share(last == int(role))

    prose = ~corpus.in_title_case & ~corpus.opens_sentence
    in_prose = spans.total(prose[spans.starts])
    as_name = spans.total((prose & capitals)[spans.starts] & capitals[spans.ends - 1])
    features |= {"in prose": in_prose / spans.counts, "name in prose": (as_name + 0.05) / (in_prose + 0.1)}
    uses = reading.stem_totals(prose) + 0.5
    features |= candidates.over_words("capitalised", (reading.stem_totals(prose & capitals) + 0.25) / uses)
    features |= candidates.over_words("verb", (reading.stem_totals(prose & (corpus.roles == Role.VERB)) + 0.1) / uses)
    return features


def wholeness(reading: Reading) -> Features:
    spans, corpus, runs, share = reading.spans, reading.corpus, reading.candidates.runs, reading.share
    starts, ends, capitals = spans.starts, spans.ends, reading.capitals
    opens, closes = runs.opens[starts], runs.closes[ends - 1]
    before, after = corpus.roles[starts - 1], corpus.roles[ends]
    apart = (before >= Role.PUNCTUATION) & (after >= Role.PUNCTUATION)
    name_before = capitals[starts - 1] | runs.link[starts - 1] & capitals[starts - 2]
    name_after = capitals[ends] | runs.link[ends] & capitals.take(ends + 1, mode="clip")
    features: Features = {
        "opens": share(opens),
        "closes": share(closes),
        "whole": share(opens & closes),
        "times whole": np.log1p(spans.total(opens & closes)),
        "apart": share(apart),
        "times apart": np.log1p(spans.total(apart)),
        "a line of its own": share((before == Role.END) & (after == Role.END)),
        "menu item": spans.total(apart & reading.zones.of_texts["menu"][reading.texts]) > 0,
        "part of a title": np.log1p(spans.total(apart & reading.zones.of_texts["title"][reading.texts])),
        "link before": share(runs.link[starts - 1]),
        "link after": share(runs.link[ends]),
        "name began before": share(capitals[starts] & name_before),
        "name goes on": share(capitals[ends - 1] & name_after),
        "noun before": share(before <= Role.NAME),
    }
    for role in (Role.ADJECTIVE, Role.PREPOSITION, Role.NUMBER):
        features[f"{role.name} before"] = share(before == int(role))
    for role in (Role.DETERMINER, Role.NUMBER, Role.VERB):
        features[f"{role.name} after"] = share(after == int(role))
    for side, neighbours in (("before", starts - 1), ("after", ends)):
        attached = runs.member[neighbours] | runs.link[neighbours]
        phrases, _, pair_of = group_pairs(spans.phrases[attached], reading.stems[neighbours[attached]])
        commonest = maxima(phrases, len(spans), totals(pair_of, len(phrases)))
        features[f"same word {side}"] = commonest / (spans.counts + 0.5)
        features[f"different words {side}"] = np.log1p(totals(phrases, len(spans)))
    cohesion = spans.counts.repeat(reading.candidates.lengths) / reading.stem_totals()
    return features | reading.candidates.over_words("cohesion", cohesion)


def nesting(reading: Reading) -> Features:
    """How a candidate compares with the shortlisted ones that hold it, or that it holds."""
    candidates, spans, size = reading.candidates, reading.spans, len(reading.candidates)
    inner, outer = spans.nestings(candidates.starts, candidates.ends)
    promise = candidates.promise - candidates.promise.min()
    return {
        "holders": np.log1p(totals(inner, size)),
        "share in one holder": maxima(inner, size, spans.counts[outer] / spans.counts[inner]),
        "holder's promise": maxima(inner, size, promise[outer]) - promise,
        "parts": totals(outer, size),
        "part's promise": maxima(outer, size, promise[inner] * (candidates.lengths[inner] > 1)) - promise,
    }
