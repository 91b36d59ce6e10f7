"""Fit the weights of words and of class names by logistic regression."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import csr_array, diags_array, vstack
from sklearn.linear_model import LogisticRegression

from extraction.arrays import Floats, Ints
from extraction.pages.model.lexicon import Lexicon, Lexicons
from training.paragraphs.examples import LABELS, Examples, Targets

MIN_WORD_SITES = 3  # a term must occur on so many sites, so that none stands for one site
MIN_NAME_SITES = 4
TYPICAL_IDF = 8


def fit_lexicons(parts: Sequence[Examples]) -> Lexicons:
    main, prose = [part.main for part in parts], [part.prose for part in parts]

    terms, matrices = _common_terms(parts, lambda part: part.word_terms, MIN_WORD_SITES)
    # With few labels, common words would outweigh the rare ones that mark service text.
    counts = np.sum([(matrix > 0).sum(axis=0) for matrix in matrices], axis=0)
    idf = (np.log(sum(part.batch.size for part in parts) / counts) / TYPICAL_IDF) ** 2.5
    by_idf = [matrix @ diags_array(idf) for matrix in matrices]
    weights = [
        _fit(matrices, main, label=1, inverse_penalty=0.1),
        *(_fit(by_idf, prose, LABELS.index(label), inverse_penalty=20) * idf for label in "NS"),
    ]
    words = Lexicon(terms, np.column_stack(weights))

    terms, matrices = _common_terms(parts, lambda part: part.name_terms, MIN_NAME_SITES)
    matrices = [diags_array(1 / np.sqrt(matrix.sum(axis=1) + 1)) @ matrix for matrix in matrices]
    return Lexicons(words, Lexicon(terms, _fit(matrices, main, label=1, inverse_penalty=0.3)[:, None]))


def _common_terms(
    parts: Sequence[Examples], terms_of: Callable[[Examples], csr_array], min_sites: int
) -> tuple[Ints, list[csr_array]]:
    site_counts = 0
    for part in parts:
        by_site = csr_array((np.ones(len(part.sites)), (part.sites, np.arange(len(part.sites))))) @ terms_of(part)
        site_counts += (by_site > 0).sum(axis=0)
    terms = np.flatnonzero(site_counts >= min_sites)
    return terms, [terms_of(part)[:, terms] for part in parts]


def _fit(matrices: list[csr_array], targets: list[Targets], label: int, inverse_penalty: float) -> Floats:
    model = LogisticRegression(C=inverse_penalty, max_iter=500).fit(
        vstack([matrix[part.rows] for matrix, part in zip(matrices, targets, strict=True)]),
        np.concatenate([part.labels == label for part in targets]),
        np.concatenate([part.weights for part in targets]),
    )
    return np.asarray(model.coef_[0])
