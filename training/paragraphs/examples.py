"""Labelled pages as arrays to learn from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from extraction.arrays import Floats, Ints, ranges
from extraction.pages.classify import classify_length
from extraction.pages.model.batch import ParagraphBatch
from extraction.pages.model.hashing import TERM_BITS
from extraction.pages.model.lexicon import inherited_terms, term_scale
from extraction.pages.page import Page
from training.paragraphs.augmentation import as_foreign
from training.paragraphs.corpus import Document, main_shares, match_labels

LABELS = "NSX"
FOREIGN_WEIGHT = 0.25
# A paragraph that is less than this share of its page's main text is subsampled, to save time on menu items.
ALWAYS_SAMPLED_SHARE = 0.005


@dataclass
class Targets:
    """Some paragraphs of a batch, with the label and sample weight of each."""

    rows: Ints
    labels: Ints
    weights: Floats


@dataclass
class Examples:
    batch: ParagraphBatch
    sites: Ints  # a number for each paragraph's site
    main: Targets  # 1 for main text
    prose: Targets  # a position in LABELS

    @cached_property
    def word_terms(self) -> csr_array:
        texts = self.batch.distinct
        rows = np.tile(texts.word_texts, 2)
        cells = (rows, np.concatenate([texts.words, texts.pairs]))
        return csr_array((term_scale(texts)[rows], cells), (texts.count, 1 << TERM_BITS))[self.batch.texts]

    @cached_property
    def name_terms(self) -> csr_array:
        """The terms that the paragraphs in `main` inherit from their boxes."""
        inherited, rows = inherited_terms(self.batch), np.unique(self.main.rows)
        firsts = np.searchsorted(rows, inherited.starts)
        counts = np.searchsorted(rows, inherited.ends) - firsts
        cells = (rows[ranges(firsts, counts)], np.repeat(inherited.terms, counts))
        return csr_array((np.ones(counts.sum()), cells), (self.batch.size, 1 << TERM_BITS))


def build_examples(labelled: Sequence[tuple[Document, Page]]) -> tuple[Examples, Examples]:
    """Return the examples in some pages as they are, and made to look foreign."""
    main: list[tuple[int, int, float]] = []
    prose: list[tuple[int, int, float]] = []
    sites: list[int] = []
    numbers: dict[str, int] = {}
    for document, page in labelled:
        offset = len(sites)
        sites += [numbers.setdefault(document.site, len(numbers))] * len(page.texts)
        if document.main_text:
            size = len(document.main_text) + 1000
            for row, share in enumerate(main_shares(page.texts, document.main_text)):
                # A paragraph matters by its part in the page's score, and by how clear its label is.
                weight = min(len(page.texts[row]) / size, 0.1) * max(abs(2 * share - 1), 0.2)
                main.append((offset + row, share >= 0.5, weight * document.weight))
        for row, label, share in match_labels(page.texts, document):
            prose.append((offset + row, LABELS.index(label), share * document.weight))

    def examples(pages: list[Page], weight: float) -> Examples:
        batch = ParagraphBatch(classify_length(pages))
        long = [entry for entry in prose if batch.long[entry[0]]]
        return Examples(
            batch, np.array(sites), _subsampled(_targets(main, weight / ALWAYS_SAMPLED_SHARE)), _targets(long, weight)
        )

    pages = [page for _, page in labelled]
    return examples(pages, 1), examples([as_foreign(page, seed) for seed, page in enumerate(pages)], FOREIGN_WEIGHT)


def _targets(entries: list[tuple[int, int, float]], scale: float) -> Targets:
    rows, labels, weights = zip(*entries, strict=True)
    return Targets(np.array(rows), np.array(labels, np.int64), np.array(weights) * scale)


def _subsampled(targets: Targets) -> Targets:
    drawn = np.random.default_rng(0).random(len(targets.rows)) < targets.weights
    return Targets(targets.rows[drawn], targets.labels[drawn], np.maximum(targets.weights[drawn], 1))
