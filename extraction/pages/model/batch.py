"""A batch of pages as one set of arrays, since NumPy costs little for each item and much for each call."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count, repeat
from operator import is_

import numpy as np

from extraction.arrays import Bools, Floats, Ints, firsts, group_pairs, offsets_of
from extraction.pages.length import count_words
from extraction.pages.markup import split_name
from extraction.pages.model.hashing import HashedTexts
from extraction.pages.model.service_wording import is_legal_title
from extraction.pages.page import Layout, Page, ParagraphKind

ALONE, SEEN_AGAIN, SEEN_BEFORE = range(3)  # whether the same text comes again later, or came earlier, in the page


def _joined(columns: Iterable[Iterable[int]]) -> Ints:
    return np.fromiter(chain.from_iterable(columns), np.int64)


def running_sums(values: Floats) -> Floats:
    """Sum along the last axis, such that `sums[..., b] - sums[..., a]` is the total of the range from a to b."""
    sums = np.zeros((*values.shape[:-1], values.shape[-1] + 1))
    np.cumsum(values, axis=-1, out=sums[..., 1:])
    return sums


def _layout_of(page: Page) -> Layout:
    if page.layout is None or len(page.kinds) != len(page.texts):
        raise ValueError(f"The page {page.url!r} must come straight from parse_page and classify_length.")
    return page.layout


def _numbered(columns: Iterable[Iterable[str]]) -> tuple[list[str], Ints]:
    """The distinct strings, and each string's index among them."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    indexes = np.fromiter(map(numbers.__getitem__, chain.from_iterable(columns)), np.int64)
    return list(numbers), indexes


def _copies(pages: Ints, texts: Ints) -> Ints:
    *_, pairs = group_pairs(pages, texts)
    sizes = np.bincount(pairs)
    is_first = firsts(pairs, len(sizes))[pairs] == np.arange(len(pairs))
    return np.where(is_first, np.where(sizes[pairs] > 1, SEEN_AGAIN, ALONE), SEEN_BEFORE)


class ParagraphBatch:
    """The paragraphs of several pages, concatenated, and the boxes (block elements) that contain them.

    Arrays named `box_` and `parents` have an entry for each box; most others have one for each paragraph. There must be
    at least one paragraph.

    Pages of one site repeat most of their paragraphs. So `distinct` and `distinct_words` have each text only once, and
    `texts` is each paragraph's index in them.
    """

    def __init__(self, pages: Sequence[Page]) -> None:
        layouts = list(map(_layout_of, pages))
        distinct, self.texts = _numbered(page.texts for page in pages)
        page_sizes = np.array([len(page.texts) for page in pages])
        offsets = offsets_of(page_sizes)

        self.size = len(self.texts)
        self.page_count = len(pages)
        self.pages: Ints = np.repeat(np.arange(len(pages)), page_sizes)
        self.page_starts: Ints = offsets[self.pages]
        self.page_ends: Ints = self.page_starts + page_sizes[self.pages]
        self.distinct = HashedTexts(distinct)
        self.sizes: Ints = self.distinct.sizes[self.texts]  # in characters
        self.titles = HashedTexts([f"{page.title} {page.description}" for page in pages])
        self.on_legal_page: Bools = np.array([is_legal_title(page.title) for page in pages])[self.pages]
        self.distinct_words: Floats = np.fromiter(map(count_words, distinct), np.float64, len(distinct))
        self.words: Floats = self.distinct_words[self.texts]
        kinds = chain.from_iterable(page.kinds for page in pages)
        self.long: Bools = np.fromiter(map(is_, kinds, repeat(ParagraphKind.NARRATIVE)), bool, self.size)
        self.places = _joined(page.places for page in pages)
        self.copies = _copies(self.pages, self.texts)
        self.link_shares: Floats = np.minimum(_joined(layout.link_chars for layout in layouts) / self.sizes, 1)
        self.depths = _joined(layout.depths for layout in layouts)

        box_offsets = np.repeat(offsets, [len(layout.box_labels) for layout in layouts])
        self.box_starts = _joined(layout.box_starts for layout in layouts) + box_offsets
        self.box_ends = _joined(layout.box_ends for layout in layouts) + box_offsets
        self._link_boxes(_joined(layout.box_depths for layout in layouts))

        labels, self.box_labels = _numbered(layout.box_labels for layout in layouts)
        self.labels = HashedTexts(list(map(split_name, labels)))

        running = running_sums(self.words)
        self.page_words: Floats = running[self.page_ends] - running[self.page_starts]
        self.box_words: Floats = running[self.box_ends] - running[self.box_starts]
        self.box_shares: Floats = self.box_words / self.page_words[self.box_starts]

    def _link_boxes(self, box_depths: Ints) -> None:
        """Find each paragraph's innermost box and each box's parent: the first at the right depth to end after it."""
        span = self.size + 1
        keys = box_depths * span + self.box_ends
        order = np.argsort(keys)
        keys = keys[order]
        self.boxes: Ints = order[np.searchsorted(keys, self.depths * span + np.arange(1, span))]
        self.parents: Ints = order[np.searchsorted(keys, np.maximum(box_depths - 1, 1) * span + self.box_ends)]

    def innermost(self, suitable: Bools) -> Ints:
        """Return for each paragraph the innermost suitable box that holds it, or else its page's box."""
        steps = np.where(suitable, np.arange(len(suitable)), self.parents)
        for _ in range(int(self.depths.max()).bit_length()):
            steps = steps[steps]
        return steps[self.boxes]
