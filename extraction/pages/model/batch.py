"""A batch of pages as one set of arrays, since NumPy costs little for each item and much for each call."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from extraction.arrays import Bools, Floats, Ints, offsets_of
from extraction.pages.length import count_words
from extraction.pages.markup import split_name
from extraction.pages.model.hashing import HashedTexts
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


def _copies(texts: list[str]) -> list[int]:
    marks = [ALONE] * len(texts)
    firsts: dict[str, int] = {}
    for position, text in enumerate(texts):
        if (first := firsts.setdefault(text, position)) != position:
            marks[first], marks[position] = SEEN_AGAIN, SEEN_BEFORE
    return marks


class ParagraphBatch:
    """The paragraphs of several pages, concatenated, and the boxes (block elements) that contain them.

    Arrays named `box_` and `parents` have an entry for each box; the others have one for each paragraph. There must be
    at least one paragraph.
    """

    def __init__(self, pages: Sequence[Page]) -> None:
        layouts = list(map(_layout_of, pages))
        texts = [text for page in pages for text in page.texts]
        page_sizes = np.array([len(page.texts) for page in pages])
        offsets = offsets_of(page_sizes)

        self.size = len(texts)
        self.page_count = len(pages)
        self.pages: Ints = np.repeat(np.arange(len(pages)), page_sizes)
        self.page_starts: Ints = offsets[self.pages]
        self.page_ends: Ints = self.page_starts + page_sizes[self.pages]
        self.text = HashedTexts(texts)
        self.titles = HashedTexts([f"{page.title} {page.description}" for page in pages])
        self.words: Floats = np.fromiter(map(count_words, texts), np.float64, self.size)
        self.long: Bools = np.array([kind is ParagraphKind.NARRATIVE for page in pages for kind in page.kinds])
        self.places = _joined(page.places for page in pages)
        self.copies = _joined(_copies(page.texts) for page in pages)
        self.link_shares: Floats = np.minimum(_joined(layout.link_chars for layout in layouts) / self.text.sizes, 1)
        self.depths = _joined(layout.depths for layout in layouts)

        box_offsets = np.repeat(offsets, [len(layout.box_labels) for layout in layouts])
        self.box_starts = _joined(layout.box_starts for layout in layouts) + box_offsets
        self.box_ends = _joined(layout.box_ends for layout in layouts) + box_offsets
        self._link_boxes(_joined(layout.box_depths for layout in layouts))

        numbers: dict[str, int] = {}
        self.box_labels = _joined(
            [numbers.setdefault(label, len(numbers)) for label in layout.box_labels] for layout in layouts
        )
        self.labels = HashedTexts(list(map(split_name, numbers)))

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
