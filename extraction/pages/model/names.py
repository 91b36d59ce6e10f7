"""The terms that paragraphs inherit from the tags, ids and classes of the boxes around them."""

from typing import NamedTuple

import numpy as np

from extraction.arrays import Ints, offsets_of, ranges
from extraction.pages.model.batch import Batch

# A box that holds nearly all of a page says nothing of any part of it, whatever its name.
WHOLE_PAGE_SHARE = 0.9
_BITS = 21  # enough for the position of a paragraph in a batch
_LAST = (1 << _BITS) - 1


class Stretches(NamedTuple):
    """Each term with a range of paragraphs that has it. The ranges of one term never overlap."""

    terms: Ints
    starts: Ints
    ends: Ints


def inherited_terms(batch: Batch) -> Stretches:
    labels = batch.labels
    boxes = np.flatnonzero(batch.box_shares < WHOLE_PAGE_SHARE)
    counts = labels.word_counts[batch.box_labels[boxes]]
    words = ranges(offsets_of(labels.word_counts)[batch.box_labels[boxes]], counts)
    # Packed into one number each, the stretches sort by term, then by start, and then the longest first.
    spans = np.repeat(batch.box_starts[boxes] << _BITS | _LAST - batch.box_ends[boxes], counts)
    packed = np.sort(np.array([labels.words[words], labels.pairs[words]]) << 2 * _BITS | spans, axis=None)
    terms, ends = packed >> 2 * _BITS, _LAST - (packed & _LAST)

    outermost = np.ones(len(packed), np.bool_)
    outermost[1:] = packed[1:] >> _BITS >= np.maximum.accumulate(terms << _BITS | ends)[:-1]
    return Stretches(terms[outermost], packed[outermost] >> _BITS & _LAST, ends[outermost])
