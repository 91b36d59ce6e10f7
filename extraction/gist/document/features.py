"""What the ranker knows of each phrase, as named groups of rows with one entry a phrase."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from extraction.arrays import Flags, Floats
from extraction.gist.document.candidates import Candidates
from extraction.methods.kea_model import load_kea_model
from extraction.text.roles import VERB_FORMS, Role
from extraction.text.usage import Usage, unit
from extraction.text.vocabulary import Trait

Groups = Mapping[str, Sequence[Floats | Flags]]

LONGEST_TEXT = 15_000  # tokens; few training texts were longer, so distances in a longer one are shrunk to fit
COMMONEST = 7  # the Zipf frequency of words that say nothing
_ACRONYM = Trait.UPPER | Trait.MIXED
_SYMBOL = Trait.DIGIT | Trait.NUMBER | Trait.INITIAL | Trait.CODE
_shipped_kea = cache(load_kea_model)


def describe(candidates: Candidates) -> Groups:
    return {**_counts(candidates), **_words(candidates)}


def stack(groups: Groups) -> Floats:
    return np.array([row for rows in groups.values() for row in rows], dtype=np.float32)


def _counts(candidates: Candidates) -> Groups:
    """The evidence of TFIDF, KEA and C-value. Here C-value discounts only for the next longer phrase."""
    spans, kea = candidates.spans, _shipped_kea()
    counts, size = spans.counts, len(spans.corpus)
    tfidf = counts / size * kea.rarity(spans.keys)
    position = candidates.starts / size
    left, right = candidates.left_longer, candidates.right_longer
    c_value = np.log2(candidates.ends - candidates.starts + 1) * np.maximum(counts - np.maximum(left, right), 0)
    distance = np.log(position * min(size, LONGEST_TEXT) + 5)
    return {
        "tfidf": [np.log(tfidf + 1e-5), np.log(counts), np.log(counts / size)],
        "kea": [np.log(kea.probability(tfidf, position)), distance, position],
        "cvalue": [np.log1p(c_value), left / counts, right / counts],
    }


def _words(candidates: Candidates) -> Groups:
    """What a phrase's words are like: its first, its last and all together."""
    corpus = candidates.spans.corpus
    vocabulary, ids = corpus.vocabulary, corpus.ids
    usage = Usage(vocabulary)
    zipf = usage.zipf[ids]
    rarity = np.maximum(COMMONEST - zipf, 0) * candidates.modifiers
    subject = unit(np.bincount(ids, rarity, len(vocabulary)).astype(np.float32) @ usage.vectors)
    closeness = (usage.vectors @ subject)[ids]
    acronym = corpus.has(_ACRONYM)
    short = (np.fromiter(map(len, vocabulary.words), np.intp, len(vocabulary))[ids] < 3) & ~acronym
    verb_form = corpus.plays(VERB_FORMS)

    tokens = [zipf, closeness, verb_form, vocabulary.stem_counts[ids], corpus.has(_SYMBOL), short]
    zipfs, closenesses, verb_forms, length, symbols, short_words = candidates.sums(np.array(tokens).T).T
    first, last, size = candidates.starts, candidates.ends - 1, candidates.ends - candidates.starts
    return {
        "length": [length == 1, length == 2, length],
        "grammar": [corpus.roles[first] == int(Role.ADJECTIVE), verb_form[first], verb_forms],
        "spelling": [acronym[last], symbols > 0, short_words > 0],
        "rarity": [zipf[first], zipf[last], zipfs / size],
        "meaning": [closeness[first], closeness[last], closenesses / size],
    }
