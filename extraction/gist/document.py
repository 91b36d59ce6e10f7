"""The gist of a lone document: find its noun phrases, score them with a network and discount overlaps."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from extraction.arrays import Bools, Floats, Ints, firsts, maxima, sums_between, totals
from extraction.methods import tfidf
from extraction.methods.base import MethodOptions, Ranking
from extraction.methods.kea import load_kea_model
from extraction.mlp import MLP
from extraction.models import MODELS
from extraction.text.chunker import MAX_TOKENS, Chunker
from extraction.text.corpus import Corpus
from extraction.text.pos import POS, VERB_FORMS
from extraction.text.spans import Spans
from extraction.text.vocabulary import Trait, WordFeatures

MODEL_PATH = MODELS / "gist-document.npz"

FeatureRows = Mapping[str, Sequence[Floats | Bools]]

MAX_TEXT_TOKENS = 15_000  # few training texts were longer, so distances in a longer one are shrunk to fit
MAX_ZIPF = 7  # words this common have no weight in the document's centroid
_ACRONYM = Trait.UPPER | Trait.MIXED
_SYMBOL = Trait.DIGIT | Trait.NUMBER | Trait.INITIAL | Trait.CODE
_shipped_kea = cache(load_kea_model)

REPETITION_COST = 0.3  # for each share of a phrase's words that a better, shorter phrase has already said


class DocumentCandidates:
    """The chunker's phrases, nested ones too. The arrays have an entry for each phrase."""

    def __init__(self, corpus: Corpus) -> None:
        self.chunker = Chunker(corpus)
        self.spans = spans = self.chunker.phrases()
        example = firsts(spans.phrases, len(spans))
        self.starts: Ints = spans.starts[example]
        self.ends: Ints = spans.ends[example]
        self.left_longer, self.right_longer = _counts_of_longer(spans)
        self.is_whole = self.chunker.is_whole(spans)

    def sums(self, values: Floats | Bools) -> Floats:
        """For each phrase, the sum of its tokens' values. The first axis has an entry for each token."""
        return sums_between(values, self.starts, self.ends)


def _counts_of_longer(spans: Spans) -> tuple[Floats, Floats]:
    """For each phrase, the mean count of the next longer phrase around it: extended leftward, and rightward."""
    counts, size = spans.counts[spans.phrases], len(spans)
    leftward = np.bincount(spans.phrases[1:], counts[:-1] * (spans.ends[1:] == spans.ends[:-1]), size)
    order = spans.starts.argsort(kind="stable")
    starts, shorter, longer = spans.starts[order], order[:-1], order[1:]
    rightward = np.bincount(spans.phrases[shorter], counts[longer] * (starts[1:] == starts[:-1]), size)
    return leftward / spans.counts, rightward / spans.counts


def document_features(candidates: DocumentCandidates) -> FeatureRows:
    """The features in named groups. Each feature is an array with an entry for each phrase."""
    return {**_count_features(candidates), **_word_features(candidates)}


def feature_matrix(groups: FeatureRows) -> Floats:
    return np.array([row for rows in groups.values() for row in rows], dtype=np.float32)


def _count_features(candidates: DocumentCandidates) -> FeatureRows:
    """The features of TFIDF, KEA and C-value. Here C-value discounts only for the next longer phrase."""
    spans, kea = candidates.spans, _shipped_kea()
    counts, size = spans.counts, len(spans.corpus)
    tfidf = counts / size * kea.idf(spans.keys)
    position = candidates.starts / size
    left, right = candidates.left_longer, candidates.right_longer
    c_value = np.log2(candidates.ends - candidates.starts + 1) * np.maximum(counts - np.maximum(left, right), 0)
    distance = np.log(position * min(size, MAX_TEXT_TOKENS) + 5)
    return {
        "tfidf": [np.log(tfidf + 1e-5), np.log(counts), np.log(counts / size)],
        "kea": [np.log(kea.probability(tfidf, position)), distance, position],
        "cvalue": [np.log1p(c_value), left / counts, right / counts],
    }


def _word_features(candidates: DocumentCandidates) -> FeatureRows:
    """Features of a phrase's first word, its last word and all its words."""
    corpus, chunker = candidates.spans.corpus, candidates.chunker
    vocabulary, ids = corpus.vocabulary, corpus.ids
    word_features = WordFeatures(vocabulary)
    zipf = word_features.zipf[ids]
    rarity = np.maximum(MAX_ZIPF - zipf, 0) * chunker.modifier
    vectors = word_features.vectors(np.arange(len(vocabulary)))
    closeness = (vectors @ word_features.centroid(totals(ids, len(vocabulary), rarity)))[ids]
    acronym = corpus.has(_ACRONYM)
    short = (np.fromiter(map(len, vocabulary.words), np.intp, len(vocabulary))[ids] < 3) & ~acronym & ~chunker.link
    verb_form = corpus.has_pos(VERB_FORMS)

    tokens = [zipf, closeness, verb_form, vocabulary.stem_counts[ids], corpus.has(_SYMBOL), short, chunker.link]
    zipfs, closenesses, verb_forms, length, symbols, short_words, links = candidates.sums(np.array(tokens).T).T
    first, last, size = candidates.starts, candidates.ends - 1, candidates.ends - candidates.starts
    return {
        "length": [length == 1, length == 2, length],
        "grammar": [
            corpus.pos[first] == int(POS.ADJECTIVE),
            verb_form[first],
            verb_forms,
            links > 0,
            ~chunker.nouns[last],
        ],
        "spelling": [acronym[last], symbols > 0, short_words > 0],
        "rarity": [zipf[first], zipf[last], zipfs / size],
        "meaning": [closeness[first], closeness[last], closenesses / size],
    }


def _discount_overlaps(candidates: DocumentCandidates, odds: Floats) -> Floats:
    """Lower the odds of a phrase where a better one covers the same words."""
    spans, size = candidates.spans, len(candidates.spans.corpus)
    # Of the phrases that are seen once and end at the same token, only the best stays.
    once = odds * (spans.counts == 1)
    odds = np.where(once > 0, once * (once == maxima(candidates.ends, size, once)[candidates.ends]), odds)

    # For each occurrence, the length of the best phrase that shares its start, and of the best that shares its end.
    lengths = spans.ends - spans.starts
    edges = np.array([spans.starts, spans.ends + size])
    odds_by_length = np.zeros((2 * size, MAX_TOKENS + 1), dtype=np.float32)
    odds_by_length[edges, lengths] = odds[spans.phrases]
    best = odds_by_length.argmax(axis=1)[edges] / lengths
    repeated = best * (best < 1)
    kept = (np.maximum(*best) <= 1) * (1 - REPETITION_COST * np.maximum(*repeated))
    discounted: Floats = odds * (spans.total(kept) / spans.counts) ** 2
    return discounted


def to_ranking(candidates: DocumentCandidates, log_odds: Floats) -> Ranking:
    """Rank the whole phrases by the network's output, after discounting overlaps."""
    odds = _discount_overlaps(candidates, np.exp(log_odds, dtype=float) * candidates.is_whole)
    return Ranking(candidates.spans, odds / (1 + odds))


@cache
def load_mlp() -> MLP:
    with np.load(MODEL_PATH) as arrays:
        return MLP(**arrays)


def rank(corpus: Corpus, options: MethodOptions) -> Ranking:
    """The paragraphs are in reading order, any title first. A text with no noun phrase has its words ranked."""
    candidates = DocumentCandidates(corpus)
    if not candidates.is_whole.any():
        return tfidf.rank(corpus, options)
    return to_ranking(candidates, load_mlp().log_odds(feature_matrix(document_features(candidates)))[0])
