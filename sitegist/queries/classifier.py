"""The model behind `classify`. It knows texts by their vectors and words, and categories by their numbers.

A category's name is one more example of it. A site's score is a mean of two: its cosine with the category's centroid,
which does well with few examples, and a kernel ridge regression, which learns what sets near categories apart.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.sparse import csr_array, identity, vstack
from scipy.special import expit, softmax
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.kernel_ridge import KernelRidge
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import safe_sparse_dot

from extraction.arrays import Floats, Ints, positions_in_groups, unit_vectors
from extraction.meaning.site_vector import topicality
from sitegist.queries.wording import content_stems

SUGGESTIONS = 3
MIN_FIT_RANGE, NONE_FITS_SHARE = (0.45, 0.7), 0.01  # within it, `min_fit` rejects that share of the user's examples
MIN_SCORE = 0.05  # of a second or third suggestion
FOLDS = 5
MAX_HELD_OUT = 3000  # examples on which accuracy is measured
MAX_RIDGE_EXAMPLES, MAX_RIDGE_CATEGORIES = 4000, 1000  # the regression's cost is cubic; the centroids use all examples
NAME_WEIGHT = 2  # in examples
RIDGE_PENALTY = 0.35

# `python -m benchmarks.classify --calibrate` fits these two.
SHARPNESS = 22.9  # multiplies the scores before the softmax, until the user's examples give a better value
FIT_WEIGHTS = (5.3, 0.9, -1.8, -1.4, 0.7)  # a logistic regression on `Scores.closeness`, then its intercept


@dataclass(frozen=True)
class Features:
    """For each text, two unit vectors: its meaning, and the TFIDF of its words."""

    vectors: Floats
    words: csr_array

    def __len__(self) -> int:
        return len(self.vectors)

    def __getitem__(self, rows: Ints | slice) -> "Features":
        return Features(self.vectors[rows], self.words[rows])

    def cosines(self, others: "Features") -> tuple[Floats, Floats]:
        return self.vectors @ others.vectors.T, safe_sparse_dot(self.words, others.words.T, dense_output=True)


def features_of(vectors: Floats, texts: Iterable[str]) -> Features:
    # The empty term keeps the vocabulary from being empty, which is an error.
    tfidf = TfidfVectorizer(
        analyzer=lambda text: content_stems(text.lower()) or [""], sublinear_tf=True, dtype=np.float32
    )
    return Features(vectors, csr_array(tfidf.fit_transform(texts)))


class Calibration(NamedTuple):
    """How scores become suggestions. The defaults serve where there are no examples."""

    sharpness: float = SHARPNESS
    min_fit: float = 0.6  # if it is less likely than this that any category fits, none is suggested


class Scores(NamedTuple):
    by_category: Floats  # a row for each site
    closeness: Floats  # for each site, how near its best category is in absolute terms

    def fits(self) -> Floats:
        """For each site, the probability that it belongs in one of the categories."""
        fits: Floats = expit(self.closeness @ FIT_WEIGHTS[:-1] + FIT_WEIGHTS[-1])
        return fits

    def suggestions(self, calibration: Calibration) -> list[list[tuple[int, float]]]:
        """For each site, its likeliest categories with their probabilities; none if it is far from all."""
        found, every_share = [], softmax(calibration.sharpness * self.by_category, axis=1)
        for fit, shares in zip(self.fits().tolist(), every_share, strict=True):
            likely = np.flatnonzero(shares >= min(shares.max(), MIN_SCORE / fit))
            best = likely[np.argsort(-shares[likely], kind="stable")[:SUGGESTIONS]].tolist()
            found.append([(each, fit * float(shares[each])) for each in best] if fit >= calibration.min_fit else [])
        return found


class Classifier:
    """`labels` has a row for each example, with a one for each of its categories. `names` has one for each category."""

    def __init__(self, names: Features, examples: Features, labels: csr_array) -> None:
        self._sizes = labels.sum(axis=0)
        self.centroids = Features(
            unit_vectors(NAME_WEIGHT * names.vectors + labels.T @ examples.vectors),
            normalize(NAME_WEIGHT * names.words + labels.T @ examples.words),
        )
        self._ridge = None
        if len(names) <= MAX_RIDGE_CATEGORIES:
            chosen = _in_turns(labels)[:MAX_RIDGE_EXAMPLES]
            self._known = Features(
                np.vstack([names.vectors, examples.vectors[chosen]]), vstack([names.words, examples.words[chosen]])
            )
            targets = vstack([identity(len(names), "f4"), labels[chosen]]).toarray() - np.float32(1 / len(names))
            weights = np.array([NAME_WEIGHT] * len(names) + [1] * len(chosen), "f4")
            self._ridge = KernelRidge(alpha=RIDGE_PENALTY, kernel="precomputed")
            self._ridge.fit(self._kernel(self._known), targets, sample_weight=weights)

    def scores(self, sites: Features) -> Scores:
        by_meaning, by_words = sites.cosines(self.centroids)
        scores = (by_meaning + by_words) / 2
        if self._ridge:
            scores = (scores + 2 * self._ridge.predict(self._kernel(sites))) / 3
        # Less nearness is expected where a category has few examples or is broad, or a site's subject is unusual.
        best = scores.argmax(axis=1)
        expected = 1 / (1 + self._sizes[best]), topicality(self.centroids.vectors[best]), topicality(sites.vectors)
        return Scores(scores, np.column_stack([by_meaning.max(axis=1), *expected]))

    def _kernel(self, sites: Features) -> Floats:
        cosines: Floats = np.add(*sites.cosines(self._known)) / 2
        cosines *= (1 + cosines) / 2
        return cosines


@dataclass(frozen=True)
class Accuracy:
    """How the suggestions did on examples that the model had not learned from."""

    examples: int
    first: float  # the share whose first suggestion was the user's own category
    any: float  # the share for which one of the suggestions was


def cross_validate(names: Features, examples: Features, labels: csr_array) -> tuple[Accuracy, Calibration]:
    """The accuracy on the examples, and the calibration that suits them."""
    by_category = np.argsort(_first_labels(labels), kind="stable")
    step = -(-len(examples) // MAX_HELD_OUT)
    held_out = by_category[::step]
    folds = [held_out[fold::FOLDS] for fold in range(min(FOLDS, len(held_out)))]
    parts = []
    for fold in folds:
        rest = np.setdiff1d(by_category, fold)
        parts.append(Classifier(names, examples[rest], labels[rest]).scores(examples[fold]))
    scores, truth = Scores(*map(np.vstack, zip(*parts, strict=True))), labels[np.concatenate(folds)]
    min_fit = float(np.clip(np.quantile(scores.fits(), NONE_FITS_SHARE), *MIN_FIT_RANGE))
    calibration = Calibration(fit_sharpness([(scores.by_category, truth)]), min_fit)
    hits = [
        [category in own for category, _ in suggested]
        for suggested, own in zip(scores.suggestions(calibration), truth.tolil().rows, strict=True)
    ]
    first, some = (sum(any(row[:top]) for row in hits) / len(hits) for top in (1, SUGGESTIONS))
    return Accuracy(len(hits), first, some), calibration


def fit_sharpness(trials: Sequence[tuple[Floats, csr_array]]) -> float:
    """The value under which the true labels are likeliest, given the scores. With few, it stays near `SHARPNESS`."""

    def loss(change: float) -> float:
        factor = np.float32(SHARPNESS * np.exp(change))
        right = [truth.multiply(softmax(factor * scores, axis=1)).sum(axis=1) for scores, truth in trials]
        return float(5 * change**2 - np.log(np.concatenate(right) + 1e-9).sum())

    return float(SHARPNESS * np.exp(minimize_scalar(loss, bounds=(-4, 2), options={"xatol": 0.01}).x))


def _first_labels(labels: csr_array) -> Ints:
    firsts: Ints = labels.indices[labels.indptr[:-1]]
    return firsts


def _in_turns(labels: csr_array) -> Ints:
    """The examples in an order that takes one from each category in turn."""
    categories = _first_labels(labels)
    order = np.argsort(categories, kind="stable")
    return order[np.argsort(positions_in_groups(categories[order]), kind="stable")]
