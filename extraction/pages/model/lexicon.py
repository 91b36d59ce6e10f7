"""Linear models over hashed terms: of a paragraph's words, and of the tags, ids and classes around it."""

from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats, Ints, offsets_of, ranges, totals
from extraction.pages.model.batch import ParagraphBatch
from extraction.pages.model.hashing import TERM_BITS, HashedTexts

# A box that holds nearly all of a page says nothing of any part of it, whatever its name.
WHOLE_PAGE_SHARE = 0.9
_BITS = 21  # enough for the position of a paragraph in a batch
_LAST = (1 << _BITS) - 1


class TermRanges(NamedTuple):
    """Terms, each with a range of paragraphs that has it. The ranges of one term never overlap."""

    terms: Ints
    starts: Ints
    ends: Ints


def inherited_terms(batch: ParagraphBatch) -> TermRanges:
    """The terms that paragraphs inherit from the labels of the boxes around them."""
    labels = batch.labels
    boxes = np.flatnonzero(batch.box_shares < WHOLE_PAGE_SHARE)
    counts = labels.word_counts[batch.box_labels[boxes]]
    words = ranges(offsets_of(labels.word_counts)[batch.box_labels[boxes]], counts)
    # Packed into one number each, the ranges sort by term, then by start, and then the longest first.
    spans = np.repeat(batch.box_starts[boxes] << _BITS | _LAST - batch.box_ends[boxes], counts)
    packed = np.sort(np.array([labels.words[words], labels.pairs[words]]) << 2 * _BITS | spans, axis=None)
    terms, ends = packed >> 2 * _BITS, _LAST - (packed & _LAST)

    outermost = np.ones(len(packed), np.bool_)
    outermost[1:] = packed[1:] >> _BITS >= np.maximum.accumulate(terms << _BITS | ends)[:-1]
    return TermRanges(terms[outermost], packed[outermost] >> _BITS & _LAST, ends[outermost])


def term_scale(texts: HashedTexts) -> Floats:
    """The value of each term of a text, such that a score grows with the square root of the text's length."""
    return 1 / np.sqrt(texts.word_counts + 1)


class Lexicon:
    """Weights of hashed terms, with a row for each term and a column for each output."""

    def __init__(self, terms: Ints, weights: Floats) -> None:
        self.terms, self.weights = terms, weights.astype(np.float16)
        self._rows = np.zeros(1 << TERM_BITS, np.int32)
        self._rows[terms] = np.arange(1, len(terms) + 1)
        self._padded = np.pad(self.weights.astype(np.float32), ((1, 0), (0, 0)))  # row 0 is for unknown terms

    def score(self, texts: HashedTexts) -> tuple[Floats, Floats]:
        """The texts' scores, with a row for each output, and the share of each text's words that have a weight."""
        words, pairs = self._rows.take(texts.words), self._rows.take(texts.pairs)
        weights = self._padded.take(words, axis=0) + self._padded.take(pairs, axis=0)
        sums = np.array([totals(texts.word_texts, texts.count, column) for column in weights.T])
        known = totals(texts.word_texts, texts.count, words > 0) / np.maximum(texts.word_counts, 1)
        return sums * term_scale(texts), known

    def score_ranges(self, inherited: TermRanges, size: int) -> Floats:
        """The first output for each of `size` paragraphs, from the terms whose ranges cover it."""
        rows = self._rows.take(inherited.terms)
        weights, known = (
            np.cumsum(totals(inherited.starts, size + 1, values) - totals(inherited.ends, size + 1, values))[:-1]
            for values in (self._padded[rows, 0], rows > 0)
        )
        scores: Floats = weights / np.sqrt(known + 1)
        return scores


class LexiconScores(NamedTuple):
    """The lexicons' scores for each paragraph of a batch."""

    main: Floats  # how strongly its words suggest main text
    narrative: Floats
    service: Floats
    known: Floats  # the share of its words that the lexicon has
    names: Floats  # how strongly the tags, ids and classes around it suggest main text
    own_names: Floats  # the same, for its innermost box alone


class Lexicons(NamedTuple):
    words: Lexicon  # main text, narrative, service text
    names: Lexicon  # main text

    def score(self, batch: ParagraphBatch) -> LexiconScores:
        (main, narrative, service), known = (values[..., batch.texts] for values in self.words.score(batch.distinct))
        (label_main,), _ = self.names.score(batch.labels)
        names = self.names.score_ranges(inherited_terms(batch), batch.size)
        return LexiconScores(main, narrative, service, known, names, label_main[batch.box_labels[batch.boxes]])
