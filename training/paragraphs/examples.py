"""Labelled pages as arrays to learn from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from extraction.arrays import Floats, Ints, ranges
from extraction.pages.classify import classify_length
from extraction.pages.model.batch import Batch
from extraction.pages.model.lexicon import term_scale
from extraction.pages.model.names import inherited_terms
from extraction.pages.model.spelling import TERM_BITS
from extraction.pages.page import Page
from training.paragraphs.corpus import Document, main_shares, match_labels
from training.paragraphs.disguise import disguise

LABELS = "NSX"
DISGUISED_WEIGHT = 0.25
# A paragraph that is less than this share of its page's main text is drawn by lot, to save time on menu items.
SURE_SHARE = 0.005


@dataclass
class Targets:
    """Some paragraphs of a batch, with the right answer for each and how much it matters."""

    rows: Ints
    answers: Ints
    weights: Floats


@dataclass
class Examples:
    batch: Batch
    sites: Ints  # a number for each paragraph's site
    main: Targets  # 1 for main text
    prose: Targets  # a position in LABELS

    @cached_property
    def word_terms(self) -> csr_array:
        texts = self.batch.text
        rows = np.tile(texts.word_texts, 2)
        cells = (rows, np.concatenate([texts.words, texts.pairs]))
        return csr_array((term_scale(texts)[rows], cells), (texts.count, 1 << TERM_BITS))

    @cached_property
    def name_terms(self) -> csr_array:
        """The terms that the paragraphs in `main` inherit from their boxes."""
        stretches, rows = inherited_terms(self.batch), np.unique(self.main.rows)
        firsts = np.searchsorted(rows, stretches.starts)
        counts = np.searchsorted(rows, stretches.ends) - firsts
        cells = (rows[ranges(firsts, counts)], np.repeat(stretches.terms, counts))
        return csr_array((np.ones(counts.sum()), cells), (self.batch.size, 1 << TERM_BITS))


def gather(labelled: Sequence[tuple[Document, Page]]) -> tuple[Examples, Examples]:
    """Return the examples in some pages as they are, and disguised as foreign."""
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
                # A paragraph matters by its part in the page's score, and by how clear its answer is.
                weight = min(len(page.texts[row]) / size, 0.1) * max(abs(2 * share - 1), 0.2)
                main.append((offset + row, share >= 0.5, weight * document.weight))
        for row, label, share in match_labels(page.texts, document):
            prose.append((offset + row, LABELS.index(label), share * document.weight))

    def examples(pages: list[Page], weight: float) -> Examples:
        batch = Batch(classify_length(pages))
        long = [entry for entry in prose if batch.long[entry[0]]]
        return Examples(batch, np.array(sites), _thinned(_targets(main, weight / SURE_SHARE)), _targets(long, weight))

    pages = [page for _, page in labelled]
    return examples(pages, 1), examples([disguise(page, seed) for seed, page in enumerate(pages)], DISGUISED_WEIGHT)


def _targets(entries: list[tuple[int, int, float]], scale: float) -> Targets:
    rows, answers, weights = zip(*entries, strict=True)
    return Targets(np.array(rows), np.array(answers, np.int64), np.array(weights) * scale)


def _thinned(targets: Targets) -> Targets:
    drawn = np.random.default_rng(0).random(len(targets.rows)) < targets.weights
    return Targets(targets.rows[drawn], targets.answers[drawn], np.maximum(targets.weights[drawn], 1))
