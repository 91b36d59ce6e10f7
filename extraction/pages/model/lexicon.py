"""Learned weights of words, and of the names that elements are given."""

from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats, Ints, totals
from extraction.pages.model.batch import Batch
from extraction.pages.model.features import Wording
from extraction.pages.model.names import Stretches, inherited_terms
from extraction.pages.model.spelling import TERM_BITS, Spelling


def term_scale(texts: Spelling) -> Floats:
    """What each term of a text counts for: evidence grows with the root of a text's length."""
    return 1 / np.sqrt(texts.word_counts + 1)


class Lexicon:
    """Weights of hashed terms: a row a term, and a column for each question that they help to answer."""

    def __init__(self, terms: Ints, weights: Floats) -> None:
        self.terms, self.weights = terms, weights.astype(np.float16)
        self._rows = np.zeros(1 << TERM_BITS, np.int32)
        self._rows[terms] = np.arange(1, len(terms) + 1)
        self._padded = np.pad(self.weights.astype(np.float32), ((1, 0), (0, 0)))  # row 0 is for unknown terms

    def score(self, texts: Spelling) -> tuple[Floats, Floats]:
        """Return a row of the texts' scores for each question, and the share of each text's words that are known."""
        words, pairs = self._rows.take(texts.words), self._rows.take(texts.pairs)
        weights = self._padded.take(words, axis=0) + self._padded.take(pairs, axis=0)
        sums = np.array([totals(texts.word_texts, texts.count, column) for column in weights.T])
        known = totals(texts.word_texts, texts.count, words > 0) / np.maximum(texts.word_counts, 1)
        return sums * term_scale(texts), known

    def score_stretches(self, stretches: Stretches, size: int) -> Floats:
        """Return each of `size` paragraphs' score for the first question, from the stretches that cover it."""
        rows = self._rows.take(stretches.terms)
        weights, known = (
            np.cumsum(totals(stretches.starts, size + 1, values) - totals(stretches.ends, size + 1, values))[:-1]
            for values in (self._padded[rows, 0], rows > 0)
        )
        scores: Floats = weights / np.sqrt(known + 1)
        return scores


class Lexicons(NamedTuple):
    words: Lexicon  # main text, narrative, service text
    names: Lexicon  # main text

    def read(self, batch: Batch) -> Wording:
        (main, narrative, service), known = self.words.score(batch.text)
        (label_main,), _ = self.names.score(batch.labels)
        names = self.names.score_stretches(inherited_terms(batch), batch.size)
        return Wording(main, narrative, service, known, names, label_main[batch.box_labels[batch.boxes]])
