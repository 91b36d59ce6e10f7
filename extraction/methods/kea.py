"""KEA: Naive Bayes on a phrase's TFIDF and first position. Each page's best five are aggregated over the site."""

import zlib
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from extraction.arrays import Bools, Floats, Ints, offsets_of, totals, values_of
from extraction.methods import candidates
from extraction.methods.base import CandidateType, MethodOptions, Ranking
from extraction.methods.page_counts import PageCounts
from extraction.models import MODELS
from extraction.text.corpus import Corpus
from extraction.text.vocabulary import Trait

_COUNTED = Trait.WORD | Trait.NUMBER
NORMALISED_PHRASES = 25  # a site's best phrases, whose weights are scaled to unit length

SHIPPED_MODEL = MODELS / "kea.npz"


def count_candidates(corpus: Corpus, kind: CandidateType) -> PageCounts:
    return PageCounts(candidates.whole_groups(corpus) if kind == "nouns" else candidates.ngrams(corpus))


def page_sizes(corpus: Corpus) -> Floats:
    return totals(corpus.documents, corpus.document_count, corpus.has(_COUNTED))


def features(counts: PageCounts, idf: Floats, min_size: float = 0) -> tuple[Floats, Floats]:
    """TFIDF, and the share of the page's words that come before the phrase."""
    corpus = counts.spans.corpus
    sizes = page_sizes(corpus)
    before = corpus.has(_COUNTED).cumsum()[counts.first_starts] - 1 - offsets_of(sizes.astype(np.intp))[counts.pages]
    tfidf = counts.counts / np.maximum(sizes, min_size)[counts.pages] * idf[counts.phrases]
    return tfidf, before / sizes[counts.pages]


def rank(corpus: Corpus, options: MethodOptions) -> Ranking:
    model = load_kea_model(options.kea_model)
    kind = options.candidates or model.candidates
    counts = count_candidates(corpus, kind)
    if counts.has_idf:
        tfidf, position = features(counts, counts.idf)
    else:  # in a text far shorter than the model knows, every phrase would fall in the highest bin of TFIDF
        tfidf, position = features(counts, model.idf(counts.spans.keys), float(model.short_document))
    weights = model.probability(tfidf, position)
    if kind == "paper":
        weights *= candidates.is_listed(counts.spans, options)[counts.phrases]
    ranking = counts.aggregate(weights, tfidf, options, default="W")
    if counts.has_idf and options.aggregate != "f" and ranking.scores.any():
        return replace(
            ranking, scores=ranking.scores / np.linalg.norm(ranking.scores[ranking.best(NORMALISED_PHRASES)])
        )
    return ranking


class ModelError(ValueError):
    """A KEA model cannot be trained or read. The message is one line for the user."""


@dataclass(frozen=True)
class KeaModel:
    """The Naive Bayes model, with the document frequencies of its training set."""

    # For each feature, the edges of its bins, and the log odds that each bin adds.
    tfidf_cuts: Floats
    tfidf_odds: Floats
    position_cuts: Floats
    position_odds: Floats
    prior_odds: Floats
    document_count: Ints
    keys: Ints  # of the training set's phrases, sorted
    frequencies: Ints  # how many documents have each
    short_document: Floats  # how many words the shortest of its documents had
    of_nouns: Bools  # whether its candidates were noun groups
    of_paper_profile: Bools  # whether it used the paper's stemmer, which gives other keys

    @property
    def candidates(self) -> CandidateType:
        return "nouns" if self.of_nouns else "paper"

    def probability(self, tfidf: Floats, position: Floats) -> Floats:
        odds = self.prior_odds + self.tfidf_odds[:, None] + self.position_odds
        table: Floats = 1 / (1 + np.exp(-odds))
        return table[self.tfidf_cuts.searchsorted(tfidf), self.position_cuts.searchsorted(position)]

    def idf(self, keys: Ints) -> Floats:
        """IDF in the training set, with the new document counted in."""
        return np.log2((self.document_count + 1) / (values_of(self.keys, self.frequencies, keys) + 1))

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            np.savez_compressed(file, **vars(self))

    def is_valid(self) -> bool:
        """Whether the arrays have finite values and shapes that agree."""
        lists = [(self.tfidf_odds, len(self.tfidf_cuts) + 1), (self.position_odds, len(self.position_cuts) + 1)]
        numbers = self.prior_odds, self.document_count, self.short_document
        return (
            all(np.isfinite(array).all() for array in vars(self).values())
            and all(array.shape == (size,) for array, size in [*lists, (self.frequencies, len(self.keys))])
            and self.tfidf_cuts.ndim == self.position_cuts.ndim == self.keys.ndim == 1
            and all(array.ndim == 0 for array in (*numbers, self.of_nouns, self.of_paper_profile))
        )


@lru_cache(maxsize=4)
def _load(path: Path, _version: tuple[int, int]) -> KeaModel:
    """`_version` is the file's time and size, so that a changed file misses the cache."""
    with suppress(ValueError, TypeError, KeyError, EOFError, BadZipFile, zlib.error), path.open("rb") as file:
        with np.load(file) as arrays:
            model = KeaModel(**{field.name: arrays[field.name] for field in fields(KeaModel)})
        if model.is_valid():
            return model
    raise ModelError(f"{path} is not a KEA model, or is damaged; `sitegist train` makes one")


def load_kea_model(path: Path | None = None) -> KeaModel:
    path = path or SHIPPED_MODEL
    try:
        status = path.stat()
        return _load(path, (status.st_mtime_ns, status.st_size))
    except OSError as error:
        raise ModelError(f"the KEA model {path} cannot be read: {error.strerror}") from None
